"""Whoosh segments: the postings and stored documents of a batch of memories, written once and never changed.

The catalog lists the segments in place of Whoosh's own table of contents, so that one rename commits an update and
readers take no lock.
"""

import os
import shutil
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from mdmem.files.atomic import flush_to_disk
from mdmem.files.signatures import is_settled, signature_of
from mdmem.index.document import Document
from mdmem.index.library import FileStorage, SegmentReader, TermNotFound, W3Segment, fields, formats
from mdmem.index.postings import BlockCodec, read_postings, write_postings

_TEXT, _DOCUMENT = "text", "document"
_SCHEMA = fields.Schema(**{_TEXT: fields.FieldType(formats.Existence(), None), _DOCUMENT: fields.STORED()})
_CODEC = BlockCodec(blocklimit=1024, compression=1)
_CHUNK_BYTES = 1 << 20


class DamagedIndexError(Exception):
    """A file of the index is missing, or is not as it was written."""


class Segment(NamedTuple):
    name: str
    size: int
    files: dict[str, tuple[int, int]]
    """Each file's signature and checksum."""


class SegmentWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"segment-{os.urandom(6).hex()}"
        self._folder.mkdir(parents=True)
        self._storage, self._segment = _whoosh_segment(self._folder, 0)
        self._documents = _CODEC.per_document_writer(self._storage, self._segment)
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._size = 0
        self.is_open = True

    def add(self, document: Document, weights: dict[str, int]) -> None:
        number, postings = self._size, self._postings
        self._documents.start_doc(number)
        self._documents.add_field(_DOCUMENT, _SCHEMA[_DOCUMENT], document, 0)
        self._documents.finish_doc()
        for term, weight in weights.items():
            pairs = postings[term]
            pairs.append(number)
            pairs.append(weight)
        self._size += 1

    def finish(self) -> Segment:
        self._documents.close()
        writer = _CODEC.field_writer(self._storage, self._segment)
        writer.start_field(_TEXT, _SCHEMA[_TEXT])
        for term in sorted(self._postings):
            pairs = self._postings.pop(term)
            write_postings(writer, term, pairs[::2], pairs[1::2])
        writer.finish_field()
        writer.close()
        files = [path for path in self._folder.iterdir() if path.is_file()]
        for path in (*files, self._folder):
            flush_to_disk(path)
        seals = {path.name: (signature_of(path.stat()), _checksum(path)) for path in files}
        self.is_open = False
        return Segment(self._folder.name, self._size, seals)

    def abandon(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


class OpenSegment:
    """Holds its files open, so that it stays readable after an update has removed them."""

    def __init__(self, folder: Path, segment: Segment) -> None:
        try:
            for name, (signature, checksum) in segment.files.items():
                path = folder / segment.name / name
                status = path.stat()
                if not (signature_of(status) == signature and is_settled(status)) and _checksum(path) != checksum:
                    raise DamagedIndexError
            storage, whoosh_segment = _whoosh_segment(folder / segment.name, segment.size)
            self._reader = SegmentReader(storage, _SCHEMA, whoosh_segment)
            # Whoosh opens the stored documents only when one is asked for. If an update has just removed their
            # file, it fails with a TypeError.
            self._reader.stored_fields(0)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, TypeError) as error:
            raise DamagedIndexError from error

    def postings(self, term: str, first_number: int) -> dict[int, int]:
        try:
            return read_postings(self._reader.postings(_TEXT, term.encode()), first_number)
        except TermNotFound:
            return {}

    def terms_starting(self, prefix: str) -> Iterator[str]:
        start = prefix.encode()
        terms = (term for _, term in self._reader.terms_from(_TEXT, start))
        return (term.decode() for term in takewhile(lambda term: term.startswith(start), terms))

    def document(self, number: int) -> Document:
        document: Document = self._reader.stored_fields(number)[_DOCUMENT]
        return document

    def close(self) -> None:
        self._reader.close()


def _whoosh_segment(folder: Path, size: int) -> tuple[FileStorage, W3Segment]:
    return FileStorage(str(folder), supports_mmap=False), W3Segment(_CODEC, "mdmem", size, segid="0")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
