"""Which memories may be offered unasked, and in what order. Nobody asked, so only those that still hold."""

from collections.abc import Callable, Iterable

from mdmem.index.document import Row
from mdmem.index.snapshot import Snapshot
from mdmem.model.query import SESSION_TYPES
from mdmem.ties.paths import is_glob

_WITHDRAWN = ("archived", "rejected", "deprecated")
_GUIDANCE = ("decision", "anti_pattern", "bugfix", "pattern", "discovery")


def stands(snapshot: Snapshot, doc: int) -> bool:
    row = snapshot.rows[doc]
    return not (
        row.type in SESSION_TYPES
        or row.status in _WITHDRAWN
        or row.confidence == "contradicted"
        or snapshot.lineage.is_superseded(doc)
    )


def standing(snapshot: Snapshot, docs: Iterable[int]) -> list[int]:
    """Those of `docs` that hold, in order. A correction takes the place of what it replaces."""
    lineage = snapshot.lineage
    current = (new for doc in docs for new in (lineage.current(doc) if doc in lineage.successors else []) or [doc])
    return [doc for doc in dict.fromkeys(current) if stands(snapshot, doc)]


def standing_for_files(snapshot: Snapshot, is_tied: Callable[[Row], bool]) -> list[int]:
    """Decisions and pitfalls come first, and a tie to one file before a tie to a folder or a glob."""
    rows = snapshot.rows
    tied = [doc for doc, row in rows.items() if row.files and row.type not in SESSION_TYPES and is_tied(row)]

    def order(doc: int) -> tuple[bool, bool]:
        is_broad = all(is_glob(path) or "." not in path.rpartition("/")[2][1:] for path in rows[doc].files)
        return rows[doc].type not in _GUIDANCE, is_broad

    return standing(snapshot, sorted(tied, key=order))
