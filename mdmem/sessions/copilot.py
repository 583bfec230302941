"""The sessions of Copilot Chat in VS Code: one object, or a log of changes to that object."""

import contextlib
import os
import posixpath
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mdmem.sessions.jsonstream import JsonStream, Record
from mdmem.sessions.places import join, normalise
from mdmem.sessions.transcript import PEEK_WINDOW, Edited, Event, Session, Utterance, dig, list_at, read_time, text_at

SOURCE = "copilot"

_LOG_KEYS = ("kind", "k", "v", "i")
_SESSION_KEYS = ("sessionId", "creationDate", "customTitle", "requests")
_REQUEST_KEYS = ("requestId", "timestamp", "message", "text", "response")
_TIMING_KEYS = ("modelState", "completedAt", "result", "timings", "totalElapsed")
_PART_KEYS = ("value", "content", "uri", "baseUri", "fsPath", "path", "inlineReference", "name")
_WANTED_KEYS = frozenset(_LOG_KEYS + _SESSION_KEYS + _REQUEST_KEYS + _TIMING_KEYS + _PART_KEYS)
_EDIT_KINDS = ("textEditGroup", "notebookEditGroup")
_TOOL_KIND = "toolInvocationSerialized"
_READ_KINDS = frozenset({"markdownContent", "inlineReference", _TOOL_KIND, *_EDIT_KINDS})
_LONGEST_ANSWER_MS = 7 * 24 * 3600 * 1000
_REPLACE, _SET, _APPEND, _DELETE = range(4)
_FENCE = re.compile(r"^ *`{3,}[^`\n]*$", re.MULTILINE)
# A workspace file may hold comments, so it is not read as JSON.
_WORKSPACE_FOLDER = re.compile(r'\{[^{}]*?"(?:path|uri)"\s*:\s*"([^"]+)"')


def homes() -> list[Path]:
    """The `User` folders of VS Code, on whichever system this is."""
    bases = [Path.home() / ".config", Path.home() / "Library/Application Support"]
    bases += [Path(base) for name in ("XDG_CONFIG_HOME", "APPDATA") if (base := os.environ.get(name))]
    return [base / edition / "User" for base in dict.fromkeys(bases) for edition in ("Code", "Code - Insiders")]


def folders_of(storage: Path) -> list[str]:
    """The folders open in the window that `storage`, a folder of `workspaceStorage`, belongs to."""
    with contextlib.suppress(OSError, ValueError):
        for record in JsonStream(storage / "workspace.json", ("folder", "workspace").__contains__, PEEK_WINDOW):
            if text_at(record, "folder").startswith("file:"):
                return [_uri_path(record["folder"])]
            if text_at(record, "workspace").startswith("file:"):
                file = _uri_path(record["workspace"])
                listing = Path(file).read_text("utf-8", "replace").partition('"folders"')[2].partition("]")[0]
                listing = re.sub(r"(?m)^\s*//.*$", "", listing)
                return [join(posixpath.dirname(file), _uri_path(name)) for name in _WORKSPACE_FOLDER.findall(listing)]
    return []


def read(path: Path, session: Session) -> Iterator[Event]:
    records = JsonStream(path, _WANTED_KEYS.__contains__, condense=_condensed)
    state: Any = {}
    for record in records:
        state = _apply(record, state) if "kind" in record else record
    requests = list_at(state, "requests")
    first_request = text_at(requests[0], "requestId").removeprefix("request_") if requests else ""
    session.id = text_at(state, "sessionId") or first_request
    session.title = text_at(state, "customTitle")
    session.started = read_time(dig(state, "creationDate"))
    stated = (_path(dig(part, "baseUri")) for request in requests for part in list_at(request, "response"))
    session.folders = folders_of(path.parent.parent) or list(islice(filter(None, stated), 1))
    session.damaged_records = records.damaged
    for request in requests:
        yield from _exchange(request)


def _condensed(value: Record) -> Record | None:
    """Drop the parts of a response that are not read, such as thinking.

    The whole session must be held in memory, since any change in the log may undo an earlier one.
    """
    kind = value.get("kind")
    return None if isinstance(kind, str) and kind not in _READ_KINDS and "response" not in value else value


def _apply(change: Record, state: Any) -> Any:
    if change["kind"] == _REPLACE:
        return change.get("v")
    keys = list_at(change, "k")
    # A change to something that was dropped while reading has nowhere to go.
    with contextlib.suppress(LookupError, TypeError):
        if any(isinstance(key, str) and key not in _WANTED_KEYS for key in keys):
            return state
        parent, last = state, keys[-1]
        for key in keys[:-1]:
            parent = parent[key]
        if change["kind"] == _APPEND:
            items = list_at(parent.get(last) if isinstance(parent, dict) else parent[last])
            parent[last] = items[: change.get("i")] + list_at(change, "v")
        elif change["kind"] == _SET and isinstance(parent, list) and last == len(parent):
            parent.append(change.get("v"))
        elif change["kind"] in (_SET, _DELETE):
            parent[last] = change.get("v")
    return state


def _exchange(request: Any) -> Iterator[Event]:
    asked = read_time(dig(request, "timestamp"))
    answered = read_time(dig(request, "modelState", "completedAt")) or _after_waiting(request, asked)
    yield Utterance("user", asked, text_at(request, "message", "text") or text_at(request, "message"))
    text = ""
    for part in list_at(request, "response"):
        kind = text_at(part, "kind")
        if kind in ("", "markdownContent"):
            value = text_at(part, "value") or text_at(part, "content", "value")
            # A fence on its own stands around an edit, unless it closes a block of the reply.
            if not _FENCE.fullmatch(value.strip()) or len(_FENCE.findall(text)) % 2:
                text += value
        elif kind == "inlineReference":
            target = part.get("inlineReference")
            file = posixpath.basename(_path(target) or _path(dig(target, "uri")))
            text += f"`{name}`" if (name := text_at(part, "name") or text_at(target, "name") or file) else ""
        elif kind in (_TOOL_KIND, *_EDIT_KINDS):
            yield Utterance("agent", answered, text, continues=True)
            text = ""
            if kind != _TOOL_KIND and (file := _path(part.get("uri"))):
                yield Edited(file)
    yield Utterance("agent", answered, text, continues=True)


def _after_waiting(request: Any, asked: datetime | None) -> datetime | None:
    """Return the time of the answer. Older sessions record only how long it took."""
    waited = dig(request, "result", "timings", "totalElapsed")
    if asked and isinstance(waited, int | float) and 0 < waited < _LONGEST_ANSWER_MS:
        return asked + timedelta(seconds=waited // 1000)
    return asked


def _path(uri: Any) -> str:
    return _uri_path(uri) if isinstance(uri, str) else normalise(text_at(uri, "fsPath") or text_at(uri, "path"))


def _uri_path(uri: str) -> str:
    if uri.startswith("file://"):
        uri = unquote(uri.removeprefix("file://" if uri.startswith("file:///") else "file:"))
    return normalise(uri)
