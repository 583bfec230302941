"""Earlier versions of tied files. No commit is stored in a tie, as it would die in a squash: the hash finds it again.

Git is asked about many files at once. Name them with `expect` before asking about the first.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from mdmem.code.checkout import MAX_SOURCE_BYTES
from mdmem.code.code_file import CodeFile, pins_code, shared_code_file
from mdmem.git.renames import PathChanges, path_changes_of
from mdmem.git.repo import Repo
from mdmem.git.revisions import Revision, revisions
from mdmem.git.trees import read_small_blobs
from mdmem.model.errors import OutOfTimeError
from mdmem.model.memory import Tie

_RECENT_COMMITS = 500
_MOST_VERSIONS = 200
_MOST_RENAMES = 20
_BLOBS_PER_READ = 200
_LIKELY_VERSIONS = 3
_VERSIONS_PER_READ = 16
_MOST_BYTES_KEPT = 128 * 1024 * 1024


class Stamped(NamedTuple):
    """The version of a file that a tie was stamped with, and what came after it, latest first."""

    revision: Revision
    source: CodeFile
    later: list[Revision]


class Past:
    def __init__(self, repo: Repo | None, tip: str | None) -> None:
        self._repo, self._tip = repo, tip
        self.deadline: float | None = None
        """By `time.monotonic`. After it, whatever needs git or a parser raises OutOfTimeError."""
        self._expected: set[str] = set()
        self._known: tuple[dict[str, list[Revision]], ...] = ({}, {})
        self._likely_blobs: dict[str, None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._changes: dict[str, PathChanges] = {}
        self._origins: dict[str, dict[str, str]] = {}
        self._sources: Callable[[str, str], CodeFile | None] = lru_cache(_MOST_VERSIONS + 1)(self._source)

    def expect(self, paths: Iterable[str] = (), blobs: Iterable[str] = ()) -> None:
        self._expected.update(paths)
        self._likely_blobs.update(dict.fromkeys(blob for blob in blobs if blob and blob not in self._contents))

    def seconds_left(self) -> float | None:
        if self.deadline is None:
            return None
        if (left := self.deadline - time.monotonic()) <= 0:
            raise OutOfTimeError("there was no time to read git's history.")
        return left

    def revisions(self, path: str) -> Iterator[Revision]:
        """Latest first. Old history is read only if the recent commits do not satisfy the caller."""
        if within := self._submodule_of(path):
            folder, inner = within
            yield from (each._replace(path=path) for each in inner.revisions(path.removeprefix(folder)))
            return
        for span, known in zip(self._spans, self._known, strict=False):
            if path not in known and self._repo:
                found: dict[str, list[Revision]] = {each: [] for each in {path, *self._expected} - known.keys()}
                for revision in revisions(self._repo, span, found, self.seconds_left()):
                    found[revision.path].append(revision)
                known.update(found)
                self.expect(blobs=(each.blob for name in sorted(found) for each in found[name][:_LIKELY_VERSIONS]))
            listed = known[path]
            for index, revision in enumerate(listed):
                if index % _VERSIONS_PER_READ == _LIKELY_VERSIONS:
                    self.expect(blobs=(each.blob for each in listed[index : index + _VERSIONS_PER_READ]))
                yield revision

    def lineage(self, path: str) -> Iterator[Revision]:
        """The revisions of a file, and then of the names that it had before."""
        for _ in range(_MOST_RENAMES):
            oldest = None
            for oldest in self.revisions(path):
                yield oldest
            if oldest is None or self._submodule_of(path) or not (origin := self._origins_in(oldest.commit).get(path)):
                return
            path = origin

    def source(self, revision: Revision) -> CodeFile | None:
        """None if the file was deleted, is too large, or is not in this clone."""
        self.seconds_left()
        past = within[1] if (within := self._submodule_of(revision.path)) else self
        return past._sources(revision.path, revision.blob) if revision.blob else None

    def stamped(self, tie: Tie) -> Stamped | None:
        later: list[Revision] = []
        for revision in islice(self.lineage(tie.path), _MOST_VERSIONS) if tie.hash else ():
            source = self.source(revision)
            if source and source.is_as_stamped(tie):
                return Stamped(revision, source, later)
            # The end of an earlier name is no change to the code.
            if revision.blob or revision.path == tie.path:
                later.append(revision)
        return None

    def since(self, tie: Tie, *, present: bool) -> str | None:
        """The commit since which the tie's code has been in its file, or out of it; None if no commit shows that."""
        commit = None
        for revision in islice(self.revisions(tie.path), _MOST_VERSIONS):
            source = self.source(revision) if pins_code(tie) else None
            if bool(source.find(tie) if source else revision.blob) != present:
                return commit
            commit = revision.commit
        return commit if present else None

    def changes_of(self, commit: str) -> PathChanges:
        if commit not in self._changes and self._repo:
            self.seconds_left()
            self._changes[commit] = path_changes_of(self._repo, commit)
        return self._changes[commit]

    @cached_property
    def _spans(self) -> Sequence[Sequence[str]]:
        if not (self._repo and self._tip):
            return ()
        border = self._repo.commit_of(f"{self._tip}~{_RECENT_COMMITS}")
        return ((self._tip, f"^{border}"), (border,)) if border else ((self._tip,),)

    @cached_property
    def _submodules(self) -> dict[str, "Past"]:
        inner = self._repo.submodules() if self._repo else {}
        return {f"{path}/": Past(repo, repo.head()) for path, repo in inner.items() if repo}

    def _submodule_of(self, path: str) -> tuple[str, "Past"] | None:
        for folder, inner in self._submodules.items():
            if path.startswith(folder):
                inner.deadline = self.deadline
                return folder, inner
        return None

    def _origins_in(self, commit: str) -> dict[str, str]:
        if commit not in self._origins:
            self._origins[commit] = {new: old for old, new in self.changes_of(commit).renamed.items()}
            self.expect([old for new, old in self._origins[commit].items() if new in self._expected])
        return self._origins[commit]

    def _source(self, path: str, blob: str) -> CodeFile | None:
        if blob not in self._contents and self._repo:
            if sum(len(content or b"") for content in self._contents.values()) > _MOST_BYTES_KEPT:
                self._contents.clear()
            # Those next in line, and those that were asked for last.
            likely = [
                *islice(self._likely_blobs, _BLOBS_PER_READ),
                *islice(reversed(self._likely_blobs), _VERSIONS_PER_READ),
            ]
            wanted = list(dict.fromkeys([blob, *likely]))
            read = read_small_blobs(self._repo, wanted, MAX_SOURCE_BYTES)
            for each in wanted:
                self._contents[each] = read.get(each)
                self._likely_blobs.pop(each, None)
        content = self._contents[blob]
        return None if content is None else shared_code_file(path, content)
