"""Whoosh's posting lists, written and read a block at a time.

Its own writer and matcher cost several Python calls for each posting, which would be a third of a build and most of a
long query. This relies on their private members, and so on the pinned version.
"""

import os
from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile
from operator import sub
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO

from mdmem.index.library import (
    Existence,
    FileStorage,
    StructFile,
    TermNotFound,
    W3Codec,
    W3PostingsWriter,
    W3Segment,
    W3TermsReader,
)

_FIELD = "text"


class _BlockCodec(W3Codec):  # type: ignore[misc]
    def postings_writer(self, dbfile: Any, byteids: bool = False) -> "_BlockWriter":
        return _BlockWriter(dbfile, self._blocklimit, compression=self._compression)


class _BlockWriter(W3PostingsWriter):  # type: ignore[misc]
    def add_all(self, numbers: Sequence[int], weights: Sequence[int]) -> None:
        for start in range(0, len(numbers), self._blocklimit):
            if start:
                self._write_block()
            self._ids = numbers[start : start + self._blocklimit]
            self._weights = weights[start : start + self._blocklimit]
            self._maxweight, self._minlength, self._maxlength = max(self._weights), 1, 1

    def _mini_ids(self) -> tuple[int, ...]:
        return tuple(map(sub, self._ids, (0, *self._ids)))

    def _mini_weights(self) -> tuple[int, ...]:
        return tuple(self._weights)


_CODEC = _BlockCodec(blocklimit=1024, compression=1)


def write_postings(folder: Path, postings: Iterable[tuple[str, Sequence[int]]]) -> None:
    """Terms come in sorted order, each with its documents' numbers and weights in turn."""
    writer = _CODEC.field_writer(FileStorage(str(folder)), W3Segment(_CODEC, "mdmem", segid="0"))
    # Whoosh wants only a field's format, and its module of fields is slow to import.
    writer.start_field(_FIELD, SimpleNamespace(format=Existence()))
    for term, pairs in postings:
        writer.start_term(term.encode())
        writer._postwriter.add_all(pairs[::2], pairs[1::2])
        writer.finish_term()
    writer.finish_field()
    writer.close()


class PostingsReader:
    def __init__(self, terms: BinaryIO, postings: BinaryIO) -> None:
        self._reader = W3TermsReader(_CODEC, StructFile(terms), terms.seek(0, os.SEEK_END), StructFile(postings))

    def postings(self, term: str, first_number: int) -> dict[int, int]:
        """Weights by document, with the segment's documents numbered from `first_number`."""
        try:
            matcher = self._reader.matcher(_FIELD, term.encode(), Existence())
        except TermNotFound:
            return {}
        found: dict[int, int] = {}
        while matcher.is_active():
            matcher._read_data()
            gaps, weights, _ = matcher._data
            found.update(zip(accumulate((first_number + gaps[0], *gaps[1:])), weights, strict=True))
            matcher._next_block()
        return found

    def terms_starting(self, prefix: str) -> list[str]:
        start = prefix.encode()
        terms = (term for _, term in self._reader.terms_from(_FIELD, start))
        return [term.decode() for term in takewhile(lambda term: term.startswith(start), terms)]
