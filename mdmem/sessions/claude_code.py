"""Claude Code's transcripts."""

import os
from collections import OrderedDict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from mdmem.sessions.jsonstream import JsonStream, Record
from mdmem.sessions.transcript import (
    PEEK_RECORDS,
    PEEK_WINDOW,
    Edited,
    Event,
    Failed,
    Session,
    Utterance,
    dig,
    list_at,
    read_time,
    text_at,
)
from mdmem.sessions.typed import typed_text

SOURCE = "claude-code"

_BULKY_KEYS = frozenset({"toolUseResult", "data", "snapshot", "usage", "thinking", "edits"})
_EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_TITLE_KEYS = {"custom-title": "customTitle", "ai-title": "aiTitle", "summary": "summary"}
_REMEMBERED_RECORDS = 100_000


def home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").expanduser()


def folder_of(path: Path) -> str:
    """Where the session was started."""
    records = islice(JsonStream(path, "cwd".__eq__, PEEK_WINDOW), PEEK_RECORDS)
    return next(filter(None, (text_at(record, "cwd") for record in records)), "")


def subagent_files(path: Path) -> list[Path]:
    return sorted((path.parent / path.stem / "subagents").rglob("agent-*.jsonl"))


def read(path: Path, session: Session) -> Iterator[Event]:
    titles: dict[str, str] = {}
    summaries: dict[str, str] = {}
    seen: OrderedDict[int, None] = OrderedDict()
    reply_id = ""
    records = JsonStream(path, _is_wanted)
    for record in records:
        kind, uuid = text_at(record, "type"), text_at(record, "uuid")
        if title := text_at(record, _TITLE_KEYS.get(kind, "")):
            # A summary can describe another session: it counts once the record it points to turns up here.
            if (leaf := text_at(record, "leafUuid")) and hash(leaf) not in seen:
                summaries[leaf] = title
            else:
                titles[kind] = title
        if uuid in summaries:
            titles["summary"] = summaries[uuid]
        _note_session(record, session, path)
        if uuid and _is_repeat(hash(uuid), seen):
            continue
        if said := _said(record):
            message_id = text_at(record, "message", "id")
            yield said._replace(continues=bool(message_id) and message_id == reply_id)
            reply_id = message_id
        yield from _edits(record)
    for file in subagent_files(path):
        for record in JsonStream(file, _is_wanted):
            for event in _edits(record):
                yield event._replace(explained=False) if isinstance(event, Edited) else event
    session.title = next((titles[kind] for kind in _TITLE_KEYS if kind in titles), "")
    session.damaged_records = records.damaged


def _is_wanted(key: str) -> bool:
    return key not in _BULKY_KEYS


def _is_repeat(key: int, seen: OrderedDict[int, None]) -> bool:
    if key in seen:
        return True
    seen[key] = None
    if len(seen) > _REMEMBERED_RECORDS:
        seen.popitem(last=False)
    return False


def _note_session(record: Record, session: Session, path: Path) -> None:
    # A fork opens with its parent's records, which may still carry the parent's id.
    if not session.id or text_at(record, "sessionId") == path.stem:
        session.id = text_at(record, "sessionId")
    if not session.folders and (folder := text_at(record, "cwd")):
        session.folders = [folder]
    if record.get("type") in ("user", "assistant"):
        session.started = session.started or read_time(record.get("timestamp"))
        if not session.branch and (branch := text_at(record, "gitBranch")) != "HEAD":
            session.branch = branch


def _said(record: Record) -> Utterance | None:
    if any(record.get(flag) for flag in ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")):
        return None
    time = read_time(record.get("timestamp"))
    if record.get("type") == "assistant" and text_at(record, "message", "model") != "<synthetic>":
        text = "\n\n".join(_texts(dig(record, "message", "content")))
        return Utterance("agent", time, text) if text.strip() else None
    if record.get("type") == "user" and _is_from_person(record):
        content = dig(record, "message", "content")
    elif text_at(record, "attachment", "type") == "queued_command" and _is_from_person(record["attachment"]):
        content = dig(record, "attachment", "prompt")
    else:
        return None
    if any(dig(block, "type") == "tool_result" for block in list_at(content)):
        return None
    text = "\n\n".join(filter(None, map(typed_text, _texts(content))))
    return Utterance("user", time, text) if text else None


def _is_from_person(record: Record) -> bool:
    return not (
        record.get("isMeta")
        or record.get("promptSource") == "system"
        or dig(record, "origin", "senderTaskId")
        or "task-notification" in (record.get("commandMode"), dig(record, "origin", "kind"))
    )


def _texts(content: Any) -> list[str]:
    if isinstance(content, str):
        return [content]
    blocks = (block for block in list_at(content) if isinstance(block, str) or dig(block, "type") == "text")
    return [text_at(block) or text_at(block, "text") for block in blocks]


def _edits(record: Record) -> Iterator[Edited | Failed]:
    for block in list_at(record, "message", "content"):
        if dig(block, "type") == "tool_use" and block.get("name") in _EDIT_TOOLS:
            if file := text_at(block, "input", "file_path") or text_at(block, "input", "notebook_path"):
                yield Edited(file, text_at(block, "id"))
        elif dig(block, "type") == "tool_result" and block.get("is_error"):
            yield Failed(text_at(block, "tool_use_id"))
