"""One update of an index: changed files go into a new segment, and one rename of the catalog commits it."""

import os
import shutil
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from mdmem.files.atomic import TEMPORARY_SUFFIX
from mdmem.index.catalog import Catalog, Signature, Signatures
from mdmem.index.document import Document, Row, make_documents, make_row
from mdmem.index.rows import Rows
from mdmem.index.segment import Segment
from mdmem.index.segment_writer import SegmentWriter
from mdmem.index.snapshot import Snapshot
from mdmem.index.source import Source, SourceFile
from mdmem.model.dates import UNDATED
from mdmem.model.memory import Memory
from mdmem.model.records import points_of
from mdmem.model.results import IndexReport
from mdmem.workspace import Progress

_GROWTH = 2
"""A segment is rewritten with the newer ones unless it is this many times their size, which keeps segments few."""
_QUICK_REWRITE = 100
_MOST_SEGMENTS = 12


class Update:
    """One update, which must run under the index's lock. `suspects` are the files that may have changed."""

    def __init__(self, folder: Path, old: Snapshot, source: Source, listing: Mapping[str, Signature]) -> None:
        self._folder, self._old, self._source, self._listing = folder, old, source, listing
        self._hints = source.hints(old.catalog)
        known, touched = old.catalog.signatures.by_key(), self._hints.touched
        self._signatures = {
            key: signature for key, signature in listing.items() if known.get(key) == signature and key not in touched
        }
        self.suspects = sorted(listing.keys() - self._signatures.keys())
        self._problems = dict(old.catalog.problems)
        self._replaced: set[str] = set()
        self._new_rows: list[Row | None] = []
        """By document. A piece of a long note has none."""
        self._writer: SegmentWriter | None = None

    def run(self, progress: Progress | None) -> tuple[Catalog, IndexReport]:
        try:
            catalog, report = self._build(progress or (lambda *_: None))
            catalog.save(self._folder)
        except BaseException:
            # Not if the catalog may have been saved: then the new segment is in use.
            if self._writer and self._writer.is_open:
                self._writer.abandon()
            raise
        self._remove_unused(catalog)
        return catalog, report

    def _build(self, progress: Progress) -> tuple[Catalog, IndexReport]:
        blobs = {row.key: row.blob for row in self._old.rows.values()}
        for done, file in enumerate(self._source.read(self.suspects)):
            progress("Indexing", done, len(self.suspects))
            self._signatures[file.key] = file.signature
            if blobs.get(file.key) != file.blob:
                self._add(file)
        signatures, replaced = self._signatures, self._replaced
        kept = {doc: row for doc, row in self._old.rows.items() if row.key in signatures and row.key not in replaced}
        report = self._report([row for doc, row in self._old.rows.items() if doc not in kept], len(kept))
        segments, rows = self._carry_over(kept)
        if self._writer:
            segments.append(self._writer.finish())
        progress("Indexing", len(self.suspects), len(self.suspects))
        rows += self._new_rows
        self._date(rows)
        self._add_upkeep(rows)
        live = {doc: row for doc, row in enumerate(rows) if row}
        signatures = {key: signatures[key] for key in self._listing if key in signatures}
        problems = {key: found for key, found in self._problems.items() if found and key in signatures}
        commit, edition = self._source.commit, os.urandom(8).hex()
        return Catalog(segments, Rows.of(live), Signatures.of(signatures), problems, commit, edition), report

    def _add(self, file: SourceFile) -> None:
        entries, problems = file.content()
        self._replaced.add(file.key)
        self._problems[file.key] = [(each.path, each.line, each.message, each.kind) for each in problems]
        for entry in entries:
            documents = self._write(entry.memory, entry.titled)
            row = make_row(file.key, file.blob, entry, documents, dated=entry.memory.created != UNDATED)
            self._new_rows += [row, *[None] * len(row.sections)]

    def _write(self, memory: Memory, titled: bool) -> list[Document]:
        self._writer = self._writer or SegmentWriter(self._folder)
        documents = []
        for document, weights in make_documents(memory, titled):
            self._writer.add(document, weights)
            documents.append(document)
        return documents

    def _carry_over(self, kept: dict[int, Row]) -> tuple[list[Segment], list[Row | None]]:
        """The old segments that stay, with their rows. Small or mostly dead ones move into the new segment."""
        old = self._old.catalog.segments
        starts = list(accumulate((segment.size for segment in old), initial=0))
        segments: list[Segment] = []
        rows: list[Row | None] = []
        for position in reversed(range(len(old))):
            docs = range(starts[position], starts[position + 1])
            live = [doc for doc in docs if doc in kept]
            size = sum(1 + len(kept[doc].sections) for doc in live)
            is_small = size <= _GROWTH * len(self._new_rows)
            is_affordable = size <= max(_QUICK_REWRITE, len(self._replaced)) or len(old) > _MOST_SEGMENTS
            if size < len(docs) / 2 or (is_small and is_affordable):
                for doc in live:
                    document = self._old.document(doc)
                    self._write(document.memory, document.titled)
                    self._new_rows += [kept[doc], *[None] * len(kept[doc].sections)]
            else:
                segments.insert(0, old[position])
                rows[:0] = map(kept.get, docs)
        return segments, rows

    def _date(self, rows: list[Row | None]) -> None:
        suspects, everything = set(self.suspects), self._hints.redate_all
        undated = {doc: row for doc, row in enumerate(rows) if row and not row.dated}
        due = {doc: row for doc, row in undated.items() if everything or row.key in suspects}
        for (doc, row), text in zip(due.items(), self._source.dates(list(due.values())) if due else (), strict=True):
            rows[doc] = row.dated_at(text)

    def _add_upkeep(self, rows: list[Row | None]) -> None:
        """History is read only for the notes that may be records, and only when they have changed."""
        suspects, everything = set(self.suspects), self._hints.redate_all
        changed = {
            doc: row for doc, row in enumerate(rows) if row and row.signs and (everything or row.key in suspects)
        }
        due = {doc: row for doc, row in changed.items() if points_of(row.signs) > 0}
        known = self._source.upkeep(list(due.values())) if due else {}
        for doc, row in due.items():
            rows[doc] = row._replace(upkeep=known.get(row.path))

    def _report(self, gone: list[Row], unchanged: int) -> IndexReport:
        before, after = {row.key: row for row in gone}, {row.key: row for row in self._new_rows if row}
        deleted = before.keys() - after.keys()
        added = after.keys() - before.keys()
        by_blob_or_id = defaultdict(list)
        for key in deleted:
            by_blob_or_id[before[key].blob].append(key)
            by_blob_or_id[before[key].id].append(key)
        renamed = 0
        for key in sorted(added):
            origins = (self._hints.renames.get(key, ""), *by_blob_or_id[after[key].id], *by_blob_or_id[after[key].blob])
            if origin := next((each for each in origins if each in deleted), None):
                deleted.remove(origin)
                renamed += 1
        return IndexReport(
            added=len(added) - renamed,
            modified=len(before.keys() & after.keys()),
            deleted=len(deleted),
            renamed=renamed,
            unchanged=unchanged,
            from_commit=self._old.catalog.commit,
            to_commit=self._source.commit,
        )

    def _remove_unused(self, catalog: Catalog) -> None:
        """Also what a killed update left. On Windows, a segment that is being read stays until next time."""
        used = {segment.name for segment in catalog.segments}
        for path in self._folder.iterdir():
            if path.name.startswith("segment-") and path.name not in used:
                shutil.rmtree(path, ignore_errors=True)
            elif path.name.endswith(TEMPORARY_SUFFIX):
                path.unlink(missing_ok=True)
