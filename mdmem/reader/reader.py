"""What a reader should know about a memory before trusting it: who has seen it, and whether its code still stands."""

import contextlib
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.files.sweep import read_memory_file
from mdmem.git.trees import blob_id, is_ancestor, list_tree
from mdmem.index.document import Row
from mdmem.index.snapshot import Snapshot
from mdmem.model.errors import GitError
from mdmem.model.memory import TieStatus
from mdmem.model.query import SESSION_TYPES
from mdmem.model.results import Hit, Passage
from mdmem.reader.passages import opening_passage
from mdmem.workspace import Workspace

if TYPE_CHECKING:
    from mdmem.ties.checkout import Checkout


class Annotator:
    """Makes hits of one snapshot's documents. With `commit`, ties are compared with the code as it was then."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot, commit: str | None = None, repo: str = "") -> None:
        self.workspace, self.snapshot, self.repo = workspace, snapshot, repo
        self.warnings: list[str] = []
        self._commit = commit
        self._checkout: Checkout | None = None
        self._ties: dict[int, tuple[TieStatus, ...]] = {}

    def hit(self, doc: int, passages: tuple[Passage, ...] = (), **ranking: Any) -> Hit:
        row, memory, lineage = self.snapshot.rows[doc], self.snapshot.memory(doc), self.snapshot.lineage
        commit, origin = self.snapshot.origins.get(row.key, ("", ""))
        ranking.setdefault("repo", self.repo)
        return Hit(
            memory=memory,
            passages=passages or (opening_passage(memory),),
            review=self.review(row),
            ties=self.ties(doc),
            expired=_is_expired(row),
            superseded=lineage.is_superseded(doc),
            succeeded_by=tuple(self.snapshot.rows[new].id for new in lineage.current(doc)),
            project=row.project or self.workspace.project,
            commit=commit,
            origin=origin,
            **ranking,
        )

    def checkout(self) -> "Checkout":
        if self._checkout is None:
            from mdmem.ties.checkout import Checkout

            workspace = self.workspace
            self._checkout = Checkout(workspace.root, workspace.repo, workspace.index_dir, self._commit)
        return self._checkout

    def ties(self, doc: int) -> tuple[TieStatus, ...]:
        if not self.snapshot.rows[doc].files:
            return ()
        if doc not in self._ties:
            from mdmem.ties.states import tie_states

            self._ties[doc] = tuple(tie_states(self.checkout(), self.snapshot.document(doc).memory.files))
        return self._ties[doc]

    def ties_of(self, row: Row) -> tuple[TieStatus, ...]:
        return self.ties(self._docs[row.key])

    def is_stale(self, doc: int) -> bool:
        row = self.snapshot.rows[doc]
        if row.type in SESSION_TYPES:
            return False
        return _is_expired(row) or any(tie.state != "unchanged" for tie in self.ties(doc))

    def review(self, row: Row) -> str:
        """`private`, `uncommitted`, `branch`, or `merged` if the present content is on the default branch."""
        if row.private:
            return "private"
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
        return "branch" if any(blob in self._committed for blob in blobs) else "uncommitted"

    def _possible_blobs(self, row: Row) -> list[bytes]:
        """Git may store other line endings than the work tree has, and may use another hash."""
        try:
            raw, _ = read_memory_file(self.workspace, row.path)
        except OSError:
            return [row.blob.encode()]
        return [blob_id(content, like=self._head or "").encode() for content in {raw, raw.replace(b"\r\n", b"\n")}]

    @cached_property
    def _docs(self) -> dict[str, int]:
        return {row.key: doc for doc, row in self.snapshot.rows.items()}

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
    def _merged(self) -> bytes:
        return self._blob_ids("merged", self._default)

    @cached_property
    def _committed(self) -> bytes:
        return self._merged if self._head == self._default else self._blob_ids("committed", self._head)

    def _blob_ids(self, name: str, commit: str | None) -> bytes:
        """The ids of the memories in a commit, kept between runs so that a search starts no process."""
        if not (commit and self.workspace.repo):
            return b""
        cache, subject = self.workspace.index_dir / name, (commit, self.workspace.shared_folders)
        cached = read_sealed(cache)
        if cached and cached[0] == subject:
            return bytes(cached[1])
        try:
            ids = " ".join(list_tree(self.workspace.repo, commit, self.workspace.shared_folders).values()).encode()
        except GitError as error:
            self.warnings.append(f"every memory is shown as uncommitted, because {error}")
            return b""
        with contextlib.suppress(OSError):
            write_sealed(cache, (subject, ids))
        return ids


def _is_expired(row: Row) -> bool:
    return bool(row.stale_after) and row.stale_after <= date.today().isoformat()
