"""The vectors of a store's memories, and how near each memory is to a query."""

import hashlib
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mdmem.semantic.cache import VectorCache
from mdmem.semantic.model import Model, ModelError
from mdmem.semantic.passages import split_passages

if TYPE_CHECKING:
    from mdmem.semantic.model import Vectors

CATCH_UP_SECONDS = 1.0
QUERY_SECONDS = 10.0
BATCH_SECONDS = 120.0
_SAVE_EVERY_PASSAGES = 64
_LAYOUT = 1
"""Raise this when passages are cut, or vectors stored, in another way."""


class Document(NamedTuple):
    content_hash: str
    title: str
    """Apart from the content, because a title can come from the file's name."""
    read_body: Callable[[], str]


class Nearness(NamedTuple):
    similarity: float
    """The cosine of the memory's nearest passage."""
    passage: int


class SemanticIndex:
    """Caches by memory, so that a search reads no files, and by passage, so that an edit or an interruption costs
    only the passages that are new."""

    def __init__(self, model: Model, folder: Path) -> None:
        self._model = model
        self._dimensions = 0
        # An endpoint can serve another model under the same name; the size of its vectors is the one sign we get.
        self._dimensions = self._embed(["memory"], QUERY_SECONDS * 3, patient=True).shape[1]
        self._record = np.dtype([("scale", "<f4"), ("values", "i1", (self._dimensions,))])
        name = _key(str(_LAYOUT), model.identity, str(self._dimensions)).hex()
        self.cache = VectorCache(folder / f"{name}.sqlite")

    def vectors_of(
        self,
        documents: Sequence[Document],
        seconds: float = math.inf,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> list[bytes | None]:
        """Each document's packed vectors. Those not cached are embedded, in order; None where time ran out."""
        keys = [_key("memory", document.content_hash, document.title) for document in documents]
        known = self.cache.get(keys)
        missing = {key: document for key, document in zip(keys, documents, strict=True) if key not in known}
        deadline = time.monotonic() + seconds
        for done, (key, document) in enumerate(missing.items(), start=1):
            packed = self._embed_document(key, document, deadline) if time.monotonic() < deadline else None
            if packed is None:
                break
            known[key] = packed
            progress(done, len(missing))
        return [known.get(key) for key in keys]

    def nearness(self, query: str, vectors: Sequence[bytes | None]) -> list[Nearness | None]:
        direction = self._embed([query], QUERY_SECONDS, patient=True)[0]
        records = np.frombuffer(b"".join(filter(None, vectors)), self._record)
        # Unlike a matrix product, einsum gives a row the same result wherever it stands, and copies nothing.
        cosines = (np.einsum("ij,j->i", records["values"], direction) * records["scale"]).tolist()
        found: list[Nearness | None] = []
        start = 0
        for packed in vectors:
            own = cosines[start : start + len(packed or b"") // self._record.itemsize]
            start += len(own)
            found.append(Nearness(max(own), own.index(max(own))) if own else None)
        return found

    def _embed_document(self, key: bytes, document: Document, deadline: float) -> bytes | None:
        passages = [passage.text for passage in split_passages(document.title, document.read_body())]
        texts = {_key("passage", text): text for text in passages}
        known = self.cache.get(list(texts))
        missing = [passage for passage in texts if passage not in known]
        unsaved: dict[bytes, bytes] = {}
        try:
            for start in range(0, len(missing), self._model.batch_size):
                batch = missing[start : start + self._model.batch_size]
                left = deadline - time.monotonic()
                if left <= 0:
                    return None
                vectors = self._embed([texts[at] for at in batch], min(left, BATCH_SECONDS), patient=left == math.inf)
                packed = dict(zip(batch, map(self._pack, vectors), strict=True))
                known |= packed
                unsaved |= packed
                if len(unsaved) >= _SAVE_EVERY_PASSAGES:
                    self.cache.put(unsaved)
                    unsaved = {}
            unsaved[key] = b"".join(known[_key("passage", text)] for text in passages)
            return unsaved[key]
        except TimeoutError:
            return None
        finally:
            self.cache.put(unsaved)

    def _embed(self, texts: Sequence[str], seconds: float, *, patient: bool) -> "Vectors":
        """Vectors of length 1. Running out of time is a failure for a `patient` caller, and expected by any other."""
        try:
            vectors = self._model.embed([text.encode("utf-8", "replace").decode() for text in texts], seconds)
        except TimeoutError as error:
            if not patient:
                raise
            raise ModelError(f"the embedding endpoint gave no answer in {seconds:.0f} seconds. Check it.") from error
        if self._dimensions and vectors.shape[1] != self._dimensions:
            raise ModelError("the size of the model's vectors has changed. Run `mdmem index --embed`.")
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)

    def _pack(self, vector: "Vectors") -> bytes:
        """A byte for each dimension, which moves a cosine by about 0.001."""
        scale = float(np.abs(vector).max()) / 127 or 1.0
        return np.array([(scale, np.rint(vector / scale))], self._record).tobytes()


def _key(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode("utf-8", "replace"), digest_size=16).digest()
