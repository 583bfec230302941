"""`log`: who wrote and changed a memory, and what it replaced or was replaced by."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mdmem.index.past import open_history
from mdmem.index.snapshot import Snapshot
from mdmem.index.worktree import open_index
from mdmem.model.memory import Memory
from mdmem.reader.reader import Annotator
from mdmem.reader.references import candidates, resolve
from mdmem.review.memory_history import LogEntry, MemoryHistory
from mdmem.workspace import Workspace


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
    repo, history = workspace.require_repo("log"), MemoryHistory(workspace)
    shallow = ("this clone is shallow, so the oldest commit shown may not be the first. Run `git fetch --unshallow`.",)
    warnings = workspace.warnings + shallow * repo.is_shallow()
    with open_index(workspace) as snapshot:
        if not candidates(workspace, snapshot, reference) and (past := _in_history(workspace, snapshot, reference)):
            last = replace(history.last_version(past), created=past.created)
            reference = last.path if candidates(workspace, snapshot, last.path) else last.id
            if not candidates(workspace, snapshot, reference):
                return Log(last, "deleted", history.entries(last), warnings=warnings)
        doc = resolve(workspace, snapshot, reference)
        chain = _chain(snapshot, doc)
        entries = {each: history.entries(snapshot.memory(each)) for each in chain}
        links = tuple(
            ChainLink(snapshot.memory(each), snapshot.lineage.is_superseded(each), next(reversed(entries[each]), None))
            for each in chain
        )
        review = Annotator(workspace, snapshot).review(snapshot.rows[doc])
        return Log(snapshot.memory(doc), review, entries[doc], links if len(links) > 1 else (), warnings)


def _in_history(workspace: Workspace, present: Snapshot, reference: str) -> Memory | None:
    with open_history(workspace, present) as past:
        docs = candidates(workspace, past, reference)
        if len({past.rows[doc].id for doc in docs}) != 1:
            return None
        oldest_first = list(past.origins)
        return past.memory(max(docs, key=lambda doc: oldest_first.index(past.rows[doc].key)))


def _chain(snapshot: Snapshot, doc: int) -> list[int]:
    """The memory with all that it replaced and all that replaced it, each before its successors."""
    lineage, rows = snapshot.lineage, snapshot.rows
    chain = {doc, *lineage.later(doc), *(old for old in lineage.successors if doc in lineage.later(old))}
    return sorted(chain, key=lambda each: (-len(lineage.later(each)), rows[each].created, rows[each].path))
