"""Copilot CLI's event logs."""

import os
from collections.abc import Iterator
from pathlib import Path

from mdmem.sessions.jsonstream import JsonStream
from mdmem.sessions.transcript import PEEK_WINDOW, Edited, Event, Session, Utterance, dig, list_at, read_time, text_at
from mdmem.sessions.typed import typed_text

SOURCE = "copilot-cli"

_WANTED_KEYS = frozenset(
    "type data timestamp sessionId startTime context cwd branch content title success fileEdits path source agentId "
    "parentToolCallId".split()
)


def home() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot").expanduser()


def folder_of(path: Path) -> str:
    return text_at(next(iter(JsonStream(path, _WANTED_KEYS.__contains__, PEEK_WINDOW)), None), "data", "context", "cwd")


def read(path: Path, session: Session) -> Iterator[Event]:
    records = JsonStream(path, _WANTED_KEYS.__contains__)
    for record in records:
        kind, data, time = record.get("type"), record.get("data"), read_time(record.get("timestamp"))
        is_own = not (record.get("agentId") or dig(data, "parentToolCallId"))
        if kind == "session.start":
            session.id, session.branch = text_at(data, "sessionId"), text_at(data, "context", "branch")
            session.started = read_time(dig(data, "startTime"))
            session.folders = [folder] if (folder := text_at(data, "context", "cwd")) else []
        elif kind == "session.title_changed":
            session.title = text_at(data, "title")
        elif kind == "user.message" and is_own and dig(data, "source") in (None, "user"):
            if text := typed_text(text_at(data, "content")):
                yield Utterance("user", time, text)
        elif kind == "assistant.message" and is_own and (text := text_at(data, "content")).strip():
            yield Utterance("agent", time, text)
        elif kind == "tool.execution_complete" and dig(data, "success"):
            files = (text_at(edit, "path") for edit in list_at(data, "fileEdits"))
            yield from (Edited(file, explained=is_own) for file in files if file)
    session.damaged_records = records.damaged
