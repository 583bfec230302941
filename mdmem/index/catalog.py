"""The index's table of contents: its segments, a row for each document, and the signatures of the files."""

import marshal
import os
import time
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mdmem.files.bundles import read_bundle, write_bundle
from mdmem.files.signatures import signature_of
from mdmem.index.analysis import ANALYSIS_VERSION
from mdmem.index.rows import Rows, Table
from mdmem.index.segment import DamagedIndexError, Segment
from mdmem.model.results import ProblemKind
from mdmem.model.version import __version__

CATALOG_NAME = "catalog"
_LAYOUT = 64
"""Raise this with any change to parsing, analysis or weights: indexes built before it are then rebuilt."""
INDEX_VERSION = f"{__version__}/{_LAYOUT}/{ANALYSIS_VERSION}"
_CATALOGS_KEPT = 8

Signature = int | str


class Signatures(NamedTuple):
    """The files' signatures in the order of the listing, which nearly always comes back the same."""

    packed: bytes | memoryview
    """A search of an unchanged store never unpacks them."""

    @classmethod
    def of(cls, listing: Mapping[str, Signature]) -> "Signatures":
        return cls(marshal.dumps(_columns(listing)))

    def by_key(self) -> dict[str, Signature]:
        keys, values = marshal.loads(self.packed)
        return dict(zip(keys.split("\0"), values, strict=False))

    def are(self, listing: Mapping[str, Signature]) -> bool:
        return bool(marshal.loads(self.packed) == _columns(listing)) or self.by_key() == listing


def _columns(listing: Mapping[str, Signature]) -> tuple[str, list[Signature]]:
    return "\0".join(listing), list(listing.values())


class Catalog(NamedTuple):
    segments: list[Segment]
    rows: Rows
    signatures: Signatures
    problems: dict[str, list[tuple[str, int, str, ProblemKind]]]
    commit: str | None
    edition: str = ""
    """Random, and new with each update."""

    @classmethod
    def empty(cls) -> "Catalog":
        return cls([], Rows.of({}), Signatures.of({}), {}, None)

    def save(self, folder: Path) -> None:
        segments, table = [tuple(segment) for segment in self.segments], self.rows.table
        head = (INDEX_VERSION, _zone(), segments, tuple(table._replace(packed=b"")), self.problems, self.commit)
        write_bundle(
            folder / CATALOG_NAME, [marshal.dumps((*head, self.edition)), table.packed, self.signatures.packed]
        )

    @classmethod
    def load(cls, folder: Path) -> "Catalog":
        if (parts := read_bundle(folder / CATALOG_NAME, 3)) is None:
            raise DamagedIndexError
        head, packed_rows, signatures = parts
        if (content := marshal.loads(head))[0] != INDEX_VERSION:
            raise DamagedIndexError
        _, zone, segments, table, problems, commit, edition = content
        rows = Rows(Table(*table)._replace(packed=packed_rows))
        if zone != _zone():
            rows = Rows.of({doc: row.dated_at(row.created_text) for doc, row in rows.items()})
        return cls(list(map(Segment._make, segments)), rows, Signatures(signatures), problems, commit, edition)


def kept_catalog(folder: Path) -> Catalog:
    """The last few catalogs stay in memory, with all that was derived from their rows. No file stays open."""
    try:
        state = signature_of(os.stat(folder / CATALOG_NAME)), _zone()
    except OSError as error:
        raise DamagedIndexError from error
    slot = _slot(folder)
    if (catalog := slot.get(state)) is None:
        slot.clear()
        catalog = slot[state] = Catalog.load(folder)
    return catalog


@lru_cache(_CATALOGS_KEPT)
def _slot(folder: Path) -> dict[object, Catalog]:
    return {}


def _zone() -> tuple[Any, ...]:
    """A date without a zone is local, so its epoch time moves with the machine."""
    return (time.tzname, time.timezone, time.altzone)
