"""The index's table of contents: its segments, a row for each document, and the signatures of the files."""

import time
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.index.analysis import ANALYSIS_VERSION
from mdmem.index.document import Row
from mdmem.index.segment import DamagedIndexError, Segment
from mdmem.model.results import ProblemKind
from mdmem.model.version import __version__

CATALOG_NAME = "catalog"
_LAYOUT = 16
"""Raise this with any change to parsing, analysis or weights: indexes built before it are then rebuilt."""
_VERSION = f"{__version__}/{_LAYOUT}/{ANALYSIS_VERSION}"

Signature = int | str


class Signatures(NamedTuple):
    """The files' signatures in the order of the listing, which nearly always comes back the same."""

    keys: str
    values: list[Signature]

    @classmethod
    def of(cls, listing: Mapping[str, Signature]) -> "Signatures":
        return cls("\0".join(listing), list(listing.values()))

    def by_key(self) -> dict[str, Signature]:
        return dict(zip(self.keys.split("\0"), self.values, strict=False))

    def are(self, listing: Mapping[str, Signature]) -> bool:
        return self == Signatures.of(listing) or self.by_key() == listing


class Catalog(NamedTuple):
    segments: list[Segment]
    rows: dict[int, Row]
    """The live documents, in the order of `newest_first`."""
    signatures: Signatures
    problems: dict[str, list[tuple[str, int, str, ProblemKind]]]
    commit: str | None

    @classmethod
    def empty(cls) -> "Catalog":
        return cls([], {}, Signatures.of({}), {}, None)

    def save(self, folder: Path) -> None:
        rows = list(self.rows), list(map(_packed, zip(*self.rows.values(), strict=True)))
        segments = list(map(tuple, self.segments))
        content = (_VERSION, _zone(), segments, rows, tuple(self.signatures), self.problems, self.commit)
        write_sealed(folder / CATALOG_NAME, content, durable=True)

    @classmethod
    def load(cls, folder: Path) -> "Catalog":
        content = read_sealed(folder / CATALOG_NAME)
        if not isinstance(content, tuple) or content[0] != _VERSION:
            raise DamagedIndexError
        _, zone, segments, (docs, columns), signatures, problems, commit = content
        make_row: Any = partial(tuple.__new__, Row)  # twice as quick as `Row._make`
        rows = dict(zip(docs, map(make_row, zip(*map(_unpacked, columns), strict=False)), strict=False))
        if zone != _zone():
            rows = newest_first({doc: row.dated_at(row.created_text) for doc, row in rows.items()})
        return cls(list(map(Segment._make, segments)), rows, Signatures(*signatures), problems, commit)


def newest_first(rows: Mapping[int, Row]) -> dict[int, Row]:
    """This order breaks ties in every ranking. Kept in the catalog, it spares each search the sorting."""
    return dict(sorted(rows.items(), key=lambda item: (-item[1].created, item[1].path, item[0])))


def _packed(column: tuple[Any, ...]) -> Any:
    """Every search loads every row. That is quickest by columns, with equal values made once."""
    if column.count(column[0]) == len(column):
        return [column[0]]
    shared: dict[Any, Any] = {}
    return tuple(map(shared.setdefault, column, column))


def _unpacked(column: Any) -> Iterable[Any]:
    return repeat(column[0]) if isinstance(column, list) else column


def _zone() -> tuple[Any, ...]:
    """A date without a zone is local, so its epoch time moves with the machine."""
    return (time.tzname, time.timezone, time.altzone)
