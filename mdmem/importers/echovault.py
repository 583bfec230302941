"""EchoVault. Its database has each memory's tags, time and files; its vault gives what the database never had."""

import json
import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mdmem.importers.database import Row, open_database
from mdmem.importers.echovault_files import read_vault_file
from mdmem.importers.reading import EMPTY, Reading, bullets, paragraphs, read_text, section, string_list
from mdmem.importers.reversals import link_reversals
from mdmem.model.drafts import Draft
from mdmem.model.errors import InvalidInputError
from mdmem.model.ids import derived_id
from mdmem.model.memory import canonical_type
from mdmem.sessions.transcript import modified, read_time

KIND = "echovault"

_DELETED = "in the vault but not in the database, so deleted there (to take it, name the vault's folder)"
_KEPT_AS_KEYS = ("valid_from", "last_verified", "branch", "commit_sha")
_KNOWN = {
    "memories": "rowid id title what why impact tags category project source related_files file_path section_anchor "
    "created_at updated_at status archived_at archive_reason superseded_by structured_data confidence valid_until "
    f"links updated_count retrieved_count details_opened_count dismissed_count last_used_at {' '.join(_KEPT_AS_KEYS)}",
    "memory_details": "memory_id body",
    "meta": "*",
}
_SURE = 0.9


def default_path(reading: Reading) -> Path:
    if home := os.environ.get("MEMORY_HOME"):
        return Path(home)
    settings = Path.home() / ".config/echovault/config.yaml"
    saved = re.search(r"(?m)^memory_home: *(\S.*)$", read_text(settings)) if settings.is_file() else None
    return Path(saved[1].strip(" '\"")) if saved else Path.home() / ".memory"


def read(path: Path, reading: Reading) -> Iterator[Draft]:
    rows = [row for row in _rows(path, reading) if reading.takes(row["project"])]
    drafts = [draft for row in rows if (draft := _draft(row, reading, modified(path)))]
    reversals = [(_id(row), _successor(row["superseded_by"], rows)) for row in rows if row["superseded_by"]]
    return link_reversals(drafts, reversals)


def _rows(path: Path, reading: Reading) -> list[Row]:
    database: Path | None
    if path.is_dir():
        database, vault = path / "index.db", path / "vault" if (path / "vault").is_dir() else path
        files = sorted(file for file in vault.rglob("*.md") if file.is_file())
    else:
        database, files = (None, [path]) if path.suffix.lower() == ".md" else (path, [])
    stored = _database_rows(database, reading) if database and database.exists() else None
    if stored is None and not files:
        raise InvalidInputError(f"{path} has no index.db and no vault of EchoVault. Name the folder that has them.")
    rows, may_have_deleted = stored or ([], False)
    by_id, by_text = {row["id"]: row for row in rows}, {_text_of(row): row for row in reversed(rows)}
    titles = {(row["project"], row["title"]) for row in rows}
    # EchoVault's own `import` gives a vault's entries new ids, and can add one entry twice.
    rows = [row for row in rows if by_text[_text_of(row)] is row or row["status"] != by_text[_text_of(row)]["status"]]
    for file in files:
        entries = read_vault_file(file)
        if not entries:
            reading.skipped["a file with no entries"] += 1
        for entry in entries:
            if entry["id"] in by_id if entry["id"] else (entry["project"], entry["title"]) in titles:
                continue
            if duplicate := by_text.get(_text_of(entry)):
                duplicate["vault_id"] = duplicate["vault_id"] or entry["id"]
                duplicate["details"] = max(duplicate["details"], entry["details"], key=len)
            elif may_have_deleted and entry["id"] and not entry["status"]:
                # Deleting takes only the row. An archived entry has none if it came from another machine.
                if reading.takes(entry["project"]):
                    reading.skipped[_DELETED] += 1
            else:
                rows.append(entry)
    return rows


def _database_rows(file: Path, reading: Reading) -> tuple[list[Row], bool]:
    """The rows, and whether any may have been deleted."""
    with open_database(file, "EchoVault", "memories", "what") as database:
        details = {row["memory_id"]: row["body"] for row in database.rows("memory_details")}
        rows = list(database.rows("memories"))
        reading.report_unknown(database.unknown_data(_KNOWN))
        may_have_deleted = not database.has_lost_no_row("memories")
    for row in rows:
        row["details"] = details.get(row["id"], "")
    return rows, may_have_deleted


def _text_of(row: Row) -> tuple[str, ...]:
    return tuple(row[key].strip().partition("\n")[0] for key in ("project", "title", "what", "why"))


def _id(row: Row) -> str:
    """Derive the memory's id, from the vault's id if there is one, since that is the same on every machine."""
    own = row["vault_id"] or row["id"]
    return derived_id(f"{KIND} {own or ' '.join(row[key] for key in ('project', 'title', 'what'))}")


def _successor(reference: str, rows: list[Row]) -> str:
    """Return the id of the row that `reference` names. EchoVault accepts the start of an id."""
    return next((_id(row) for row in rows if any(row[key].startswith(reference) for key in ("id", "vault_id"))), "")


def _draft(row: Row, reading: Reading, fallback_time: datetime) -> Draft | None:
    title = reading.title(row["title"], row["what"])
    if not title:
        reading.skipped[EMPTY] += 1
        return None
    until = read_time(row["valid_until"])
    headings = {"Why": "why", "Impact": "impact", "Details": "details", "Why archived": "archive_reason"}
    return Draft(
        id=_id(row),
        title=title,
        body=paragraphs(
            row["what"],
            *(section(heading, row[column]) for heading, column in headings.items()),
            *_structured_sections(row["structured_data"]),
            section("Links", bullets(string_list(row["links"], "\n"))),
        ),
        type=canonical_type(row["category"]) or "note",
        created=read_time(row["created_at"]) or fallback_time,
        tags=string_list(row["tags"]),
        project=reading.foreign(row["project"]),
        source=row["source"] or KIND,
        status="archived" if row["status"] == "archived" else "",
        files=reading.ties(string_list(row["related_files"]), row["project"]),
        confidence="confirmed" if _number(row["confidence"]) >= _SURE else "unverified",
        stale_after=until.date() if until else None,
        extra={key: row[key] for key in _KEPT_AS_KEYS} | {"confidence_score": row["confidence"]},
    )


def _structured_sections(text: str) -> Iterator[str]:
    """Lists such as `steps` and `alternatives_rejected`, each under its own heading."""
    try:
        data = json.loads(text or "{}")
    except (ValueError, RecursionError):
        data = text
    for key, value in (data if isinstance(data, dict) else {"more": data}).items():
        items = (each for each in (value if isinstance(value, list) else [value]) if each)
        texts = [each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in items]
        yield section(" ".join(key.replace("_", " ").split()).capitalize() or "More", bullets(texts))


def _number(text: str) -> float:
    return float(text) if re.fullmatch(r"\d+(\.\d+)?", text) else 0.0
