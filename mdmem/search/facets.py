"""A search, with counts of all its matches by each thing that could narrow it."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from mdmem.alerts.engine import alerts_of
from mdmem.index.rows import Rows
from mdmem.model import dates
from mdmem.model.query import Query
from mdmem.model.results import Results
from mdmem.model.stores import LOCAL
from mdmem.model.validity import IN_FORCE, lapse_of, statuses_of
from mdmem.reader.reader import Reader
from mdmem.search.find import matches
from mdmem.search.scope import Scope

_PERIODS = ("7 days", "30 days", "365 days")
_MOST_CHECKED = 1000
"""In a larger store, a search does not wait for every memory's alerts just to count them."""


@dataclass
class Facets:
    """Each key is a value for the filter of its name. As with the filters, a tag or a folder covers those under it."""

    type: Counter[str] = field(default_factory=Counter)
    tag: Counter[str] = field(default_factory=Counter)
    path: Counter[str] = field(default_factory=Counter)
    status: Counter[str] = field(default_factory=Counter)
    kind: Counter[str] = field(default_factory=Counter)
    store: Counter[str] = field(default_factory=Counter)
    when: Counter[str] = field(default_factory=Counter)
    stale: int | None = 0
    """None in a large store whose alerts have not been looked for since its last change."""
    days: Counter[str] = field(default_factory=Counter)
    """By the day on which they were written, in its ISO form."""


@dataclass(frozen=True)
class Browsed:
    results: Results
    facets: Facets
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return self.results.to_dict() | {"facets": dict(vars(self.facets)), "warnings": list(self.warnings)}


def browse(reader: Reader, query: Query) -> Browsed:
    found, facets = matches(reader, query, with_pulls=True), Facets()
    for scope, hits in found.docs:
        _count(scope, hits, facets)
    return Browsed(found.results, facets, tuple(dict.fromkeys((*found.results.warnings, *reader.notices))))


def _count(scope: Scope, hits: list[int], facets: Facets) -> None:
    """A long note counts once for each of its sections that matched, as it does in the list."""
    reader, docs = scope.reader, list(map(scope.rows.note_of, hits)) if scope.rows.table.pieces else hits
    rows = list(map(reader.rows.__getitem__, docs))
    facets.type.update([row.type for row in rows])
    facets.store.update([row.store or LOCAL for row in rows])
    facets.days.update([row.created_text[:10] for row in rows])
    tags = reader.rows.derived(_covering_tags)
    facets.tag.update(chain.from_iterable(map(tags.__getitem__, docs)))
    for folder, count in Counter(
        [row.path.rpartition("/")[0] for row in rows if not (row.private or row.store)]
    ).items():
        facets.path.update(dict.fromkeys(with_parents(folder) if folder else (), count))
    times = sorted([row.created for row in rows])
    for period in _PERIODS:
        _, start, end = dates.period(period)
        facets.when[period] += bisect_left(times, end) - bisect_left(times, start)
    records = sum(map(reader.records.among(docs).__contains__, docs))
    facets.kind += Counter(guidance=len(docs) - records, record=records)
    facets.status.update(_statuses(reader, docs))
    if not (reader.holds_commits or reader.holds_pulls) and any(row.type != "session" for row in rows):
        stale = _count_stale(scope, hits)
        facets.stale = None if stale is None or facets.stale is None else facets.stale + stale


def _count_stale(scope: Scope, hits: list[int]) -> int | None:
    reader, note_of = scope.reader, scope.rows.note_of
    is_small = len(reader.rows) - len(reader.rows.table.sessions) <= _MOST_CHECKED
    by_note = alerts_of(reader).all if is_small else alerts_of(reader).all_if_known
    if by_note is None:
        return None
    alerts = (
        by_note[hit] if hit == note_of(hit) else alerts_of(reader).of(note_of(hit), scope.section(hit))
        for hit in hits
        if note_of(hit) in by_note
    )
    return sum(any(alert.makes_stale for alert in each) for each in alerts)


def _statuses(reader: Reader, docs: list[int]) -> Counter[str]:
    rows, lineage = reader.rows, reader.lineage
    # Most memories have no status and no successor, and need no closer look.
    marked = [doc for doc in docs if rows[doc].status or doc in lineage.successors or lapse_of(rows[doc])]
    counts = Counter(each for doc in marked for each in statuses_of(rows[doc], superseded=lineage.is_superseded(doc)))
    counts.update(dict.fromkeys(("current", IN_FORCE), len(docs) - len(marked)))
    del counts[""]
    return +counts


def _covering_tags(rows: Rows) -> dict[int, list[str]]:
    """By document: each value of the tag filter that finds it."""
    return {
        doc: sorted({each for tag in row.tags for each in with_parents(tag.casefold())}) for doc, row in rows.items()
    }


def with_parents(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[: end + 1]) for end in range(len(names))]
