"""Reading a segment: Whoosh's postings and the documents of a batch of memories, written once and never changed.

The catalog lists the segments in place of Whoosh's own table of contents, so that one rename commits an update and
readers take no lock.
"""

import os
import pickle
import struct
import zlib
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from mdmem.files.signatures import is_settled, signature_of
from mdmem.index.document import Document

if TYPE_CHECKING:
    from mdmem.index.postings import PostingsReader

TERMS, POSTINGS, DOCUMENTS = "mdmem_0.trm", "mdmem_0.pst", "documents"
OFFSET = struct.Struct("<Q")
"""`DOCUMENTS` has compressed pickles, then the offset of each, and of the last one's end."""
_CHUNK_BYTES = 1 << 20


class DamagedIndexError(Exception):
    """A file of the index is missing, or is not as it was written."""


class Segment(NamedTuple):
    name: str
    size: int
    files: dict[str, tuple[int, int]]
    """Each file's signature and checksum."""


class OpenSegment:
    """Holds its files open, so that it stays readable after an update has removed them.

    Whoosh is imported only when postings are asked for.
    """

    def __init__(self, folder: Path, segment: Segment) -> None:
        self._size, self._files = segment.size, dict[str, BinaryIO]()
        try:
            with ExitStack() as opened:
                for name, (signature, checksum) in segment.files.items():
                    file = self._files[name] = opened.enter_context(open(folder / segment.name / name, "rb"))
                    status = os.fstat(file.fileno())
                    if not (signature_of(status) == signature and is_settled(status)) and checksum_of(file) != checksum:
                        raise DamagedIndexError
                self.close = opened.pop_all().close
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError) as error:
            raise DamagedIndexError from error

    def postings(self, term: str, first_number: int) -> dict[int, int]:
        return self._reader.postings(term, first_number)

    def terms_starting(self, prefix: str) -> list[str]:
        return self._reader.terms_starting(prefix)

    def document(self, number: int) -> Document:
        file = self._files[DOCUMENTS]
        file.seek(-OFFSET.size * (self._size + 1 - number), os.SEEK_END)
        (start,), (end,) = OFFSET.iter_unpack(file.read(2 * OFFSET.size))
        file.seek(start)
        document: Document = pickle.loads(zlib.decompress(file.read(end - start)))
        return document

    @cached_property
    def _reader(self) -> "PostingsReader":
        from mdmem.index.postings import PostingsReader

        return PostingsReader(self._files[TERMS], self._files[POSTINGS])


def checksum_of(file: BinaryIO) -> int:
    checksum = 0
    while chunk := file.read(_CHUNK_BYTES):
        checksum = zlib.crc32(chunk, checksum)
    return checksum
