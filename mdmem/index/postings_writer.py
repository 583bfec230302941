"""Writing Whoosh's posting lists a block at a time.

Its own writer costs several Python calls for each posting, which would be a third of a build. This relies on its
private members, and so on the pinned version.
"""

import warnings
from collections.abc import Iterable, Sequence
from operator import sub
from pathlib import Path
from types import SimpleNamespace
from typing import Any

with warnings.catch_warnings():
    # Whoosh's source has constructs that newer Pythons warn of when they first compile it.
    warnings.simplefilter("ignore")
    from whoosh.codec.whoosh3 import W3Codec, W3PostingsWriter, W3Segment
    from whoosh.filedb.filestore import FileStorage
    from whoosh.formats import Existence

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
