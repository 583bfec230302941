"""A query, bound to one index: which documents compete, which match, and which pass the filters."""

from collections.abc import Iterable
from functools import cached_property
from itertools import filterfalse

from mdmem.alerts.engine import alerts_of
from mdmem.index.bm25 import Corpus
from mdmem.index.rows import without_sessions
from mdmem.index.snapshot import Snapshot
from mdmem.model.dates import ALL_TIME, Window
from mdmem.model.memory import canonical_type
from mdmem.model.query import Query
from mdmem.model.sections import NoteSection
from mdmem.reader.filters import NOT_ARCHIVED, RowFilter, Test, field_filter, row_filters
from mdmem.reader.reader import Reader
from mdmem.search.matching import Matcher
from mdmem.search.syntax import Filter, Node, leaves
from mdmem.workspace import Workspace


def types_asked(query: Query, node: Node) -> set[str]:
    in_text = (leaf.value for leaf in leaves(node) if isinstance(leaf, Filter) and leaf.field == "type")
    return set(map(canonical_type, (*query.type, *in_text)))


class Scope:
    """Sessions compete only when asked for, so that however many there are, curated memories rank the same.

    With `by_section`, the documents are the short notes and the pieces of the long ones.
    """

    def __init__(self, reader: Reader, query: Query, node: Node, *, with_sessions: bool, by_section: bool) -> None:
        self.workspace: Workspace = reader.workspace
        self.snapshot: Snapshot = reader.snapshot.by_section() if by_section else reader.snapshot
        self._with_sessions = with_sessions
        self.reader, self.query, self.node = reader, query, node
        rows = self.snapshot.rows
        self.rows = rows if with_sessions else rows.derived(without_sessions)

    @cached_property
    def filters(self) -> list[RowFilter]:
        return list(row_filters(self.query, self.reader))

    @cached_property
    def whole_notes(self) -> "Scope | None":
        """The same query over whole notes, if any is cut into pieces here."""
        return None if self.snapshot is self.reader.snapshot else self.regrouped(by_section=False)

    def regrouped(self, *, by_section: bool) -> "Scope":
        return Scope(self.reader, self.query, self.node, with_sessions=self._with_sessions, by_section=by_section)

    def section(self, doc: int) -> NoteSection | None:
        """The lines of a piece in its note."""
        note = self.rows.note_of(doc)
        pieces = self.snapshot.document(note).memory.pieces if note != doc else ()
        # An editor's unsaved text may have fewer.
        return next(iter(pieces[doc - note - 1 :]), None)

    @cached_property
    def matcher(self) -> Matcher:
        def field_test(clause: Filter) -> Test:
            return field_filter(clause.field, (clause.value,), self.reader).test

        return Matcher(Corpus(self.snapshot, self.rows), self.node, field_test)

    def passing(self, docs: Iterable[int], window: Window = ALL_TIME, *, with_archived: bool = False) -> list[int]:
        rows = self.snapshot.rows
        found = list(docs) if window == ALL_TIME else [doc for doc in docs if rows[doc].created in window]
        for each in self.filters:
            if each is not NOT_ARCHIVED:
                found = [doc for doc in found if each.test(rows[doc])]
            elif rows.table.archived and not with_archived:
                found = list(filterfalse(rows.table.archived.__contains__, found))
        return self._stale(found) if self.query.stale else found

    def only_mentioning(self, docs: list[int]) -> set[int]:
        """Those that mention a file which was asked for, and are not tied to it."""
        tests = [each.is_weak for each in self.filters if each.is_weak]
        return {doc for test in tests for doc in docs if test(self.snapshot.rows[doc])}

    def _stale(self, docs: list[int]) -> list[int]:
        reader, note_of = self.reader, self.rows.note_of
        # A memory of the past stays stale for good, and would clog the list of what needs a look.
        docs = docs if self.query.all else [doc for doc in docs if reader.snapshot.is_current(note_of(doc))]
        if not (self.query.all or reader.holds_commits) and 2 * len(docs) > len(self.rows):
            # The whole store's alerts cost little more, and are kept for the next search.
            docs = [doc for doc in docs if note_of(doc) in alerts_of(reader).all]
        alerts_of(reader).load(dict.fromkeys(map(note_of, docs)))
        alerts = {doc: alerts_of(reader).of(note_of(doc), self.section(doc)) for doc in docs}
        return [doc for doc in docs if any(alert.makes_stale for alert in alerts[doc])]
