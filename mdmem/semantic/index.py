"""The vectors of a store's memories, and how near each memory is to a query."""

import contextlib
import hashlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mdmem.model.remedies import Message
from mdmem.semantic.cache import VectorCache
from mdmem.semantic.model import EMBED_COMMAND, Model, ModelError
from mdmem.semantic.passages import Chunk

if TYPE_CHECKING:
    from mdmem.semantic.model import Vectors

# Models differ in how alike they find unrelated texts, and find any two strings of gibberish alike.
_UNRELATED = (
    "The glacier retreated over the last century.",
    "Whisk the eggs with sugar until pale.",
    "Our build fails when the disk is full.",
    "She scored twice in the second half.",
    "Interest rates were left unchanged.",
    "The slow movement is in a minor key.",
)
_GIBBERISH = (
    "qzvx,jkwpf trzb,hgfdsl,wubzle frimp,k3x9q7,zzyqq vvxk,plorgnak,mnbvc 8472,snarfblat gleeb,xqjzzt",
    # To a model that does not know a language, all that is written in its script is gibberish.
    "的桥一盐中雾大鹿,钟不袜上岩有,人蕉是铜国了雀文",
    "雾袜蕉盐,桥铜盐袜雾蕉饺筷,饺铜袜桥雾蕉",
    "のぬを岩きゃは鹿る,ヌポーケルとへ雾にす,ムザトンがもれ桥た",
    "жщыв олдак,прунтя ескоми,ваныр тельпо гзю",
)
_NONSENSE_MARGIN = 1.1
_NOT_UNDERSTOOD = 0.4
_OPENING_SHARE = 0.25
_INDISTINCT = 0.9
_CHANCE_OF_ONE, _CHANCE_PER_TENFOLD = 0.18, 0.035
_SAVE_EVERY_PASSAGES, _DOCUMENTS_AT_ONCE = 64, 32
_SPARE, _SPARE_SECONDS = 1.0, 30 * 24 * 3600
_LAYOUT = 4
"""Raise this when passages are cut, or vectors stored, in another way."""


class Embeddable(NamedTuple):
    content_hash: str
    passages: Callable[[], list[Chunk]]


class Nearness(NamedTuple):
    similarity: float
    """Of the memory's nearest passage: 0 for unrelated texts, 1 for the same one."""
    passage: int
    opening: float
    """The similarity of its first passage."""

    @property
    def overall(self) -> float:
        """The nearest passage counts most, but a memory that is about something says so at its start."""
        return max((1 - _OPENING_SHARE) * self.similarity + _OPENING_SHARE * self.opening, 0.0)


class Comparison(NamedTuple):
    memories: list[Nearness | None]
    chance: float
    """The similarity that the nearest of this many unrelated passages may well reach."""
    nonsense: float
    """The query's similarity to gibberish, or to itself garbled. A memory that is no nearer shares only its look."""

    @property
    def is_understood(self) -> bool:
        return self.nonsense < _NOT_UNDERSTOOD


class SemanticIndex:
    """Caches by memory, so that a search reads no files, and by passage, so that an edit or an interruption costs
    only the passages that are new."""

    def __init__(self, model: Model, folder: Path, patience: float) -> None:
        """`patience` is how many seconds the model may take over one request."""
        self._model, self._patience = model, patience
        self._dimensions = 0
        # An endpoint can serve another model under the same name; the size of its vectors is the one sign we get.
        self._dimensions = self._embed(["memory"]).shape[1]
        self._record = np.dtype([("scale", "<f4"), ("values", "i1", (self._dimensions,))])
        name = _key(str(_LAYOUT), model.identity, str(self._dimensions)).hex()
        self._path = folder / f"{name}.sqlite"
        self.cache = VectorCache(self._path)
        self._unrelated = self._typical_cosine(_UNRELATED)
        self._gibberish = [_unit(self._vectors(texts.split(",")).mean(axis=0)) for texts in _GIBBERISH]

    def vectors_of(
        self,
        documents: Sequence[Embeddable],
        seconds: float = math.inf,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> list[bytes | None]:
        """Each document's packed vectors. Those not cached are embedded, in order; None where time ran out."""
        keys = [_key("memory", document.content_hash) for document in documents]
        known = self.cache.get(keys)
        missing = {key: document for key, document in zip(keys, documents, strict=True) if key not in known}
        deadline = time.monotonic() + seconds
        # A search keeps each document as it is finished. Without a deadline, full batches are quicker.
        step, waiting = _DOCUMENTS_AT_ONCE if seconds == math.inf else 1, list(missing)
        with contextlib.suppress(TimeoutError):
            for start in range(0, len(waiting), step):
                _time_left(deadline)
                texts = {key: [each.text for each in missing[key].passages()] for key in waiting[start : start + step]}
                packed = self._packed(list(chain.from_iterable(texts.values())), deadline)
                finished = {key: b"".join(map(packed.__getitem__, own)) for key, own in texts.items()}
                self.cache.put(finished)
                known |= finished
                progress(start + len(texts), len(waiting))
        return [known.get(key) for key in keys]

    def prune(self, documents: Sequence[Embeddable], *, keep_spare: bool) -> None:
        """Drops most of what these documents do not use. The spare serves other branches, and other models."""
        kept = {_key("memory", document.content_hash) for document in documents}
        kept |= {_key("passage", each.text) for document in documents for each in document.passages()}
        self.cache.prune(kept, _SPARE if keep_spare else 0)
        for other in self._path.parent.glob("*.sqlite"):
            with contextlib.suppress(OSError):
                if other != self._path and not (keep_spare and time.time() - other.stat().st_mtime < _SPARE_SECONDS):
                    other.unlink()

    def compare(self, query: str, vectors: Sequence[bytes | None]) -> Comparison:
        direction, garbled = self._embed([query, _garbled(query)])
        records = np.frombuffer(b"".join(filter(None, vectors)), self._record)
        # Unlike a matrix product, einsum gives a row the same result wherever it stands, and copies nothing.
        similarities = self._similarity(np.einsum("ij,j->i", records["values"], direction) * records["scale"])
        nearest = _nearest_of_each(similarities, [len(each) // self._record.itemsize for each in vectors if each])
        found = [next(nearest) if packed else None for packed in vectors]
        chance = _CHANCE_OF_ONE + _CHANCE_PER_TENFOLD * math.log10(max(len(records), 1))
        nonsense = self._similarity(np.stack([*self._gibberish, garbled]) @ direction).max()
        return Comparison(found, chance, float(nonsense) * _NONSENSE_MARGIN)

    def similarities(self, some: Sequence[str], others: Sequence[str]) -> "Vectors":
        """Of each of `some` texts, by row, to each of the `others`."""
        return self._similarity(self._vectors(some) @ self._vectors(others).T)

    def _similarity(self, cosines: "Vectors") -> "Vectors":
        return (cosines - self._unrelated) / (1 - self._unrelated)

    def _typical_cosine(self, texts: Sequence[str]) -> float:
        vectors = self._vectors(texts)
        cosine = float((vectors @ vectors.T)[np.triu_indices(len(texts), 1)].mean())
        # A model that cannot tell these texts apart says nothing about its scale.
        return max(cosine, 0.0) if cosine < _INDISTINCT else 0.0

    def _vectors(self, texts: Sequence[str]) -> "Vectors":
        records = np.frombuffer(b"".join(map(self._packed(texts).__getitem__, texts)), self._record)
        return np.asarray(records["values"] * records["scale"][:, None], dtype=np.float32)

    def _packed(self, texts: Sequence[str], deadline: float = math.inf) -> dict[str, bytes]:
        """The vector of each of `texts`, cached as they are made. Raises TimeoutError at the deadline."""
        keys = {text: _key("passage", text) for text in texts}
        known = self.cache.get(list(keys.values()))
        missing = [text for text, key in keys.items() if key not in known]
        unsaved: dict[bytes, bytes] = {}
        try:
            for start in range(0, len(missing), self._model.batch_size):
                batch = missing[start : start + self._model.batch_size]
                for text, vector in zip(batch, self._embed(batch, deadline), strict=True):
                    known[keys[text]] = unsaved[keys[text]] = self._pack(vector)
                if len(unsaved) >= _SAVE_EVERY_PASSAGES:
                    self.cache.put(unsaved)
                    unsaved = {}
        finally:
            self.cache.put(unsaved)
        return {text: known[key] for text, key in keys.items()}

    def _embed(self, texts: Sequence[str], deadline: float = math.inf) -> "Vectors":
        left = _time_left(deadline)
        encodable = [text.encode("utf-8", "replace").decode() for text in texts]
        try:
            vectors = self._model.embed(encodable, min(left, self._patience))
        except TimeoutError as error:
            if left < self._patience:
                raise
            raise ModelError(f"the endpoint gave no answer in {self._patience:g} seconds. Check the server.") from error
        if self._dimensions and vectors.shape[1] != self._dimensions:
            raise ModelError(Message("the size of the model's vectors has changed. Run ", EMBED_COMMAND, "."))
        return _unit(vectors)

    def _pack(self, vector: "Vectors") -> bytes:
        """A byte for each dimension, which moves a cosine by about 0.001."""
        scale = float(np.abs(vector).max()) / 127 or 1.0
        return np.array([(scale, np.rint(vector / scale))], self._record).tobytes()


def _nearest_of_each(similarities: "Vectors", counts: list[int]) -> Iterator[Nearness]:
    """`counts` says how many of the passages belong to each memory in turn."""
    starts = np.cumsum([0, *counts])[:-1]
    best = np.maximum.reduceat(similarities, starts)
    # The first passage of each memory that is not below its best.
    places = np.flatnonzero(~(similarities < np.repeat(best, counts)))
    passages = places[np.searchsorted(places, starts)] - starts
    return map(Nearness, best.tolist(), passages.tolist(), similarities[starts].tolist())


def _garbled(text: str) -> str:
    """Other letters of the same script. A model that cannot tell this from the text has not understood the text."""
    return "".join(
        chr(ord(each) + (1 if chr(ord(each) + 1).isalpha() else -1)) if each.isalpha() else each for each in text
    )


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _unit(vectors: "Vectors") -> "Vectors":
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12), dtype=np.float32)


def _key(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode("utf-8", "replace"), digest_size=16).digest()
