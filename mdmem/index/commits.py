"""An index with one document for each commit of a history, made when commits are first searched."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from mdmem.git.edits import shallow_commits
from mdmem.git.repo import Repo
from mdmem.index.catalog import Catalog, Signature
from mdmem.index.document import NewDocument
from mdmem.index.refresh import refresh
from mdmem.index.segment import DamagedIndexError
from mdmem.index.snapshot import Snapshot
from mdmem.index.source import Content, Source, SourceFile
from mdmem.model.errors import BusyError, GitError
from mdmem.workspace import Workspace

if TYPE_CHECKING:
    from mdmem.git.messages import CommitMessage, Reverts

_NAME = "commits"
_COMMITS_PER_CALL = 2000
_RULES_VERSION = 2
"""Raise this with any change to what `commit_memory` makes of a commit."""


def open_commits(workspace: Workspace, repo: Repo, tip: str | None, most_new: int | None = None) -> Snapshot:
    """The history of `tip`. Raises `BusyError` rather than index more than `most_new` commits."""
    source, folder = _Commits(workspace, repo, tip), workspace.index_dir / _NAME
    indexed = ""
    try:
        # The tip's id identifies the whole history, so a current index is opened without asking git.
        catalog = Catalog.load(folder)
        if catalog.commit == source.commit:
            return Snapshot(folder, catalog)
        indexed = catalog.commit or ""
    except DamagedIndexError:
        pass
    if most_new is not None and source.count_new(indexed, most_new + 1) > most_new:
        raise BusyError("the commits are not indexed yet.")
    snapshot = refresh(workspace, _NAME, source)
    snapshot.report.warnings.clear()  # they speak of memories' files
    return snapshot


def is_treeless(repo: Repo, tip: str | None) -> bool:
    """Whether a partial clone lacks the lists of files of older commits."""
    from mdmem.git.commits import changed_paths
    from mdmem.git.messages import commit_ids

    try:
        changed_paths(repo, commit_ids(repo, [tip], most=_COMMITS_PER_CALL)[-1:] if tip else [])
    except GitError:
        return True
    return False


class _Commits(Source):
    def __init__(self, workspace: Workspace, repo: Repo, tip: str | None) -> None:
        self._repo, self._tip, self._patterns = repo, tip, workspace.config.redact_patterns
        self._cut_off = set(shallow_commits(repo))
        self.treeless = repo.is_partial() and is_treeless(repo, tip)
        self._rules = _checksum(_RULES_VERSION, self._patterns, self.treeless)
        self._state = f"{self._rules} {_checksum(sorted(self._cut_off))}"
        self.commit = f"{tip} {self._state}"

    def count_new(self, indexed: str, most: int) -> int:
        """How many commits an index whose `commit` is `indexed` lacks, up to `most`."""
        from mdmem.git.messages import commit_ids

        old_tip, _, state = indexed.partition(" ")
        known = [f"^{old_tip}"] if state == self._state else []
        return len(commit_ids(self._repo, [self._tip, *known], most=most)) if self._tip else 0

    def listing(self) -> Mapping[str, Signature]:
        return self._signatures

    @cached_property
    def _signatures(self) -> dict[str, Signature]:
        from mdmem.git.messages import commit_ids

        commits = commit_ids(self._repo, [self._tip]) if self._tip else []
        # Where a shallow clone ends, a commit is read again once its parents have come.
        return {commit: f"{self._rules} cut off" if commit in self._cut_off else self._rules for commit in commits}

    def read(self, keys: Sequence[str]) -> Iterator[SourceFile]:
        from mdmem.git.commits import changed_paths
        from mdmem.git.messages import Reverts, read_messages

        wanted, reverts = set(keys), Reverts(self._repo, self._signatures)
        # Git reads neighbours far quicker than commits in the order of their ids.
        ordered = [commit for commit in self._signatures if commit in wanted]
        for first in range(0, len(ordered), _COMMITS_PER_CALL):
            commits = ordered[first : first + _COMMITS_PER_CALL]
            # To git, the first commit of a shallow clone adds every file.
            paths = {} if self.treeless else changed_paths(self._repo, [c for c in commits if c not in self._cut_off])
            for message in read_messages(self._repo, commits):
                signature = self._signatures[message.id]
                content = partial(self._content, message, paths.get(message.id, []), reverts)
                yield SourceFile(message.id, signature, str(signature), content)

    def _content(self, message: "CommitMessage", paths: list[str], reverts: "Reverts") -> Content:
        from mdmem.index.commit_text import commit_memory

        return [NewDocument(commit_memory(message, paths, self._patterns, reverts.reverted_by(message)))], []


def _checksum(*values: object) -> str:
    return f"{zlib.crc32(ascii(values).encode()):x}"
