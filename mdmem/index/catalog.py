"""The index's table of contents: its segments, a row for each document, and the stamps of the files."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.index.analysis import ANALYSIS_VERSION
from mdmem.index.document import Row
from mdmem.index.segment import DamagedIndexError, Segment
from mdmem.version import __version__

CATALOG_NAME = "catalog"
_LAYOUT = 2
"""Raise this with any change to parsing, analysis or weights: indexes built before it are then rebuilt."""
_VERSION = f"{__version__}/{_LAYOUT}/{ANALYSIS_VERSION}"

Stamp = int | str


@dataclass
class Catalog:
    segments: list[Segment] = field(default_factory=list)
    rows: list[Row | None] = field(default_factory=list)
    """One for each document of each segment, in order; None once the document is gone."""
    stamps: dict[str, Stamp] = field(default_factory=dict)
    problems: dict[str, list[tuple[str, int, str]]] = field(default_factory=dict)
    commit: str | None = None

    def save(self, folder: Path) -> None:
        segments, rows = list(map(tuple, self.segments)), [row and tuple(row) for row in self.rows]
        content = (_VERSION, _zone(), segments, rows, self.stamps, self.problems, self.commit)
        write_sealed(folder / CATALOG_NAME, content, durable=True)

    @classmethod
    def load(cls, folder: Path) -> "Catalog":
        content = read_sealed(folder / CATALOG_NAME)
        if not isinstance(content, tuple) or content[0] != _VERSION:
            raise DamagedIndexError
        _, zone, segments, plain_rows, stamps, problems, commit = content
        new: Any = tuple.__new__  # twice as quick as `Row._make`, and every search pays for every row
        rows: list[Row | None] = [row and new(Row, row) for row in plain_rows]
        if zone != _zone():
            rows = [row and row.dated_at(row.created_text) for row in rows]
        return cls(list(map(Segment._make, segments)), rows, stamps, problems, commit)


def _zone() -> tuple[Any, ...]:
    """A date without a zone is local, so its epoch time moves with the machine."""
    return (time.tzname, time.timezone, time.altzone)
