"""Reading a segment: Whoosh's postings and the documents of a batch of memories, written once and never changed.

The catalog lists the segments in place of Whoosh's own table of contents, so that one rename commits an update and
readers take no lock.
"""

import os
import pickle
import struct
import threading
import zlib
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
    """Holds its files open while it lives, so that it stays readable after an update has removed them.

    Threads may share it. Whoosh is imported only when postings are asked for.
    """

    def __init__(self, folder: Path, segment: Segment) -> None:
        self._folder, self._segment = folder / segment.name, segment
        self._files: dict[str, BinaryIO] = {}
        self._lock = threading.Lock()
        try:
            for name in segment.files:
                descriptor = os.open(self._folder / name, os.O_RDONLY | getattr(os, "O_BINARY", 0))
                # Not left to the file object, which warns if it is collected while open.
                self._files[name] = open(descriptor, "rb", closefd=False)  # noqa: SIM115
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError) as error:
            raise DamagedIndexError from error
        if not self.is_intact():
            raise DamagedIndexError

    def __del__(self) -> None:
        for file in self._files.values():
            os.close(int(file.name))

    def is_intact(self) -> bool:
        try:
            for name, (signature, checksum) in self._segment.files.items():
                status = os.stat(path := self._folder / name)
                if not (signature_of(status) == signature and is_settled(status)) and checksum_of(path) != checksum:
                    return False
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return False
        return True

    def postings(self, term: str, first_number: int) -> dict[int, int]:
        with self._lock:
            return self._reader.postings(term, first_number)

    def terms_starting(self, prefix: str) -> list[str]:
        with self._lock:
            return self._reader.terms_starting(prefix)

    def document(self, number: int) -> Document:
        file = self._files[DOCUMENTS]
        with self._lock:
            file.seek(-OFFSET.size * (self._segment.size + 1 - number), os.SEEK_END)
            (start,), (end,) = OFFSET.iter_unpack(file.read(2 * OFFSET.size))
            file.seek(start)
            packed = file.read(end - start)
        document: Document = pickle.loads(zlib.decompress(packed))
        return document

    @cached_property
    def _reader(self) -> "PostingsReader":
        from mdmem.index.postings import PostingsReader

        return PostingsReader(self._files[TERMS], self._files[POSTINGS])


def checksum_of(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
