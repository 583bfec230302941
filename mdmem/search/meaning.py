"""`search` in the modes `semantic` and `hybrid`."""

import heapq
import time
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from mdmem.dates import Window
from mdmem.errors import StorageError
from mdmem.results import Passage
from mdmem.search.embedding import CACHE_WAS_RESET, documents, open_semantic_index
from mdmem.search.keyword import score_of
from mdmem.search.passages import passage_at
from mdmem.search.ranking import Ranking
from mdmem.search.relevance import Relevance
from mdmem.search.scope import Scope
from mdmem.semantic.model import ModelError
from mdmem.semantic.passages import passages_of

if TYPE_CHECKING:
    from mdmem.semantic.index import Nearness

CATCH_UP_SECONDS = 1.0
_KEYWORD_WEIGHT = 0.45
_MEANING_WEIGHT = 2.4
_MODERATE_SIMILARITY = 0.45
_PEERS = 3


class Measured(NamedTuple):
    nearness: dict[int, "Nearness"]
    """For the memories that are embedded."""
    threshold: float
    warnings: list[str]


class Meaning:
    """Compares one query with memories. All the indexes that the query reads share its time for catching up."""

    def __init__(self) -> None:
        self._seconds_left = CATCH_UP_SECONDS

    def measure(self, scope: Scope, docs: list[int]) -> Measured:
        """`docs` are in the order in which to embed those that are missing."""
        try:
            index = open_semantic_index(scope.workspace, for_search=True)
            started = time.monotonic()
            vectors = index.vectors_of(documents(scope.snapshot, docs), self._seconds_left)
            self._seconds_left -= time.monotonic() - started
            found = index.compare(" ".join(leaf.text for leaf in scope.matcher.texts), vectors)
        except (ModelError, StorageError) as error:
            return Measured({}, 1.0, [f"searched by keyword only, because {error}"])
        warnings = [CACHE_WAS_RESET] * index.cache.was_reset
        if missing := vectors.count(None):
            warnings.append(
                f"{missing} of {len(docs)} memories are not yet in the semantic index, and were searched by keyword "
                "only. `mdmem index --embed` adds them."
            )
        nearness = {doc: near for doc, near in zip(docs, found.memories, strict=True) if near}
        threshold = scope.workspace.config.semantic_threshold or found.chance
        return Measured(nearness, max(threshold, found.nonsense), warnings)


class SemanticRelevance(Relevance):
    """A memory that is not embedded competes by keyword, in either mode."""

    def __init__(self, scope: Scope, meaning: Meaning, *, hybrid: bool) -> None:
        super().__init__(scope)
        self._hybrid = hybrid
        rows, bm25 = scope.rows, self.keyword.bm25
        docs = sorted(rows, key=lambda doc: (-bm25.get(doc, 0.0), -rows[doc].created, rows[doc].path))
        self._nearness, self._threshold, self.warnings = meaning.measure(scope, docs)
        # Stop words or punctuation alone mean nothing, whatever their vector is near to.
        has_subject = any(word.subject_parts for word in scope.matcher.words)
        near = (doc for doc, each in self._nearness.items() if has_subject and each.similarity >= self._threshold)
        self._near = set(filter(scope.matcher.admits, near))
        self._by_words = scope.matcher.docs if hybrid else scope.matcher.docs - self._nearness.keys()

    def candidates(self) -> set[int]:
        return {*self._by_words, *self._near, *self.cited}

    def _scored(self, window: Window) -> Ranking:
        if not self._nearness:
            return super()._scored(window)
        docs = self.scope.passing(self._by_words | self._near, window)
        raw = self.keyword.raw_scores(self._by_words.intersection(docs))
        scores = {doc: score_of(self._strength(doc, raw.get(doc, 0.0))) for doc in docs}
        return Ranking(docs, scores, {doc: "both" if doc in raw else "semantic" for doc in docs if doc in self._near})

    def _strength(self, doc: int, raw: float) -> float:
        near, by_words = self._nearness.get(doc), self.keyword.strength(raw)
        if not self._hybrid:
            return (near.similarity / _MODERATE_SIMILARITY) ** 2 if near else by_words
        similarity = near.similarity if near else self._presumed_similarity
        return _KEYWORD_WEIGHT * by_words + _MEANING_WEIGHT * max(similarity, 0.0)

    @cached_property
    def _presumed_similarity(self) -> float:
        """For a match that is not embedded: as near as the nearest other matches, so that its words decide."""
        others = (self._nearness[doc].similarity for doc in self._by_words if doc in self._nearness)
        nearest = heapq.nlargest(_PEERS, others)
        return max(sum(nearest) / max(len(nearest), 1), self._threshold)

    def _passages(self, doc: int) -> tuple[Passage, ...]:
        by_words = super()._passages(doc)
        if by_words or doc not in self._near:
            return by_words
        memory = self.scope.snapshot.memory(doc)
        nearest = passages_of(memory)[self._nearness[doc].passage :][:1]
        return tuple(passage_at(memory, passage.start) for passage in nearest if passage.start)

    def _explain(self, doc: int, ranking: Ranking) -> dict[str, Any]:
        explanation = super()._explain(doc, ranking)
        if near := self._nearness.get(doc):
            explanation["meaning"] = {"similarity": round(near.similarity, 2), "threshold": round(self._threshold, 2)}
        return explanation
