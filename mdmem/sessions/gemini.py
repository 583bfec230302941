"""Gemini CLI's chats: one object in earlier versions, and a log of changes to it in later ones."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mdmem.sessions.jsonstream import JsonStream, Record
from mdmem.sessions.transcript import Edited, Event, Session, Utterance, dig, list_at, read_time, text_at
from mdmem.sessions.typed import typed_text

SOURCE = "gemini"

_WANTED_KEYS = frozenset(
    "sessionId startTime kind summary messages $set $rewindTo id timestamp type content displayContent text thought "
    "toolCalls name status args file_path".split()
)
_EDIT_TOOLS = ("write_file", "replace")
_ATTACHED_FILES = "--- Content from referenced files ---"
_NOT_TYPED = ("<state_snapshot>", "This is the Gemini CLI. We are setting up", "System: ")


def home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()).expanduser() / ".gemini"


def folder_of(project: Path, candidates: Iterable[str] = ()) -> str:
    """Where the chats under `project` were started. Earlier versions name it by a hash of that, and say no more."""
    with contextlib.suppress(OSError):
        if (marker := project / ".project_root").is_file():
            return os.fsdecode(marker.read_bytes()).strip()
    return next((each for each in candidates if hashlib.sha256(os.fsencode(each)).hexdigest() == project.name), "")


def read(path: Path, session: Session) -> Iterator[Event]:
    """A subagent's chat gives nothing by itself: its prompts were written by another agent."""
    facts, messages, session.damaged_records = _replay(path)
    if facts.get("kind") == "subagent":
        return
    session.id, session.title = text_at(facts, "sessionId"), text_at(facts, "summary")
    session.started = read_time(facts.get("startTime"))
    session.folders = [folder] if (folder := folder_of(path.parent.parent)) else []
    for message in messages:
        if said := _said(message):
            yield said
        yield from _edits(message)
    subagents = path.parent / session.id if session.id.replace("-", "").isalnum() and len(session.id) < 100 else None
    for file in sorted(subagents.glob("*.json*")) if subagents else ():
        yield from (edit._replace(explained=False) for message in _replay(file)[1] for edit in _edits(message))


def _replay(path: Path) -> tuple[Record, Iterable[Record], int]:
    """A message is written again as its tools finish. `$patch` trims what the model is sent, not what was said."""
    facts: Record = {}
    messages: dict[str, Record] = {}
    records = JsonStream(path, _WANTED_KEYS.__contains__, condense=lambda record: record)
    for record in records:
        while text_at(record, "$rewindTo") and record["$rewindTo"] in messages:
            messages.popitem()
        stated = {} if "id" in record else record.get("$set", record)
        facts |= stated if isinstance(stated, dict) else {}
        for message in (record, *list_at(facts.pop("messages", None))):
            if text_at(message, "id"):
                messages[message["id"]] = message
    return facts, messages.values(), records.damaged


def _said(message: Record) -> Utterance | None:
    time, kind = read_time(message.get("timestamp")), message.get("type")
    text = _joined(message.get("displayContent")) or _joined(message.get("content"))
    if kind == "user":
        text = typed_text(text.partition(_ATTACHED_FILES)[0])
        return Utterance("user", time, text) if text and not text.startswith(_NOT_TYPED) else None
    return Utterance("agent", time, text) if kind == "gemini" and text.strip() else None


def _joined(content: Any) -> str:
    parts = (part for part in list_at(content) or [content] if not dig(part, "thought"))
    return "".join(text_at(part) or text_at(part, "text") for part in parts)


def _edits(message: Record) -> Iterator[Edited]:
    for call in list_at(message, "toolCalls"):
        is_edit = dig(call, "name") in _EDIT_TOOLS and dig(call, "status") == "success"
        if is_edit and (file := text_at(call, "args", "file_path")):
            yield Edited(file)
