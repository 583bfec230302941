"""The commits of one memory. Git guesses renames from similar content, so ids are compared to be sure."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from mdmem.files.naming import EXTENSIONS
from mdmem.files.parse import parse
from mdmem.files.redacted import parse_redacted
from mdmem.git.contents import exists_at
from mdmem.git.filters import Filters
from mdmem.git.history import versions
from mdmem.git.log import FileChange, all_changes, arrivals_and_departures, file_changes
from mdmem.git.renames import PathChanges, path_changes_of, uncommitted_path_changes
from mdmem.git.trees import list_tree, read_small_blobs
from mdmem.model.ids import derived_id
from mdmem.model.memory import MAX_MEMORY_BYTES, Memory
from mdmem.review.edits import action_between
from mdmem.workspace import Workspace


class LogEntry(NamedTuple):
    commit: str
    date: str
    author: str
    subject: str
    action: str
    path: str
    old_path: str | None = None


class MemoryHistory:
    def __init__(self, workspace: Workspace) -> None:
        self._repo = workspace.require_repo("log")
        self._folders = workspace.shared_folders
        self._head = self._repo.head()
        self.lacks_files = False

    def entries(self, memory: Memory) -> tuple[LogEntry, ...]:
        """Latest first."""
        if self._head is None or memory.private or memory.store:
            return ()
        if not exists_at(self._repo, self._head, memory.path):
            pending = uncommitted_path_changes(self._repo, self._head)
            staged = next((old for old, new in pending.renamed.items() if new == memory.path), None)
            earlier = self._earlier_self(memory, self._head, pending)
            if path := earlier.path if earlier else staged if _has_no_id(memory) else None:
                return tuple(self._entries(self._head, path))
        return tuple(self._entries(self._head, memory.path))

    def entries_of_all(self, memories: Sequence[Memory]) -> dict[str, tuple[LogEntry, ...]]:
        """By path. One look at the history serves all memories that never had another name."""
        plain: dict[str, list[LogEntry]] = {each.path: [] for each in memories if each.path in self._plain_additions}
        found = all_changes(self._repo, self._head, self._folders) if self._head else ()
        changes = [change for change in found if change.path in plain]
        edits = [change for change in changes if change.status != "A"]
        contents = self._contents(_paths_by_blob(edits))
        for change in changes:
            old, new = (None, None) if change.status == "A" else _versions(change, contents)
            action = "added" if change.status == "A" else action_between(old, new) if old and new else None
            plain[change.path].append(_entry(change, action))
        return {each.path: tuple(plain.get(each.path) or self.entries(each)) for each in memories}

    def first(self, memory: Memory) -> LogEntry | None:
        """The last of `entries`. One look at the history serves all memories that never had another name."""
        added = None if memory.private else self._plain_additions.get(memory.path)
        return _entry(added, "added") if added else next(reversed(self.entries(memory)), None)

    @cached_property
    def _plain_additions(self) -> dict[str, FileChange]:
        """The files that were added once, and not from a file that the same commit deleted."""
        changes = list(arrivals_and_departures(self._repo, self._head, self._folders)) if self._head else []
        counts = Counter(change.path for change in changes)
        moving = {change.commit for change in changes if change.status == "D" and change.path.endswith(EXTENSIONS)}
        return {each.path: each for each in changes if counts[each.path] == 1 and each.commit not in moving}

    def last_version(self, memory: Memory) -> Memory:
        """A memory from the past, with the last name and text that it had."""
        for version in versions(self._repo, [self._head], self._folders) if self._head else ():
            if version.old_path == memory.path:
                later = self._read({version.path: version.blob}).get(version.path)
                memory = later if later and _is_same(memory, later) else memory
        return memory

    def _entries(self, tip: str, path: str) -> Iterator[LogEntry]:
        changes = file_changes(self._repo, tip, path)
        contents = self._contents(_paths_by_blob(changes))
        oldest = None
        for change in changes:
            old, new = _versions(change, contents)
            if change.status == "D":
                # The name may have belonged to another memory before.
                if old and oldest and not _is_same(old, oldest):
                    return
                yield _entry(change, "deleted")
            elif change.status in "AC" or (change.status == "R" and old and new and not _is_same(old, new)):
                parent = f"{change.commit}^"
                if new and (earlier := self._earlier_self(new, parent, path_changes_of(self._repo, change.commit))):
                    yield _entry(change, action_between(earlier, new), earlier.path)
                    yield from self._entries(parent, earlier.path)
                    return
                yield _entry(change, "added")
                # What follows a copy or a false rename is the past of another file.
                if change.status != "A":
                    return
            else:
                action = action_between(old, new) if old and new else None
                yield _entry(change, action, change.old_path if change.status == "R" else None)
            oldest = old if change.status == "D" else new

    def _earlier_self(self, memory: Memory, commit: str, changes: PathChanges) -> Memory | None:
        """The file with this id among those that `changes` took from `commit`."""
        removed = {*changes.deleted, *changes.renamed} - {memory.path}
        tree = list_tree(self._repo, commit, self._folders) if removed else {}
        gone = self._read({path: blob for path, blob in tree.items() if path in removed})
        return next((each for each in gone.values() if each.id == memory.id), None)

    def _read(self, blobs: Mapping[str, str]) -> dict[str, Memory]:
        contents = self._contents({blob: path for path, blob in blobs.items()})
        patterns, found = self._repo.redact_patterns, ((path, blob) for path, blob in blobs.items() if blob in contents)
        parsed = (parse_redacted(path, contents[blob], patterns).memory for path, blob in found)
        return {memory.path: memory for memory in parsed if memory}

    def _contents(self, blobs: Mapping[str, str]) -> dict[str, bytes]:
        """`blobs` gives each blob's path, which tells whether git stores it through a filter."""
        contents = read_small_blobs(self._repo, list(blobs), MAX_MEMORY_BYTES)
        self.lacks_files |= self._repo.is_partial() and any(blob.strip("0") and blob not in contents for blob in blobs)
        text_of = self._filters.text_of
        return {blob: text_of(blobs[blob], blob, raw, MAX_MEMORY_BYTES) or raw for blob, raw in contents.items()}

    @cached_property
    def _filters(self) -> Filters:
        return Filters(self._repo)


def _paths_by_blob(changes: Sequence[FileChange]) -> dict[str, str]:
    return {blob: path for each in changes for blob, path in ((each.old_blob, each.old_path), (each.blob, each.path))}


def _versions(change: FileChange, contents: Mapping[str, bytes]) -> list[Memory | None]:
    """Before and after."""
    sides = ((change.old_path, change.old_blob), (change.path, change.blob))
    return [parse(name, contents[blob]).memory if blob in contents else None for name, blob in sides]


def _has_no_id(memory: Memory) -> bool:
    return memory.id == derived_id(memory.path)


def _is_same(old: Memory, new: Memory) -> bool:
    return old.id == new.id or _has_no_id(old)


def _entry(change: FileChange, action: str | None, old_path: str | None = None) -> LogEntry:
    commit, authored, author, subject, *_ = change
    return LogEntry(commit, authored, author, subject, action or "edited", change.path, old_path)
