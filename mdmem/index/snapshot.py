"""One consistent state of an index, open for reading. Documents are numbered through all its segments."""

import copy
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from typing import Self

from mdmem.index.catalog import Catalog
from mdmem.index.document import Document, Row
from mdmem.index.lineage import Lineage
from mdmem.index.rows import by_section, docs_by_path
from mdmem.index.segment import OpenSegment
from mdmem.model.dates import local
from mdmem.model.memory import Memory
from mdmem.model.results import IndexReport, Problem
from mdmem.model.validity import is_current

_CACHED_DOCUMENTS = 5000


class Snapshot:
    """`rows` has the live documents, newest first. `refresh` fills in `problems` and `report`."""

    def __init__(self, folder: Path, catalog: Catalog) -> None:
        self.catalog, self.rows = catalog, catalog.rows
        self.problems: list[Problem] = []
        self.report = IndexReport()
        self.origins: dict[str, tuple[str, str]] = {}
        """For an index of git's past: the commit that each row's key comes from, and what to call it."""
        self.moved_paths: Callable[[], Mapping[str, str]] = dict
        """Gives the present path for each former one."""
        self._starts = list(accumulate((segment.size for segment in catalog.segments), initial=0))
        self._gone = set(range(self._starts[-1])) - self.rows.keys() if self._starts[-1] > len(self.rows) else set()
        self._documents: dict[int, Document] = {}
        self.unsaved: dict[int, Document] = {}
        self._segments: list[OpenSegment] = []
        self._is_view = False
        try:
            self._segments.extend(OpenSegment(folder, segment) for segment in catalog.segments)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._segments and not self._is_view:
            self._segments.pop().close()

    def hide(self, docs: set[int]) -> None:
        """Leave these documents out, as if they were deleted."""
        self.rows, self._gone = self.rows.without(docs), self._gone | docs

    def without(self, docs: set[int]) -> "Snapshot":
        """A view that leaves these documents out. It reads this one's open files."""
        view = copy.copy(self)
        view._is_view = True
        view.hide(docs)
        return view

    def by_section(self) -> "Snapshot":
        """A view with each long note's pieces in its place. Only the notes themselves have a `lineage`."""
        if not self.rows.table.pieces:
            return self
        view = copy.copy(self)
        view._is_view, view.rows = True, self.rows.derived(by_section)
        view._gone = set(range(self._starts[-1])) - view.rows.keys()
        return view

    def put_unsaved(self, entries: Sequence[tuple[Row, Document]]) -> None:
        """Read these in place of the documents at their paths. A search still finds them by their saved words."""
        rows, saved = {}, self.rows.derived(docs_by_path)
        for offset, (row, document) in enumerate(entries):
            doc = saved.get(row.path, self._starts[-1] + offset)
            rows[doc] = row if row.dated or doc not in self.rows else row.dated_at(self.rows[doc].created_text)
            if doc in self.rows:
                rows[doc] = rows[doc]._replace(sections=self.rows[doc].sections, upkeep=self.rows[doc].upkeep)
            self.unsaved[doc] = document
        self.rows = self.rows.replacing(rows)

    def is_current(self, doc: int) -> bool:
        return is_current(self.rows[doc], superseded=self.lineage.is_superseded(doc))

    @property
    def lineage(self) -> Lineage:
        """Git is asked for moved files only if a reference names no memory."""
        plain = self.rows.derived(Lineage)
        return plain.with_moves(self.moved_paths) if plain.dangling else plain

    def postings(self, term: str) -> dict[int, int]:
        """The weight of `term` in each live document that has it."""
        found: dict[int, int] = {}
        for start, segment in zip(self._starts, self._segments, strict=False):
            found |= segment.postings(term, start)
        for doc in found.keys() & self._gone:
            del found[doc]
        return found

    def terms_starting(self, prefix: str) -> list[str]:
        """Sorted. Some may be left only in documents that are gone."""
        return sorted({term for segment in self._segments for term in segment.terms_starting(prefix)})

    def document(self, doc: int) -> Document:
        if doc in self.unsaved:
            return self.unsaved[doc]
        if doc not in self._documents:
            if len(self._documents) >= _CACHED_DOCUMENTS:
                self._documents.clear()
            self._documents[doc] = self._stored_document(doc)
        return self._documents[doc]

    def _stored_document(self, doc: int) -> Document:
        position = bisect_right(self._starts, doc) - 1
        return self._segments[position].document(doc - self._starts[position])

    def memory(self, doc: int) -> Memory:
        created = local(datetime.fromisoformat(self.rows[doc].created_text))
        return replace(self.document(doc).memory, created=created)
