"""Codex's rollouts, in the legacy and the paginated history mode."""

import json
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from mdmem.sessions.jsonstream import JsonStream, Record
from mdmem.sessions.places import join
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
from mdmem.sessions.typed import request_in
from mdmem.text.turns import Role

SOURCE = "codex"

_BULKY_KEYS = frozenset({"replacement_history", "image_url", "images", "encrypted_content", "unified_diff", "result"})
_EVENT_ROLES: dict[str, Role] = {
    "user_message": "user",
    "UserMessage": "user",
    "agent_message": "agent",
    "AgentMessage": "agent",
}
_MESSAGE_ROLES: dict[str, Role] = {"user": "user", "assistant": "agent"}
_INJECTED = (
    "<environment_context>",
    "# AGENTS.md",
    "<INSTRUCTIONS>",
    "<user_instructions>",
    "<user_shell_command>",
    "<user_action>",
    "<subagent_notification>",
    "<hook_prompt",
    "<skill>",
    "<turn_aborted>",
    "<recommended_plugins>",
)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$", re.MULTILINE)
_FAILURE = re.compile(
    r'"exit_code": ?-?[1-9]|^(?:Exit code:|Process exited with code) -?[1-9]'
    r"|\A(?:apply_patch\b.*\bfailed|failed|error|invalid patch|patch rejected|aborted)",
    re.MULTILINE | re.IGNORECASE,
)
_STATED_FOLDER = re.compile(r"(?:<cwd>|Current working directory: )([^<\n]+)")


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").expanduser()


def folder_of(path: Path) -> str:
    """Where the session was started. The oldest rollouts say so only in the text that they gave the model."""
    for record in islice(JsonStream(path, _is_wanted, PEEK_WINDOW), PEEK_RECORDS):
        payload = _payload(record)
        if folder := text_at(payload, "cwd"):
            return folder
        for text in _texts(payload):
            if text.startswith("<environment_context>") and (stated := _STATED_FOLDER.search(text)):
                return stated[1]
    return ""


def read(path: Path, session: Session) -> Iterator[Event]:
    """A subagent's rollout gives nothing: its prompts were written by another agent."""
    roles_in_events = _roles_in_events(path)
    folder = folder_of(path)
    session.folders = [folder] if folder else []
    previous: tuple[str, Utterance] | None = None
    records = JsonStream(path, _is_wanted)
    for number, record in enumerate(records):
        payload = _payload(record)
        kind = text_at(payload, "type")
        if not session.id and (record.get("type") == "session_meta" or (number == 0 and "type" not in record)):
            if dig(payload, "source", "subagent"):
                return
            session.id, session.branch = text_at(payload, "id"), text_at(payload, "git", "branch")
            session.started = read_time(payload.get("timestamp")) or read_time(record.get("timestamp"))
        elif record.get("type") == "turn_context":
            folder = text_at(payload, "cwd") or folder
        elif kind == "thread_name_updated":
            session.title = text_at(payload, "thread_name")
        elif said := _said(record, roles_in_events):
            if not (previous and previous[0] != kind and previous[1]._replace(time=said.time) == said):
                yield said
            previous = kind, said
        else:
            yield from _edits(payload, folder)
    session.title = session.title or _indexed_title(path, session.id)
    session.damaged_records = records.damaged


def _is_wanted(key: str) -> bool:
    return key not in _BULKY_KEYS


def _payload(record: Record) -> Record:
    """What a record is about. The oldest rollouts have no wrapper, and paginated ones have two."""
    payload = record.get("payload", record)
    if dig(payload, "type") == "item_completed":
        payload = payload.get("item")
    return payload if isinstance(payload, dict) else {}


def _event_role(record: Record) -> Role | None:
    return _EVENT_ROLES.get(text_at(_payload(record), "type")) if record.get("type") == "event_msg" else None


def _roles_in_events(path: Path) -> set[Role]:
    """Messages are logged twice. The events lack the injected text, so the other copy is read only in their absence."""
    roles: set[Role] = set()
    for record in JsonStream(path, _is_wanted):
        if role := _event_role(record):
            roles.add(role)
            if len(roles) == len(_MESSAGE_ROLES):
                break
    return roles


def _said(record: Record, roles_in_events: set[Role]) -> Utterance | None:
    payload = _payload(record)
    role = _event_role(record)
    if not role:
        role = _MESSAGE_ROLES.get(text_at(payload, "role")) if payload.get("type") == "message" else None
        if not role or role in roles_in_events:
            return None
    texts = [text_at(payload, "message"), *_texts(payload)]
    if role == "user":
        texts = [request_in(text) for text in texts if not text.lstrip().startswith(_INJECTED)]
    text = "\n\n".join(filter(None, texts)).strip()
    return Utterance(role, read_time(record.get("timestamp")), text) if text else None


def _texts(payload: Record, key: str = "content") -> list[str]:
    return [text_at(payload, key), *(text_at(part) or text_at(part, "text") for part in list_at(payload, key))]


def _edits(payload: Record, folder: str) -> Iterator[Edited | Failed]:
    kind, call = text_at(payload, "type"), text_at(payload, "call_id") or text_at(payload, "id")
    if kind in ("patch_apply_end", "FileChange"):
        if not payload.get("success", payload.get("status", "completed") == "completed"):
            yield Failed(call)
        elif isinstance(changes := payload.get("changes"), dict):
            for file, change in changes.items():
                yield from (Edited(join(folder, name)) for name in (file, text_at(change, "move_path")) if name)
    elif kind in ("custom_tool_call", "function_call"):
        request = text_at(payload, "input") or text_at(payload, "arguments")
        if "*** " in request and (payload.get("name") == "apply_patch" or "apply_patch" in request):
            arguments = _decoded(request)
            for file in _PATCHED_FILE.findall("\n".join(_strings(arguments))):
                yield Edited(join(join(folder, text_at(arguments, "workdir")), file.strip()), call)
    elif kind.endswith("_call_output"):
        output = "".join(_texts(payload, "output"))
        if _FAILURE.search(output[:300]) or _FAILURE.search(output[-100:].rpartition('"metadata"')[2]):
            yield Failed(call)


def _decoded(request: str) -> Any:
    try:
        return json.loads(request)
    except (ValueError, RecursionError):
        return request


def _strings(arguments: Any) -> list[str]:
    values = arguments.values() if isinstance(arguments, dict) else [arguments]
    return [text for value in values for text in list_at(value) or [value] if isinstance(text, str)]


def _indexed_title(path: Path, session_id: str) -> str:
    homes = [folder.parent for folder in path.parents if folder.name in ("sessions", "archived_sessions")]
    if not homes or not (index := homes[0] / "session_index.jsonl").is_file():
        return ""
    entries = JsonStream(index, _is_wanted)
    return ["", *(text_at(entry, "thread_name") for entry in entries if entry.get("id") == session_id)][-1]
