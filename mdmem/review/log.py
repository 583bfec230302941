"""`log`: who wrote and changed a memory, and what it replaced or was replaced by."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mdmem.index.past import submodule_warnings
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader
from mdmem.review.memory_history import LogEntry, MemoryHistory

_SHALLOW = "this clone is shallow, so the oldest commit shown may not be the first. Run `git fetch --unshallow`."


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


def log(reader: Reader, reference: str) -> Log:
    repo, history = reader.workspace.require_repo("log"), MemoryHistory(reader.workspace)
    warnings = (*reader.workspace.warnings, *([_SHALLOW] if repo.is_shallow() else []))
    warnings += (*submodule_warnings(reader.workspace),)
    candidates = reader.references.candidates
    if not candidates(reference) and (past := _last_in(reader.history(), reference)):
        last = replace(history.last_version(past), created=past.created)
        reference = last.path if candidates(last.path) else last.id
        if not candidates(reference):
            return Log(last, "deleted", history.entries(last), warnings=warnings)
    doc = reader.locate(reference)[0]
    chain, entries = reader.lineage.chain(doc), history.entries(reader.memory(doc))
    memories = {each: reader.memory(each) for each in chain} if len(chain) > 1 else {}
    links = tuple(ChainLink(it, reader.lineage.is_superseded(each), history.first(it)) for each, it in memories.items())
    if store := reader.rows[doc].store:
        warnings += (f"it belongs to the store {store}, whose commits are not read here.",)
    if history.lacks_files:
        warnings += (f"some versions were not compared: this clone has not fetched all files. {repo.fetch_advice()}",)
    return Log(reader.memory(doc), reader.review_state(doc), entries, links, warnings)


def logs(reader: Reader) -> dict[str, tuple[LogEntry, ...]]:
    repo = reader.workspace.repo
    if repo is None:
        return {}
    if repo.is_shallow():
        reader.notices.append(_SHALLOW)
    return MemoryHistory(reader.workspace).entries_of_all([reader.memory(doc) for doc in reader.rows])


def _last_in(past: Reader, reference: str) -> Memory | None:
    docs = past.references.candidates(reference)
    if len({past.rows[doc].id for doc in docs}) != 1:
        return None
    oldest_first = list(past.snapshot.origins)
    return past.memory(max(docs, key=lambda doc: oldest_first.index(past.rows[doc].key)))
