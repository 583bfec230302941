"""Reading Whoosh's posting lists a block at a time.

Whoosh's table of terms finds a list, and the blocks are unpacked here. Its own matcher costs several Python calls for
each posting, and importing its codec would be a sixth of a search. This relies on the pinned version's format.
"""

import os
import pickle
import struct
import zlib
from itertools import accumulate, takewhile
from typing import BinaryIO

from mdmem.index.library import OrderedHashReader, StructFile

_FIELD_NUMBER = b"\0\0"
"""Each key starts with the number of its field, and there is only one."""
_EXTENT = struct.Struct("!qi")
"""A term's entry ends with the offset and the length of its list."""
_MAGIC_BYTES = 4
_BLOCK_LENGTH = struct.Struct("!i")
"""Negative for a list's last block."""


class PostingsReader:
    def __init__(self, terms: BinaryIO, postings: BinaryIO) -> None:
        self._terms, self._postings = OrderedHashReader(StructFile(terms), terms.seek(0, os.SEEK_END)), postings

    def postings(self, term: str, first_number: int) -> dict[int, int]:
        """Weights by document, with the segment's documents numbered from `first_number`."""
        found: dict[int, int] = {}
        if (entry := self._terms.get(_FIELD_NUMBER + term.encode())) is None:
            return found
        file, (offset, length) = self._postings, _EXTENT.unpack(entry[-_EXTENT.size :])
        start = file.seek(offset + _MAGIC_BYTES)
        while start < offset + length:
            start += _BLOCK_LENGTH.size + abs(*_BLOCK_LENGTH.unpack(file.read(_BLOCK_LENGTH.size)))
            pickle.load(file)  # The block's statistics, which only Whoosh's own scorer needs.
            gaps, weights, _ = pickle.loads(zlib.decompress(file.read(start - file.tell())))
            found.update(zip(accumulate((first_number + gaps[0], *gaps[1:])), weights, strict=True))
        return found

    def terms_starting(self, prefix: str) -> list[str]:
        start = _FIELD_NUMBER + prefix.encode()
        keys = takewhile(lambda key: key.startswith(start), self._terms.keys_from(start))
        return [key[len(_FIELD_NUMBER) :].decode() for key in keys]
