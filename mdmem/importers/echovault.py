"""EchoVault. Its database has each memory's tags, time and files; its vault gives whatever the database lacks."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mdmem.importers.database import Row, open_database
from mdmem.importers.echovault_files import read_vault_file
from mdmem.importers.reading import EMPTY, Reading, paragraphs, read_text, section, string_list
from mdmem.importers.reversals import link_reversals
from mdmem.model.drafts import Draft
from mdmem.model.errors import InvalidInputError
from mdmem.model.ids import derived_id
from mdmem.model.memory import canonical_type
from mdmem.sessions.transcript import modified, read_time

KIND = "echovault"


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
    rows = _database_rows(database) if database and database.exists() else None
    if rows is None and not files:
        raise InvalidInputError(f"{path} has no index.db and no vault of EchoVault. Name the folder that has them.")
    rows = rows or []
    ids, titles = {row["id"] for row in rows}, {(row["project"], row["title"]) for row in rows}
    for file in files:
        entries = read_vault_file(file)
        if not entries:
            reading.skipped["a file with no entries"] += 1
        for entry in entries:
            if entry["id"] not in ids if entry["id"] else (entry["project"], entry["title"]) not in titles:
                rows.append(entry)
    return rows


def _database_rows(file: Path) -> list[Row]:
    with open_database(file, "EchoVault", "memories", "what") as database:
        details = {row["memory_id"]: row["body"] for row in database.rows("memory_details")}
        rows = list(database.rows("memories"))
    for row in rows:
        row["details"] = details.get(row["id"], "")
    return rows


def _id(row: Row) -> str:
    return derived_id(f"{KIND} {row['id'] or ' '.join(row[key] for key in ('project', 'title', 'what'))}")


def _successor(reference: str, rows: list[Row]) -> str:
    """EchoVault takes the start of an id for the whole."""
    return next((_id(row) for row in rows if row["id"].startswith(reference)), "")


def _draft(row: Row, reading: Reading, fallback_time: datetime) -> Draft | None:
    title = reading.title(row["title"], row["what"])
    if not title:
        reading.skipped[EMPTY] += 1
        return None
    headings = {"Why": "why", "Impact": "impact", "Details": "details", "Why archived": "archive_reason"}
    return Draft(
        id=_id(row),
        title=title,
        body=paragraphs(row["what"], *(section(heading, row[column]) for heading, column in headings.items())),
        type=canonical_type(row["category"]) or "note",
        created=read_time(row["created_at"]) or fallback_time,
        tags=string_list(row["tags"]),
        project=reading.foreign(row["project"]),
        source=row["source"] or KIND,
        status="archived" if row["status"] == "archived" else "",
        files=reading.ties(string_list(row["related_files"]), row["project"]),
    )
