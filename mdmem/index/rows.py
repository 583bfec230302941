"""An index's rows. A search reads a few dozen of many thousands, so each is unpacked only when it is asked for."""

import copy
import marshal
import struct
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from itertools import accumulate, filterfalse
from posixpath import dirname
from typing import Any, NamedTuple, TypeVar

from mdmem.files.naming import SKILL_FILE
from mdmem.index.document import Row
from mdmem.index.languages import ENGLISH, is_written_in
from mdmem.model.query import SESSION_TYPES
from mdmem.model.records import ENOUGH_POINTS, Sign, points_of

ONLY_DATED, MORE_SIGNS = 1, 2
_Result = TypeVar("_Result")
_FEWEST_RECORDS = 3
_EXTENT = struct.Struct("<2Q")


class Table(NamedTuple):
    """The packed rows, and what every search would otherwise read them all for. Made of built-in types."""

    order: list[int]
    """The live documents, newest first. This order breaks ties in every ranking."""
    packed: bytes | memoryview
    starts: bytes
    """By document: where its row starts in `packed`, in eight bytes."""
    lengths: list[int]
    """By document."""
    ids: str
    """By document, in lower case, each between two line feeds."""
    sessions: set[int]
    archived: set[int]
    contradicted: set[int]
    linking: list[int]
    """Those that supersede another, or say that they are superseded."""
    same_wording: dict[int, list[int]]
    same_subject: dict[int, list[int]]
    """As with wordings, only those that several documents share."""
    languages: dict[str, list[int]]
    """Without English."""
    pieces: dict[int, int]
    """For each long note, how many pieces it has."""
    places: dict[int, tuple[int, int]]
    """For each piece: its note, and the first piece under the same heading."""
    signs: bytes
    """By document: 0 for no sign of being a record, `ONLY_DATED` for a dated name, or else `MORE_SIGNS`.

    To lie in one of `record_folders` is a sign too.
    """
    record_folders: set[str]
    """Those in which most notes show themselves to be records."""
    skills: tuple[str, ...]
    """The folders that have a `SKILL.md`, with a closing slash. All that they hold is guidance."""
    forbidding: list[int]
    """Those that forbid a pattern, in the order of their paths."""

    @classmethod
    def of(cls, rows: Mapping[int, Row]) -> "Table":
        order = sorted(rows, key=lambda doc: (-rows[doc].created, rows[doc].path, doc))
        last = max(rows, default=-1)
        by_number = list(map(rows.get, range(last + 1 + (len(rows[last].sections) if rows else 0))))
        lengths, places = [row.length if row else 0 for row in by_number], dict[int, tuple[int, int]]()
        packed = [marshal.dumps(tuple(row)) if row else b"" for row in by_number]
        wordings, subjects, languages = defaultdict(list), defaultdict(list), defaultdict(list)
        for doc in order:
            row = rows[doc]
            wordings[row.wording].append(doc)
            subjects[row.subject].append(doc)
            for code in row.languages:
                languages[code].append(doc)
            for piece, (length, _, goes_on) in enumerate(row.sections, doc + 1):
                lengths[piece], places[piece] = length, places[piece - 1] if goes_on else (doc, piece)
        folders = _record_folders(rows)
        return cls(
            order,
            b"".join(packed),
            struct.pack(f"<{len(packed) + 1}Q", *accumulate(map(len, packed), initial=0)),
            lengths,
            "\n".join(["", *(row.id.lower().replace("\n", " ") if row else "" for row in by_number), ""]),
            {doc for doc, row in rows.items() if row.type in SESSION_TYPES},
            {doc for doc, row in rows.items() if row.status == "archived"},
            {doc for doc, row in rows.items() if row.confidence == "contradicted"},
            [doc for doc, row in rows.items() if row.supersedes or row.superseded_by],
            {wording: docs for wording, docs in wordings.items() if len(docs) > 1},
            {subject: docs for subject, docs in subjects.items() if subject and len(docs) > 1},
            {
                code: docs
                for code, docs in languages.items()
                if code != ENGLISH and is_written_in([rows[doc].language_signs for doc in docs], len(rows))
            },
            {doc: len(row.sections) for doc, row in rows.items() if row.sections},
            places,
            bytes(_level_of_signs(row, folders) if row else 0 for row in by_number),
            folders,
            tuple(row.path.removesuffix(SKILL_FILE) for row in rows.values() if row.path.endswith(f"/{SKILL_FILE}")),
            sorted((doc for doc, row in rows.items() if row.forbids), key=lambda doc: rows[doc].path),
        )


def _level_of_signs(row: Row, record_folders: set[str]) -> int:
    if row.signs == Sign.DATED_NAME:
        return ONLY_DATED
    return MORE_SIGNS if row.signs or (record_folders and dirname(row.path) in record_folders) else 0


def _record_folders(rows: Mapping[int, Row]) -> set[str]:
    sure = Counter(dirname(row.path) for row in rows.values() if row.signs and points_of(row.signs) >= ENOUGH_POINTS)
    sizes = Counter(dirname(row.path) for row in rows.values()) if sure else sure
    return {folder for folder, count in sure.items() if count >= max(_FEWEST_RECORDS, sizes[folder] / 2)}


class Rows(Mapping[int, Row]):
    """By document, newest first. They never change, so threads share them. `table` also covers the `hidden` ones."""

    def __init__(self, table: Table, hidden: frozenset[int] = frozenset()) -> None:
        self.table, self.hidden = table, hidden
        self._rows: dict[int, Any] = dict.fromkeys(filterfalse(hidden.__contains__, table.order))
        self._all_unpacked = False
        self._derived: dict[Callable[[Rows], Any], Any] = {}

    @classmethod
    def of(cls, rows: Mapping[int, Row]) -> "Rows":
        made = cls(Table.of(rows))
        made._rows.update(rows)
        made._all_unpacked = True
        return made

    def without(self, docs: Collection[int]) -> "Rows":
        if not docs:
            return self
        fewer = type(self)(self.table, self.hidden.union(docs))
        if self._all_unpacked:
            fewer._rows, fewer._all_unpacked = {doc: self._rows[doc] for doc in fewer}, True
        return fewer

    def replacing(self, changed: Mapping[int, Row]) -> "Rows":
        """For reading unsaved memories. While only their words differ, the table is not made again."""
        if not all(doc in self and _table_fields(self[doc]) == _table_fields(row) for doc, row in changed.items()):
            return Rows.of({**self._all(), **changed})
        made = copy.copy(self)
        made._rows, made._derived = {**self._all(), **changed}, {docs_by_path: self.derived(docs_by_path)}
        made._all_unpacked = True
        return made

    def derived(self, function: Callable[["Rows"], _Result]) -> _Result:
        """`function(self)`, worked out once for as long as these rows are in use."""
        if function not in self._derived:
            self._derived[function] = function(self)
        result: _Result = self._derived[function]
        return result

    def note_of(self, doc: int) -> int:
        """The note that a piece belongs to. Any other document is its own."""
        return self.table.places[doc][0] if doc in self.table.places else doc

    def notes_of(self, docs: list[int]) -> list[int]:
        """In order, each once."""
        return list(dict.fromkeys(map(self.note_of, docs))) if self.table.pieces else docs

    def pieces_of(self, doc: int) -> range:
        """The documents that a note is searched by: its pieces, or else itself."""
        return range(doc + 1, doc + 1 + count) if (count := self.table.pieces.get(doc)) else range(doc, doc + 1)

    def __getitem__(self, doc: int) -> Row:
        return self._rows[doc] or self._unpack(doc)

    def __contains__(self, doc: object) -> bool:
        return doc in self._rows

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def keys(self) -> KeysView[int]:
        return self._rows.keys()

    def values(self) -> ValuesView[Row]:
        return self._all().values()

    def items(self) -> ItemsView[int, Row]:
        return self._all().items()

    def _all(self) -> dict[int, Row]:
        if not self._all_unpacked:
            for doc, row in self._rows.items():
                if row is None:
                    self._unpack(doc)
            self._all_unpacked = True
        return self._rows

    def _unpack(self, doc: int) -> Row:
        row = self._rows[doc] = self._stored(doc)
        return row

    def _stored(self, doc: int) -> Row:
        start, end = _EXTENT.unpack_from(self.table.starts, doc * _EXTENT.size // 2)
        return tuple.__new__(Row, marshal.loads(self.table.packed[start:end]))


class _RowsBySection(Rows):
    """A piece has its note's row, with its own length and wording. A long note's row can be read, but is not listed."""

    def __getitem__(self, doc: int) -> Row:
        return self._stored(doc) if doc in self.table.pieces else super().__getitem__(doc)

    def _unpack(self, doc: int) -> Row:
        row = self._stored(note := self.note_of(doc))
        if note != doc:
            length, wording, _ = row.sections[doc - note - 1]
            row = row._replace(length=length, wording=wording)
        self._rows[doc] = row
        return row


def by_section(rows: Rows) -> Rows:
    """The same rows, with each long note's pieces in its place."""
    table = rows.table

    def spread(docs: Iterable[int]) -> list[int]:
        return [piece for doc in docs for piece in rows.pieces_of(doc)]

    wider = table._replace(
        order=spread(table.order),
        archived={*table.archived, *spread(table.archived)},
        contradicted={*table.contradicted, *spread(table.contradicted)},
        languages={code: spread(docs) for code, docs in table.languages.items()},
    )
    return _RowsBySection(wider, frozenset(spread(rows.hidden)))


def _table_fields(row: Row) -> tuple[object, ...]:
    """Return the fields of a row that the table is made from, apart from those that only affect ranking."""
    links = row.supersedes, row.superseded_by
    return row.id, row.created, row.type, row.status, row.confidence, *links, row.subject, row.forbids


def without_sessions(rows: Rows) -> Rows:
    return rows.without(rows.table.sessions)


def docs_by_id(rows: Rows) -> dict[str, list[int]]:
    """By the id in lower case."""
    ids, found = rows.table.ids[1:].split("\n"), dict[str, list[int]]()
    for doc in rows:
        found.setdefault(ids[doc], []).append(doc)
    return found


def docs_in_store(rows: Rows, reference: str) -> list[int]:
    """The documents that a store's name and a whole id mean, as in `org:k7m2q9x4c8ab`."""
    store, colon, memory_id = reference.lower().partition(":")
    return [doc for doc in rows.derived(docs_by_id).get(memory_id, ()) if rows[doc].store == store] if colon else []


def docs_by_path(rows: Rows) -> dict[str, int]:
    """In the order of the paths."""
    return dict(sorted((row.path, doc) for doc, row in rows.items()))
