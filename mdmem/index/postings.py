"""Whoosh's posting lists, written and read a block at a time.

Its own writer and matcher cost several Python calls for each posting, which would be a third of a build and most of a
long query. This relies on their private members, and so on the pinned version.
"""

from collections.abc import Sequence
from itertools import accumulate
from operator import sub
from typing import Any

from mdmem.index.library import W3Codec, W3PostingsWriter


class BlockCodec(W3Codec):  # type: ignore[misc]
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


def write_postings(field_writer: Any, term: str, numbers: Sequence[int], weights: Sequence[int]) -> None:
    """`field_writer` is a `BlockCodec`'s. Terms come in sorted order."""
    field_writer.start_term(term.encode())
    field_writer._postwriter.add_all(numbers, weights)
    field_writer.finish_term()


def read_postings(matcher: Any, first_number: int) -> dict[int, int]:
    """Weights by document, with the segment's documents numbered from `first_number`."""
    found: dict[int, int] = {}
    while matcher.is_active():
        matcher._read_data()
        gaps, weights, _ = matcher._data
        found.update(zip(accumulate((first_number + gaps[0], *gaps[1:])), weights, strict=True))
        matcher._next_block()
    return found
