"""Symbols that a new memory may be about, out of those that the work in hand has changed."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.languages.table import MARKDOWN, language_of
from mdmem.code.paths import covers
from mdmem.git.log import merge_base, touched_since
from mdmem.history.history import history_of
from mdmem.index.analysis import subject_terms
from mdmem.model.memory import Tie
from mdmem.reader.reader import Reader

_MOST_PROPOSED = 3
_MOST_FILES, _LARGEST_FILE_BYTES = 30, 300_000
# These are about the state of the work, and not about code.
_UNTIED_TYPES = ("checkpoint", "handoff", "task", "session")


def proposed_ties(reader: Reader, reference: str, since: str, began: datetime | None) -> tuple[Tie, ...]:
    """Those whose names the memory has words of. If it has none, only a change of a few symbols is telling."""
    memory, repo = reader.memory(reader.locate(reference)[0]), reader.workspace.repo
    if repo is None or memory.type in _UNTIED_TYPES or any(map(pins_code, memory.files)) or not (head := repo.head()):
        return ()
    start = repo.commit_of(since)
    base = start if start and merge_base(repo, start, head) == start else head
    text = f"{memory.title}\n{memory.description}\n{memory.body}\n{' '.join(memory.tags)}"
    # A number in a name is mostly the position of an item in a list.
    words = {word for word in subject_terms(text) if not word.isdigit()}
    paths = [
        path
        for path in touched_since(repo, base, head)
        if language_of(path, "") not in (None, MARKDOWN)
        and (not memory.files or any(covers(tie.path, path) for tie in memory.files))
    ]
    paths = [path for path in paths if began and _is_written_after(repo.root / path, began)] or paths
    paths = sorted(paths, key=lambda path: -len(words.intersection(subject_terms(path))))[:_MOST_FILES]
    before = {path: old.content for path in paths if (old := history_of(reader.checkout).source_at(base, path))}
    sources = filter(None, map(reader.checkout.source, paths))
    changed = [tie for source in sources for tie in _changed_symbols(source, before.get(source.path) or b"")]

    def share_named(tie: Tie) -> float:
        own = set(subject_terms((tie.symbol or "").rpartition(".")[2]))
        scope = set(subject_terms(f"{tie.path.rpartition('/')[2].partition('.')[0]} {tie.symbol}"))
        return len(own & words) / max(len(own), 1) + len(scope & words) / max(len(scope), 1)

    named = sorted(filter(share_named, changed), key=share_named, reverse=True)
    is_telling = len(changed) <= _MOST_PROPOSED and not memory.private
    return tuple(named[:_MOST_PROPOSED] or (changed if is_telling else ()))


def _is_written_after(file: Path, time: datetime) -> bool:
    return os.path.lexists(file) and file.lstat().st_mtime >= time.timestamp()


def _changed_symbols(new: CodeFile, before: bytes) -> Iterator[Tie]:
    """The innermost ones: a method, and not its class too."""
    if max(len(new.content), len(before)) > _LARGEST_FILE_BYTES:
        return
    old = CodeFile(new.path, before)
    hashes = {symbol.names: old.hash_of(symbol) for symbol in old.outline.symbols}
    changed = [symbol for symbol in new.outline.symbols if hashes.get(symbol.names) != new.hash_of(symbol)]
    scopes = {symbol.names[:depth] for symbol in changed for depth in range(len(symbol.names))}
    yield from (Tie(new.path, new.outline.name_of(symbol)) for symbol in changed if symbol.names not in scopes)
