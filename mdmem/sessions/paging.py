"""Reading a session a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mdmem.index.snapshot import Snapshot
from mdmem.model.errors import InvalidInputError
from mdmem.model.results import Hit
from mdmem.reader.reader import Reader

PAGE_BYTES = 12_000
_BREAKS = (b"\n## User", b"\n## Agent", b"\n", b" ")


@dataclass(frozen=True)
class SessionPage:
    """`hit` is the extract that `text` comes from."""

    hit: Hit
    text: str
    number: int
    count: int
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return self.hit.to_dict() | {
            "body": self.text,
            "extra": dict(self.hit.memory.extra),
            "page": self.number,
            "pages": self.count,
        }


def page(reader: Reader, reference: str, number: int) -> SessionPage:
    """The pages run on from the extract that `reference` names through the later parts of its session."""
    snapshot, first = reader.snapshot, reader.locate(reference)[0]
    found, count = None, 0
    for doc in _with_later_parts(snapshot, first):
        for text in split_pages(snapshot.memory(doc).body):
            count += 1
            found = (doc, text) if count == number else found
    if found is None:
        pages = f"Its pages are 1 to {count}." if count > 1 else "It has one page."
        raise InvalidInputError(f"there is no page {number} of {snapshot.rows[first].id}. {pages}")
    hit = reader.hit(found[0], match_source="id")
    return SessionPage(hit, found[1], number, count, tuple(reader.warnings(problems=False)))


def split_pages(body: str) -> Iterator[str]:
    """A page ends before a prompt if it can; else before a reply, a line or a word."""
    text, start = body.encode(), 0
    while len(text) - start > PAGE_BYTES:
        ends = (text.rfind(mark, start + PAGE_BYTES // 2, start + PAGE_BYTES) + 1 for mark in _BREAKS)
        piece = text[start : next(filter(None, ends), start + PAGE_BYTES)].decode(errors="ignore")
        yield piece
        start += len(piece.encode())
    yield text[start:].decode()


def _session_parts(snapshot: Snapshot, doc: int) -> dict[int, int]:
    """The current documents of this extract's session, by part number, in order."""
    own = snapshot.rows[doc]
    parts = {}
    for other, row in sorted(snapshot.rows.items(), key=lambda item: (item[0] == doc, item[1].private)):
        is_part = own.session and (row.type, row.source, row.session) == ("session", own.source, own.session)
        if other == doc or (is_part and own.type == "session"):
            number = str(snapshot.memory(other).extra.get("part", 1))
            parts[int(number) if number.isdecimal() and len(number) < 9 else 1] = other
    return dict(sorted(parts.items()))


def _with_later_parts(snapshot: Snapshot, doc: int) -> list[int]:
    docs = list(_session_parts(snapshot, doc).values())
    return docs[docs.index(doc) :]
