"""MemAI. A record is this project's if it lies in the project's own database, or if its domain starts with the name."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mdmem.importers.database import Database, Row, open_database
from mdmem.importers.memai_diagrams import diagram_body
from mdmem.importers.reading import EMPTY, Reading, bullets, paragraphs, section, string_list
from mdmem.importers.reversals import link_reversals
from mdmem.model.drafts import Draft
from mdmem.model.ids import derived_id
from mdmem.model.memory import CITATION_PREFIX, CONFIDENCES, DOMAIN_PIN_KEY, canonical_type
from mdmem.sessions.transcript import modified, read_time

KIND = "memai"

_GENERAL_FILE, _PROJECTS_FOLDER = "memai.db", "projects"
_LABELS = {
    "checkpoint": "INTENT|ESTABLISHED|PURSUING|OPEN QUESTIONS",
    "anti_pattern": "TEMPTATION|WHY WRONG|INSTEAD",
    "reasoning": "HYPOTHESIS|REASONING|RESULT|REVISED BELIEF|NEXT TIME",
}
_TASK_TABLES = ("task_items", "task_item_links", "task_comments")
_UPKEEP_TABLES = (
    "edits meta memory_domains memory_sections memory_usage section_migration optimization_runs "
    "optimization_suggestions health_daily"
)
_OWNER_COLUMNS = {"relations": "from_uid"} | dict.fromkeys(
    ("diagrams", "diagram_nodes", "diagram_edges", "tasks", "task_notes", *_TASK_TABLES), "memory_uid"
)
_KNOWN = dict.fromkeys((*_OWNER_COLUMNS, *_UPKEEP_TABLES.split()), "*") | {
    "memories": "rowid_pk uid type domain also_domains session tags title content status confidence pin superseded_by "
    "created_at updated_at review_after source_ref"
}
_LINK = re.compile(r"\[\[([0-9a-f]{16})(?:\|([^][\n]+))?\]\]")


def default_path(reading: Reading) -> Path:
    return Path(os.environ.get("MEMAI_HOME") or Path.home() / ".memai")


def read(path: Path, reading: Reading) -> Iterator[Draft]:
    files = [*path.glob(_GENERAL_FILE), *sorted(path.glob(f"{_PROJECTS_FOLDER}/*.db"))] if path.is_dir() else [path]
    for file in files or [path / _GENERAL_FILE]:
        with open_database(file, "MemAI", "memories", "uid") as database:
            yield from _read_database(database, file, reading)


class _RelatedRows:
    """The rows that other tables hold about each memory."""

    def __init__(self, database: Database) -> None:
        self._rows: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
        for table, column in _OWNER_COLUMNS.items():
            for row in database.rows(table):
                self._rows[table, row[column]].append(row)

    def all(self, table: str, memory: Row) -> list[Row]:
        return self._rows[table, memory["uid"]]

    def one(self, table: str, memory: Row) -> Row:
        return next(iter(self.all(table, memory)), defaultdict(str))


def _read_database(database: Database, file: Path, reading: Reading) -> Iterator[Draft]:
    project = file.stem if file.parent.name == _PROJECTS_FOLDER else ""
    rows = [row for row in database.rows("memories") if _is_wanted(row, project, reading)]
    uids, details = {row["uid"] for row in rows}, _RelatedRows(database)
    reading.report_unknown(database.unknown_data(_KNOWN))
    reversals = [(row["uid"], row["superseded_by"]) for row in rows if row["superseded_by"]]
    reversals += [
        (row["to_uid"], row["from_uid"]) for row in database.rows("relations") if row["relation_type"] == "supersedes"
    ]
    drafts = [_draft(row, details, uids, reading.foreign(project), reading, modified(file)) for row in rows]
    return link_reversals(drafts, [(_id(old), _id(new)) for old, new in reversals])


def _id(uid: str) -> str:
    return derived_id(f"{KIND} {uid}")


def _is_wanted(row: Row, project: str, reading: Reading) -> bool:
    if not reading.takes(*([project] if project else [row["domain"], *string_list(row["also_domains"], "\n")])):
        return False
    if not (row["title"] + row["content"]).strip():
        reading.skipped[EMPTY] += 1
        return False
    return True


def _draft(
    row: Row, details: _RelatedRows, uids: set[str], project: str, reading: Reading, fallback: datetime
) -> Draft:
    kind = canonical_type(row["type"]) or "note"
    body = plain = row["content"]
    diagram, state = details.one("diagrams", row), details.one("tasks", row)["state"]
    if kind in _LABELS:
        label = re.compile(rf"\n{{0,9}}^({_LABELS[kind]}):\s*", re.MULTILINE)
        body, plain = label.sub(lambda found: f"\n\n## {found[1].capitalize()}\n\n", body), label.sub("\n", body)
    elif steps := details.all("diagram_nodes", row):
        body = diagram_body(diagram["summary"], steps, details.all("diagram_edges", row), reading.redact)
    notes = (
        section(" ".join(note["title"].split()) or "Note", note["body"]) for note in details.all("task_notes", row)
    )
    review_after = read_time(row["review_after"])
    return Draft(
        id=_id(row["uid"]),
        title=reading.title(row["title"] or diagram["title"], plain, kind),
        body=_with_citations(
            uids,
            paragraphs(
                body,
                *notes,
                section("Comments", bullets(_comments(details, row))),
                section("Source", row["source_ref"]),
                section(
                    "Related",
                    bullets([*_related(details.all("relations", row), uids), *_item_links(details, row, uids)]),
                ),
            ),
        ),
        type=kind,
        created=read_time(row["created_at"]) or read_time(row["updated_at"]) or fallback,
        # A memory has one domain here, so its other ones stay findable as tags.
        tags=string_list(row["tags"]) + string_list(row["also_domains"], "\n"),
        domain=row["domain"],
        project=project,
        source=KIND,
        session=row["session"],
        confidence=row["confidence"] if row["confidence"] in CONFIDENCES else "unverified",
        status="archived" if row["status"] == "archived" else "" if state == "open" else state,
        pinned=row["pin"] not in ("", "domain"),
        extra={DOMAIN_PIN_KEY: True} if row["pin"] == "domain" else {},
        stale_after=review_after.date() if review_after else None,
    )


def _related(relations: list[Row], uids: set[str]) -> Iterator[str]:
    for relation in relations:
        if relation["relation_type"] != "supersedes" and relation["to_uid"] in uids:
            link = f"{relation['relation_type'].replace('_', ' ')} {CITATION_PREFIX}{_id(relation['to_uid'])}"
            yield f"{link}: {relation['note']}" if relation["note"] else link


def _comments(details: _RelatedRows, task: Row) -> Iterator[str]:
    for comment in details.all("task_comments", task):
        item = _item_text(details, task, comment)
        about = ", ".join(filter(None, (comment["author"], comment["created_at"][:10], item and f'on "{item}"')))
        yield f"{about}: {comment['body']}" if about else comment["body"]


def _item_links(details: _RelatedRows, task: Row, uids: set[str]) -> Iterator[str]:
    for link in details.all("task_item_links", task):
        if link["target_uid"] in uids:
            yield f"{_item_text(details, task, link) or 'an item'}: {CITATION_PREFIX}{_id(link['target_uid'])}"


def _item_text(details: _RelatedRows, task: Row, row: Row) -> str:
    """Older versions name an item by its key, and newer ones by its id."""
    column, wanted = ("id", row["item_id"]) if row["item_id"] else ("item_key", row["item_key"])
    texts = (item["text"] for item in details.all("task_items", task) if wanted and item[column] == wanted)
    return " ".join(next(texts, "").split())


def _with_citations(uids: set[str], text: str) -> str:
    """A link to a record that stays behind becomes plain text, since it would lead nowhere."""

    def cited(link: re.Match[str]) -> str:
        target = CITATION_PREFIX + _id(link[1]) if link[1] in uids else f"MemAI record {link[1]}"
        return f"{link[2]} ({target})" if link[2] else target

    return _LINK.sub(cited, text)
