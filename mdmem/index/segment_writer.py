"""Writing a segment."""

import contextlib
import os
import pickle
import shutil
import zlib
from array import array
from collections import defaultdict
from pathlib import Path

from mdmem.files.atomic import flush_to_disk
from mdmem.files.signatures import signature_of
from mdmem.index.document import Document
from mdmem.index.postings_writer import write_postings
from mdmem.index.segment import DOCUMENTS, OFFSET, Segment, checksum_of


class SegmentWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"segment-{os.urandom(6).hex()}"
        self._folder.mkdir(parents=True)
        self._documents = (self._folder / DOCUMENTS).open("wb")
        self._offsets = [0]
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self.is_open = True

    def add(self, document: Document, weights: dict[str, int]) -> None:
        number, postings = len(self._offsets) - 1, self._postings
        self._offsets.append(self._offsets[-1] + self._documents.write(zlib.compress(pickle.dumps(document), 1)))
        for term, weight in weights.items():
            pairs = postings[term]
            pairs.append(number)
            pairs.append(weight)

    def finish(self) -> Segment:
        with self._documents:
            self._documents.writelines(map(OFFSET.pack, self._offsets))
        write_postings(self._folder, ((term, self._postings.pop(term)) for term in sorted(self._postings)))
        files = [path for path in self._folder.iterdir() if path.is_file()]
        for path in (*files, self._folder):
            flush_to_disk(path)
        seals = {path.name: _seal(path) for path in files}
        self.is_open = False
        return Segment(self._folder.name, len(self._offsets) - 1, seals)

    def abandon(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        # What is still in the buffer may well be what did not fit on the disk.
        with contextlib.suppress(OSError):
            self._documents.close()


def _seal(path: Path) -> tuple[int, int]:
    with path.open("rb") as file:
        return signature_of(os.fstat(file.fileno())), checksum_of(file)
