"""Memories, commits, sessions and prompts in the order they happened."""

import os
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from mdmem.code.paths import covers, file_of, inside_path
from mdmem.files.naming import EXTENSIONS
from mdmem.git.commits import Commit, find_commit
from mdmem.index.snapshot import Snapshot
from mdmem.model import dates
from mdmem.model.errors import InvalidInputError, NotFoundError
from mdmem.model.ids import SHORT_LENGTH
from mdmem.model.query import PROMPT_TYPE, SESSION_TYPES, Query
from mdmem.model.results import Hit, Results
from mdmem.reader.filters import field_filter, paths_meant
from mdmem.reader.reader import Reader
from mdmem.recall.history import commit_time, commits_of, first_parts, split_seconds
from mdmem.search.find import search
from mdmem.text.turns import changed_files
from mdmem.workspace import Workspace

DEFAULT_DEPTH = 10
_CANDIDATES = 5
# Within one second: a session opens, its prompt is sent, a memory is written, and the commit takes it.
_SESSION, _PROMPT, _MEMORY, _COMMIT = range(4)


@dataclass(frozen=True)
class Event:
    """`hit` is None for a commit. `note` is the reason that a session gave for changing the timeline's file."""

    kind: Literal["memory", "session", "prompt", "commit"]
    time: datetime
    id: str
    title: str
    hit: Hit | None = None
    author: str = ""
    note: str = ""
    is_anchor: bool = False

    def to_dict(self) -> dict[str, Any]:
        own = {"kind": self.kind, "time": self.time.isoformat(), "id": self.id, "title": self.title}
        details = self.hit.to_dict() if self.hit else {"author": self.author}
        return own | details | ({"note": self.note} if self.note else {}) | {"anchor": self.is_anchor}


@dataclass(frozen=True)
class Timeline:
    """Oldest first. `earlier` and `later` count the events beyond either end.

    `candidates` is set in place of events when they were asked for, or when the query matched nothing.
    """

    events: tuple[Event, ...] = ()
    anchor_time: datetime | None = None
    earlier: int = 0
    later: int = 0
    candidates: Results | None = None
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "events": [event.to_dict() for event in self.events],
            "anchor_time": self.anchor_time and self.anchor_time.isoformat(),
            "earlier": self.earlier,
            "later": self.later,
            "candidates": [hit.to_dict() for hit in self.candidates or ()],
            "warnings": list(self.warnings),
        }


class Request(NamedTuple):
    anchor: str
    before: int | None
    after: int | None
    query: str
    pick: bool
    file: str
    all: bool


class _Slot(NamedTuple):
    """An event's place in time. Only the few that are shown are read."""

    time: float
    rank: int
    order: tuple[float, str]
    item: int | Commit


def timeline(reader: Reader, request: Request) -> Timeline:
    _check(request)
    warnings: tuple[str, ...] = ()
    if request.query:
        found = _matches(reader, request)
        if request.pick or not found.hits:
            return Timeline(candidates=found, warnings=found.warnings)
        request, warnings = request._replace(anchor=found.hits[0].memory.path), found.warnings
    has_prompts = not request.file and any(row.type == "session" for row in reader.rows.values())
    prompts = reader.prompts() if has_prompts else None
    paths = _paths(reader.workspace, request.file)
    anchor = _anchor(reader, request.anchor.strip()) if request.anchor else None
    slots = sorted(_slots(reader, prompts, request, paths))
    start, position, end = _window(slots, anchor, request)
    events = tuple(
        replace(_event(slots[at], reader, prompts, paths), is_anchor=at == position) for at in range(start, end)
    )
    warnings = tuple(dict.fromkeys((*reader.warnings(), *warnings)))
    moment = anchor if isinstance(anchor, datetime) else next((each.time for each in events if each.is_anchor), None)
    return Timeline(events, moment, start, len(slots) - end, warnings=warnings)


def _check(request: Request) -> None:
    if request.anchor and request.query:
        raise InvalidInputError("an anchor and a query both say where to look. Give one of them.")
    if request.pick and not request.query:
        raise InvalidInputError("pick lists the matches of a query. Give a query too.")
    for name, count in (("before", request.before), ("after", request.after)):
        if count is not None and (not isinstance(count, int) or count < 0):
            raise InvalidInputError(f"{name} must be a whole number, 0 or more, not {count!r}.")


def _matches(reader: Reader, request: Request) -> Results:
    query = Query(request.query, file=[request.file] if request.file else (), all=request.all, limit=_CANDIDATES)
    curated = search(reader, query)
    sessions = Results((), 0) if curated.hits else search(reader, replace(query, type="session"))
    return sessions if sessions.hits else curated


def _paths(workspace: Workspace, file: str) -> list[str]:
    file = file if os.path.lexists(workspace.cwd / file) else file_of(file) or file
    paths = [path for each in paths_meant(workspace, file) if (path := inside_path(each))] if file else []
    if file and not paths:
        raise InvalidInputError(f"{file} is outside the repository. Name a file or a folder inside it.")
    return paths


def _anchor(reader: Reader, text: str) -> _Slot | datetime:
    workspace = reader.workspace
    is_memory = bool(reader.references.candidates(text))
    # A few letters are more likely a branch or a tag than the start of an id.
    if not is_memory or len(text) < SHORT_LENGTH:
        if workspace.repo and (commit := find_commit(workspace.repo, text)):
            return _Slot(commit.timestamp, _COMMIT, (0, ""), commit)
        if not text.lower().endswith(EXTENSIONS) and (moment := _moment(workspace, text)):
            return moment
    if not is_memory:
        is_path = any(os.path.lexists(folder / text) for folder in (workspace.cwd, workspace.root))
        remedy = "For its story, give it as the file." if is_path else "To anchor on a search, give it as the query."
        raise NotFoundError(f"{text!r} names no memory, session, commit or time. {remedy}")
    return _memory_slot(reader.snapshot, reader.locate(text)[0])


def _moment(workspace: Workspace, text: str) -> datetime | None:
    if moment := dates.read_moment(text):
        return dates.local(moment)
    try:
        return datetime.fromtimestamp(dates.period(text, workspace.config.week_start).start).astimezone()
    except (InvalidInputError, OverflowError):
        return None


def _memory_slot(snapshot: Snapshot, doc: int, split_second: float = 0) -> _Slot:
    row = snapshot.rows[doc]
    rank = {"session": _SESSION, PROMPT_TYPE: _PROMPT}.get(row.type, _MEMORY)
    return _Slot(row.created, rank, (split_second, row.path), doc)


def _slots(reader: Reader, prompts: Reader | None, request: Request, paths: list[str]) -> Iterator[_Slot]:
    snapshot, rows = reader.snapshot, reader.rows
    docs = [doc for doc, row in rows.items() if request.all or row.status != "archived"]
    if request.file:
        is_tied = field_filter("file", (request.file,), reader).test
        docs = [doc for doc in docs if is_tied(rows[doc])]
        docs = [doc for doc in docs if rows[doc].type != "session" or not snapshot.lineage.is_superseded(doc)]
    else:
        docs = [doc for doc in docs if rows[doc].type not in SESSION_TYPES] + first_parts(snapshot, docs)
    yield from (_memory_slot(snapshot, doc, split) for doc, split in split_seconds(reader, docs).items())
    if prompts:
        asked = (doc for doc, row in prompts.snapshot.rows.items() if request.all or row.status != "archived")
        yield from (_memory_slot(prompts.snapshot, doc) for doc in asked)
    for age, commit in enumerate(commits_of(reader.workspace, reader.notices, paths)):
        yield _Slot(commit.timestamp, _COMMIT, (-1 - age, ""), commit)


def _window(slots: list[_Slot], anchor: _Slot | datetime | None, request: Request) -> tuple[int, int | None, int]:
    """Where the view starts, where its anchor is, and where it ends. An anchor that `slots` lacks is put in."""
    depth = DEFAULT_DEPTH if anchor else 2 * DEFAULT_DEPTH
    before = depth if request.before is None else request.before
    after = depth if request.after is None else request.after
    if not isinstance(anchor, _Slot):
        at = bisect_left(slots, anchor.timestamp(), key=lambda slot: slot.time) if anchor else len(slots)
        return max(0, at - before), None, min(len(slots), at + after)
    at = next((at for at, slot in enumerate(slots) if (slot.rank, slot.item) == (anchor.rank, anchor.item)), -1)
    if at < 0:
        slots.insert(at := bisect_left(slots, anchor), anchor)
    return max(0, at - before), at, min(len(slots), at + 1 + after)


def _event(slot: _Slot, reader: Reader, prompts: Reader | None, paths: list[str]) -> Event:
    if isinstance(item := slot.item, Commit):
        return Event("commit", commit_time(item), item.id, item.subject, author=item.author)
    hit = (prompts if prompts and slot.rank == _PROMPT else reader).hit(item)
    memory = hit.memory
    if slot.rank != _SESSION:
        return Event("prompt" if slot.rank == _PROMPT else "memory", memory.created, memory.id, memory.title, hit)
    changes = changed_files(memory.body) if paths else {}
    reasons = (why for path, why in changes.items() if why and any(covers(each, path) for each in paths))
    return Event("session", memory.created, memory.id, memory.title, hit, note=next(reasons, ""))
