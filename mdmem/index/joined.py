"""Several stores' indexes read as one, so that their memories compete on the same statistics.

Each store keeps its own index, with its own paths. Only the table of rows is made for the whole, and kept until one of
the stores changes. The repository's documents come first and keep their numbers.
"""

import contextlib
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from mdmem.files.naming import split_anchor
from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.index.catalog import INDEX_VERSION
from mdmem.index.document import Document, Row
from mdmem.index.lineage import Lineage
from mdmem.index.rows import Rows, Table
from mdmem.index.snapshot import Snapshot
from mdmem.model.globs import has_glob_syntax
from mdmem.model.query import SESSION_TYPES
from mdmem.model.stores import PERSONAL, PULLS

_TABLES_KEPT = 8


class OutsideStore(NamedTuple):
    name: str
    folder: str
    """Where its files are, from the top of the repository or as an absolute path."""
    snapshot: Snapshot


class JoinedSnapshot(Snapshot):
    """Closing it closes the outside stores, and leaves `own` open. `table_file` is where the joined rows are kept."""

    def __init__(self, own: Snapshot, stores: Sequence[OutsideStore], project: str, table_file: Path) -> None:
        vars(self).update(vars(own))
        self._stores, self._documents, self.unsaved = stores, {}, {}
        snapshots = [own, *(store.snapshot for store in stores)]
        self._segments = [segment for each in snapshots for segment in each._segments]
        self._starts = list(accumulate((s.size for each in snapshots for s in each.catalog.segments), initial=0))
        self._firsts = list(accumulate(each._starts[-1] for each in snapshots))[:-1]
        self.rows = self._kept_rows(project, table_file)
        self._gone = set(range(self._starts[-1])) - self.rows.keys() if self._starts[-1] > len(self.rows) else set()

    def close(self) -> None:
        for store in () if self._is_view else self._stores:
            store.snapshot.close()

    def _stored_document(self, doc: int) -> Document:
        document = super()._stored_document(doc)
        if doc < self._firsts[0]:
            return document
        store, memory = self._stores[bisect_right(self._firsts, doc) - 1], document.memory
        qualified = f"{store.name}:{memory.id}"
        memory = replace(
            memory,
            id=qualified if f"\n{qualified.lower()}\n" in self.rows.table.ids else memory.id,
            path=f"{store.folder}/{memory.path}",
            private=store.name == PERSONAL,
            store=store.name,
        )
        return document._replace(memory=memory)

    def _kept_rows(self, project: str, file: Path) -> Rows:
        parts = [(store.name, store.folder, store.snapshot.rows.derived(_checksum)) for store in self._stores]
        state = ascii((INDEX_VERSION, project, self._firsts, self.catalog.rows.derived(_checksum), parts))
        slot = _slot(file)
        if (rows := slot.get(state)) is None:
            if (kept := read_sealed(file)) and kept[0] == state:
                rows = Rows(Table(*kept[1]))
            else:
                rows = _join(self.catalog.rows, self._stores, self._firsts, project)
                with contextlib.suppress(OSError):
                    write_sealed(file, (state, tuple(rows.table)))
            slot.clear()
            slot[state] = rows
        return rows


def _join(own: Rows, stores: Sequence[OutsideStore], firsts: Sequence[int], project: str) -> Rows:
    rows, taken = dict(own.items()), {row.id.lower() for row in own.values()}
    for store, first in zip(stores, firsts, strict=True):
        added = {first + doc: row for doc, row in _outside_rows(store, taken, project)}
        taken |= {row.id.lower() for row in added.values()}
        rows |= added
    return Rows.of(rows)


def _outside_rows(store: OutsideStore, taken: set[str], project: str) -> Iterator[tuple[int, Row]]:
    """An id that an earlier store has gets the store's name before it, so that each id names one memory."""
    rows, is_personal = store.snapshot.rows, store.name == PERSONAL
    ids = {doc: f"{store.name}:{row.id}" if row.id.lower() in taken else row.id for doc, row in rows.items()}
    replaced = _replaced(rows.derived(Lineage), ids, taken if is_personal else set())
    for doc, row in rows.items():
        if row.type in SESSION_TYPES:
            continue
        # A linked memory's ties are about its own code. A personal one's globs hold anywhere, its paths in one project.
        files = (path for path in row.files if is_personal and (row.project == project or has_glob_syntax(path)))
        path = f"{store.folder}/{row.path}"
        yield (
            doc,
            row._replace(
                key=path,
                path=path,
                id=ids[doc],
                store=store.name,
                private=is_personal,
                project=row.project or ("" if store.name == PULLS else store.name),
                files=tuple(files),
                supersedes=tuple(replaced.get(doc, ())),
                superseded_by=(),
                subject=0,
                imports=(),
            ),
        )


def _replaced(lineage: Lineage, ids: dict[int, str], reachable: set[str]) -> dict[int, list[str]]:
    """What each document supersedes, by id. It is settled within the store, so a linked one cannot retire ours."""
    found = {new: [ids[old] for old in olds] for new, olds in lineage.earlier_links.items()}
    for old, links in lineage.section_links.items():
        for link in links:
            found.setdefault(link.by, []).append(f"{ids[old]}#{link.anchor}")
    for doc, reference in lineage.dangling:
        if split_anchor(reference)[0].lower() in reachable:
            found.setdefault(doc, []).append(reference)
    return found


def _checksum(rows: Rows) -> tuple[int, int]:
    return zlib.crc32(rows.table.packed), hash(tuple(rows))


@lru_cache(_TABLES_KEPT)
def _slot(file: Path) -> dict[str, Rows]:
    return {}
