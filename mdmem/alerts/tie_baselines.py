"""For a tie without a hash: its file as it was when the memory was written, and at each rewording since."""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from mdmem.alerts.notes import NoteFile
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.code.paths import inside_path
from mdmem.git.edits import Edit
from mdmem.history.history import history_of
from mdmem.history.renames import renames_of
from mdmem.model.memory import Memory

_LEAST_SHARED_WORDS = 0.5


class Baseline(NamedTuple):
    """`source` is None if the file has changed, and git never had its earlier text."""

    source: CodeFile | None
    wording: str | None = None
    """What the memory said then, if git shows that."""
    is_sure: bool = True
    """False if the memory may have been written just after this version was replaced."""


def baselines(checkout: Checkout, note: NoteFile, path: str) -> list[Baseline]:
    """Return them oldest first. A new tag, a corrected word or a move of the memory leaves the older ones in place."""
    assert note.memory
    wordings = [] if note.memory.private else list(_wordings(checkout, note, path))[::-1]
    if not wordings:
        return list(_by_time(checkout, note.memory, path))
    found = [
        Baseline(source, wording) for commit, wording in wordings if (source := _source_at(checkout, commit, path))
    ]
    is_reworded = wordings[-1][1] != _wording(note.memory)
    return found + (list(_by_time(checkout, note.memory, path))[-1:] if is_reworded else [])


def _wordings(checkout: Checkout, note: NoteFile, path: str) -> Iterator[tuple[str, str]]:
    """Yield the commit that brought each wording, latest first, back to where the tie or the text began."""
    history, tip, memory = history_of(checkout), checkout.tip, note.memory
    assert memory
    is_committed = tip and history.blob_at(tip, memory.path)
    home = memory.path if is_committed or checkout.commit else renames_of(checkout).uncommitted_origin(memory.path)
    wording, commit = _wording(memory), ""
    for edit in history.lineage(home) if home else ():
        if (earlier := memory if edit.blob == note.version else _memory_after(checkout, edit)) is None:
            continue
        tied = {inside_path(tie.path) for tie in earlier.files}
        if path not in tied and tied.isdisjoint(renames_of(checkout).former_paths(path)):
            break
        if (older := _wording(earlier)) != wording:
            yield from [(commit, wording)] if commit else []
            words, older_words = set(wording.split()), set(older.split())
            if len(words & older_words) < _LEAST_SHARED_WORDS * min(len(words), len(older_words)):
                return
        wording, commit = older, edit.commit
    yield from [(commit, wording)] if commit else []


def _memory_after(checkout: Checkout, edit: Edit) -> Memory | None:
    # YAML is slow to load, and most hooks never get here.
    from mdmem.files.parse import parse

    source = history_of(checkout).source(edit.path, edit.blob)
    return parse(edit.path, source.content).memory if source else None


def _wording(memory: Memory) -> str:
    return " ".join(f"{memory.title} {memory.description} {memory.body}".split())


def _source_at(checkout: Checkout, commit: str, path: str) -> CodeFile | None:
    """A file that came after the memory is compared with its first version."""
    history = history_of(checkout)
    if source := history.source_at(commit, path):
        return source
    edits = [edit for edit in history.lineage(path) if edit.blob]
    before = (each for each in edits if history.positions.get(each.commit, -1) >= history.positions.get(commit, 0))
    edit = next(before, edits[-1] if edits else None)
    return history.source(edit.path, edit.blob) if edit else None


def _by_time(checkout: Checkout, memory: Memory, path: str) -> Iterator[Baseline]:
    """Date an uncommitted memory by its creation, and by the time of its file."""
    saved, edited = _modified(checkout, memory.path), _modified(checkout, path)
    created, now = min(memory.created.timestamp(), saved), checkout.source(path)
    for moment in dict.fromkeys((created, saved)):
        if now and edited > moment:
            # Git keeps whole seconds, so a commit of the memory's own second may have come after it.
            commits = history_of(checkout).commits_during(moment - 1, moment)
            sources = [source for commit in commits[::-1] if (source := _source_at(checkout, commit, path))]
            differing = next((each for each in sources if each.lines != now.lines), None)
            if differing or not sources:
                yield Baseline(differing, is_sure=moment == saved or saved - moment > 2)
        elif now:
            yield Baseline(now)


def _modified(checkout: Checkout, path: str) -> float:
    if path in checkout.unsaved:
        return time.time()
    try:
        return 0 if checkout.commit else os.stat(checkout.root / path).st_mtime
    except (OSError, ValueError):
        return 0
