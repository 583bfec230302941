"""claude-mem: observations become memories; each session's prompts and summaries become an extract."""

import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mdmem.importers.database import Database, Row, open_database
from mdmem.importers.reading import EMPTY, Reading, bullets, paragraphs, section, string_list
from mdmem.model.drafts import Draft
from mdmem.model.ids import derived_id
from mdmem.model.memory import canonical_type
from mdmem.sessions.extract import Extractor
from mdmem.sessions.jsonstream import JsonStream
from mdmem.sessions.transcript import Edited, Event, Session, Utterance, modified, read_time, text_at
from mdmem.sessions.typed import typed_text

KIND = "claude-mem"

_DATA_DIR = "CLAUDE_MEM_DATA_DIR"
_PRIVATE_TYPES = ("sensitive", "security_alert", "security_note")
_SUMMARY_COLUMNS = ("request", "investigated", "learned", "completed", "next_steps", "notes")


def default_path(reading: Reading) -> Path:
    usual = Path.home() / ".claude-mem"
    settings = usual / "settings.json"
    records = JsonStream(settings, (_DATA_DIR, "env").__contains__) if settings.is_file() else ()
    saved = (text_at(record, _DATA_DIR) or text_at(record, "env", _DATA_DIR) for record in records)
    return Path(os.environ.get(_DATA_DIR) or next(saved, "") or usual)


def read(path: Path, reading: Reading) -> Iterator[Draft]:
    file = path / "claude-mem.db" if path.is_dir() else path
    with open_database(file, KIND, "observations", "project") as database:
        sessions = _Sessions(database)
        for row in database.rows("observations"):
            if reading.takes(row["project"], row["merged_into_project"]):
                yield from _observation(row, sessions.of(row), reading, modified(file))
        yield from _extracts(database, sessions, reading, modified(file))


class _Sessions:
    """A session has three ids, and each table uses another."""

    def __init__(self, database: Database) -> None:
        self.rows = list(database.rows("sdk_sessions"))
        self._by_row = {row["id"]: row for row in self.rows if row["id"]}
        self._by_name = {name: row for row in self.rows for name in (_agent_id(row), _memory_id(row)) if name}

    def of(self, row: Row) -> Row:
        known = self._by_row.get(row["session_db_id"]) or self._by_name.get(_agent_id(row) or _memory_id(row))
        return known or defaultdict(str, content_session_id=_agent_id(row) or _memory_id(row))


def _agent_id(row: Row) -> str:
    return row["content_session_id"] or row["claude_session_id"]


def _memory_id(row: Row) -> str:
    return row["memory_session_id"] or row["sdk_session_id"]


def _time(row: Row, column: str = "created_at") -> datetime | None:
    return read_time(row[column]) or read_time(row[f"{column}_epoch"])


def _observation(row: Row, session: Row, reading: Reading, fallback_time: datetime) -> Iterator[Draft]:
    text = paragraphs(row["narrative"], "" if row["text"].strip() in row["narrative"] else row["text"])
    facts = string_list(row["facts"], "\n")
    title = reading.title(row["title"], row["subtitle"], text, *facts)
    if not title:
        reading.skipped[EMPTY] += 1
        return
    kind = canonical_type(row["type"]) or "note"
    yield Draft(
        # Row numbers repeat between two people's databases, and a resumed session changes its id in this table.
        id=derived_id(f"{KIND} {row['id']} {row['created_at_epoch'] or row['created_at']} {row['project']}"),
        title=title,
        description=" ".join(row["subtitle"].split()),
        body=paragraphs(text, section("Facts", bullets(facts))),
        type=kind,
        created=_time(row) or fallback_time,
        tags=string_list(row["concepts"]),
        project=reading.foreign(row["merged_into_project"] or row["project"]),
        source=KIND,
        session=_agent_id(session),
        files=reading.ties(string_list(row["files_modified"]) + string_list(row["files_read"]), row["project"]),
        private=kind in _PRIVATE_TYPES,
    )


def _extracts(database: Database, sessions: _Sessions, reading: Reading, fallback_time: datetime) -> Iterator[Draft]:
    rows_of: defaultdict[str, list[Row]] = defaultdict(list)
    merged = {_agent_id(sessions.of(row)): row["merged_into_project"] for row in database.rows("session_summaries")}
    for table in ("user_prompts", "session_summaries"):
        for row in database.rows(table):
            session = sessions.of(row)
            if reading.takes(row["project"] or session["project"], merged.get(_agent_id(session), "")):
                rows_of[_agent_id(session)].append(row)
    for session in sessions.rows:
        rows = rows_of[_agent_id(session)]
        # Versions without a table of prompts kept only each session's first one.
        is_wanted = rows or reading.all_projects or reading.is_ours(session["project"])
        if is_wanted and session["user_prompt"] and not any(row["prompt_text"] for row in rows):
            first = {"prompt_text": session["user_prompt"], "created_at": session["started_at"]}
            rows.insert(0, defaultdict(str, session | first))
    extractor = Extractor(reading.places, reading.redact)
    for session_id, rows in rows_of.items():
        if not rows:
            continue
        known = sessions.of(rows[0])
        rows.sort(key=lambda row: _time(row) or fallback_time)
        events = [event for row in rows for event in _events(row, reading)]
        title = known["custom_title"] or next((row["request"] for row in rows if row["request"]), "")
        yield from extractor.drafts(Session(KIND, session_id, title, _time(known, "started_at")), events, fallback_time)
    reading.gaps.update(extractor.gaps)


def _events(row: Row, reading: Reading) -> Iterator[Event]:
    parts = {column.replace("_", " ").capitalize(): row[column].strip() for column in _SUMMARY_COLUMNS}
    summary = paragraphs(*(f"**{label}:** {text}" for label, text in parts.items() if text))
    if row["prompt_text"].strip():
        if typed := typed_text(row["prompt_text"]):
            yield Utterance("user", _time(row), typed)
        else:
            reading.skipped["a prompt that nobody typed"] += 1
    elif summary:
        yield Utterance("agent", _time(row), summary)
        for tie in reading.ties(string_list(row["files_edited"]), row["project"]):
            yield Edited(tie.path, explained=False)
    else:
        reading.skipped[EMPTY] += 1
