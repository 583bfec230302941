"""`log`: who wrote and changed a memory, and what it replaced or was replaced by."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.files.parse import parse
from mdmem.git.log import file_changes
from mdmem.git.repo import Repo
from mdmem.git.trees import blob_sizes, read_blobs
from mdmem.ids import derived_id
from mdmem.index.past import open_history
from mdmem.index.snapshot import Snapshot
from mdmem.index.worktree import open_index
from mdmem.memory import MAX_MEMORY_BYTES, Memory
from mdmem.review.edits import action_between
from mdmem.search.annotate import Annotator
from mdmem.search.references import candidates, resolve
from mdmem.workspace import Workspace


class LogEntry(NamedTuple):
    commit: str
    date: str
    author: str
    subject: str
    action: str
    path: str
    old_path: str | None = None


class ChainLink(NamedTuple):
    """A memory in a chain of reversals, with who added it."""

    memory: Memory
    superseded: bool
    added: LogEntry | None

    def to_dict(self) -> dict[str, Any]:
        added = self.added._asdict() if self.added else None
        return {**self.memory.to_dict(), "superseded": self.superseded, "added": added}


@dataclass(frozen=True)
class Log:
    """`commits` are latest first, `chain` oldest first. `review` is as on a hit, or `deleted`."""

    memory: Memory
    review: str
    commits: tuple[LogEntry, ...]
    chain: tuple[ChainLink, ...] = ()
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.memory.to_dict(),
            "review": self.review,
            "commits": [entry._asdict() for entry in self.commits],
            "chain": [link.to_dict() for link in self.chain],
            "warnings": list(self.warnings),
        }


def log(workspace: Workspace, reference: str) -> Log:
    repo = workspace.require_repo("log")
    shallow = ("this clone is shallow, so the oldest commit shown may not be the first. Run `git fetch --unshallow`.",)
    warnings = workspace.warnings + shallow * repo.is_shallow()
    with open_index(workspace) as snapshot:
        if not candidates(workspace, snapshot, reference) and (gone := _deleted(workspace, snapshot, reference)):
            return Log(gone, "deleted", tuple(_entries(repo, gone)), warnings=warnings)
        doc = resolve(workspace, snapshot, reference)
        chain = _chain(snapshot, doc)
        entries = {each: tuple(_entries(repo, snapshot.memory(each))) for each in chain}
        links = tuple(
            ChainLink(snapshot.memory(each), snapshot.lineage.is_superseded(each), next(reversed(entries[each]), None))
            for each in chain
        )
        review = Annotator(workspace, snapshot).review(snapshot.rows[doc])
        return Log(snapshot.memory(doc), review, entries[doc], links if len(links) > 1 else (), warnings)


def _deleted(workspace: Workspace, present: Snapshot, reference: str) -> Memory | None:
    with open_history(workspace, present) as past:
        docs = candidates(workspace, past, reference)
        return past.memory(max(docs)) if len({past.rows[doc].id for doc in docs}) == 1 else None


def _chain(snapshot: Snapshot, doc: int) -> list[int]:
    """The memory with all that it replaced and all that replaced it, each before its successors."""
    lineage, rows = snapshot.lineage, snapshot.rows
    chain = {doc, *lineage.later(doc), *(old for old in lineage.successors if doc in lineage.later(old))}
    return sorted(chain, key=lambda each: (-len(lineage.later(each)), rows[each].created, rows[each].path))


def _entries(repo: Repo, memory: Memory) -> Iterator[LogEntry]:
    head = repo.head()
    if head is None or memory.private:
        return
    changes = list(file_changes(repo, head, memory.path))
    sizes = blob_sizes(repo, [blob for change in changes for blob in (change.old_blob, change.blob)])
    readable = [blob for blob, size in sizes.items() if size <= MAX_MEMORY_BYTES]
    contents = dict(zip(readable, read_blobs(repo, readable), strict=True))
    for change in changes:
        old = parse(change.old_path, contents.get(change.old_blob, b"")).memory
        new = parse(change.path, contents.get(change.blob, b"")).memory
        # Memories look alike to git, which takes a new one for a copy or a rename of another.
        is_another = old and new and old.id not in (new.id, derived_id(old.path))
        born = change.status == "C" or (change.status == "R" and bool(is_another))
        action = "added" if born or change.status == "A" else "deleted" if change.status == "D" else None
        action = action or (action_between(old, new) if old and new else None) or "edited"
        old_path = change.old_path if change.status == "R" and not born else None
        yield LogEntry(change.commit, change.authored, change.author, change.subject, action, change.path, old_path)
        if born:
            return
