"""Who has seen a memory: only its writer, a branch, or the whole team."""

import contextlib
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from mdmem.cache import Cache, digest
from mdmem.files.sweep import read_memory_file
from mdmem.git.filters import Filters, may_be_converted
from mdmem.git.trees import blob_id, is_ancestor, list_tree
from mdmem.index.document import Row
from mdmem.index.snapshot import Snapshot
from mdmem.model.errors import GitError
from mdmem.workspace import Workspace, is_under


class _BlobIds:
    """A set of blob ids, sorted and packed with a space after each, so that a lookup unpacks none of them."""

    def __init__(self, packed: bytes = b"") -> None:
        self.packed, self._width = packed, packed.find(b" ") + 1

    @classmethod
    def of(cls, ids: Iterable[str]) -> "_BlobIds":
        return cls("".join(f"{each} " for each in sorted(ids)).encode())

    def __contains__(self, blob: bytes) -> bool:
        packed, width = self.packed, self._width or 1
        position = bisect_left(range(0, len(packed), width), blob, key=lambda start: packed[start : start + width])
        return packed.startswith(blob + b" ", position * width)


class ReviewStates:
    def __init__(self, workspace: Workspace, snapshot: Snapshot, warnings: list[str]) -> None:
        self.workspace, self.snapshot, self.warnings = workspace, snapshot, warnings
        self._filters = Filters(workspace.repo) if workspace.repo else None

    def of(self, row: Row) -> str:
        """`private`, `uncommitted`, `branch`, or `merged` if the present content is on the default branch."""
        if row.private:
            return "private"
        if row.store:
            return "merged"  # A link follows the other repository's default branch.
        repo = self.workspace.repo
        if repo and row.key in self.snapshot.origins:
            commit, _ = self.snapshot.origins[row.key]
            merged = row.blob.encode() in self._merged or (self._default and is_ancestor(repo, commit, self._default))
            return "merged" if merged else "branch"
        if row.blob.encode() in self._merged:
            return "merged"
        blobs = self._possible_blobs(row)
        if any(blob in self._merged for blob in blobs):
            return "merged"
        return "branch" if any(blob in ids for blob in blobs for ids in self._committed) else "uncommitted"

    def is_on_local_default(self, row: Row) -> bool:
        """Whether this clone's own default branch has the present content, so that a push would share it."""
        blobs = [row.blob.encode(), *([] if row.key in self.snapshot.origins else self._possible_blobs(row))]
        return any(blob in self._local_default for blob in blobs)

    def _possible_blobs(self, row: Row) -> list[bytes]:
        """Return the ids that git may store this file under, given line endings, filters and the hash in use."""
        if self._filters and self.workspace.repo and may_be_converted(self.workspace.repo, row.path):
            with contextlib.suppress(GitError):
                if blob := self._filters.blob_of(row.path):
                    return [blob.encode()]
        try:
            raw, _ = read_memory_file(self.workspace, row.path)
        except OSError:
            return [row.blob.encode()]
        return [blob_id(content, like=self._head or "").encode() for content in {raw, raw.replace(b"\r\n", b"\n")}]

    @cached_property
    def _head(self) -> str | None:
        return self.workspace.repo.head() if self.workspace.repo else None

    @cached_property
    def _default(self) -> str | None:
        branch, named = self.workspace.default_branch(), self.workspace.config.default_branch
        if named and not branch and self._head:
            self.warnings.append(f"no memory is shown as merged: default_branch {named!r} is not here. Fetch it.")
        return branch[1] if branch else None

    @cached_property
    def _merged(self) -> _BlobIds:
        return self._blob_ids("merged", self._default)

    @cached_property
    def _local_default(self) -> _BlobIds:
        repo, branch = self.workspace.repo, self.workspace.default_branch()
        if not (repo and branch):
            return _BlobIds()
        commit = repo.read_ref(f"refs/heads/{branch[0].removeprefix(f'{repo.remote()}/')}")
        return self._blob_ids("local-default", commit) if commit != self._default else _BlobIds()

    @cached_property
    def _committed(self) -> tuple[_BlobIds, _BlobIds]:
        own = self._merged if self._head == self._default else self._blob_ids("committed", self._head)
        return own, self._committed_in_submodules()

    def _committed_in_submodules(self) -> _BlobIds:
        """A submodule's checkout may be ahead of the commit that this repository records."""
        ids: list[str] = []
        for path, inner in (self.workspace.repo.submodules() if self.workspace.repo else {}).items():
            if (
                inner
                and (head := inner.head())
                and any(is_under(each, path) for each in (self.workspace.store, *self.workspace.include_roots))
            ):
                with contextlib.suppress(GitError):
                    ids += list_tree(inner, head, ()).values()
        return _BlobIds.of(ids)

    def _blob_ids(self, name: str, commit: str | None) -> _BlobIds:
        """The ids of the memories in a commit, kept between runs so that a search starts no process."""
        if not (commit and self.workspace.repo):
            return _BlobIds()
        cache, signature = Cache(self.workspace.index_dir), digest(commit, self.workspace.shared_folders)
        if kept := cache.get(f"{name} blobs", signature):
            return _BlobIds(kept["packed"])
        try:
            ids = _BlobIds.of(list_tree(self.workspace.repo, commit, self.workspace.shared_folders).values())
        except GitError as error:
            self.warnings.append(f"every memory is shown as uncommitted, because {error}")
            return _BlobIds()
        cache.put(f"{name} blobs", signature, {"packed": ids.packed})
        return ids
