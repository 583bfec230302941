"""`search` in the modes `semantic` and `hybrid`."""

import heapq
from typing import Any

from mdmem.model.dates import Window
from mdmem.model.remedies import Argument, Message
from mdmem.model.results import Passage
from mdmem.reader.passages import passage_at
from mdmem.search.ranking.meaning import Meaning
from mdmem.search.ranking.ranker import Ranking
from mdmem.search.ranking.relevance import Relevance
from mdmem.search.ranking.scores import HYBRID, SEMANTIC
from mdmem.search.scope import Scope
from mdmem.semantic.passages import passages_of

_KEYWORD_WEIGHT = 0.16
_USUAL_LENGTH, _SHORTEST, _LONGEST = 80, 30, 400
_PEERS = 3
_VERBATIM_SIMILARITY = 0.4


class SemanticRelevance(Relevance):
    """By meaning alone, but a memory that is not embedded competes by keyword."""

    def __init__(self, scope: Scope, meaning: Meaning) -> None:
        super().__init__(scope)
        rows, bm25 = scope.rows, self.keyword.bm25
        docs = sorted(rows, key=lambda doc: -bm25.get(doc, 0.0))
        self._nearness, self._threshold, self._is_understood, warnings = meaning.measure(scope, docs)
        self.warnings += warnings
        # Stop words or punctuation alone mean nothing, whatever their vector is near to.
        self._has_subject = any(word.subject_parts for word in scope.matcher.words)
        near = (doc for doc, each in self._nearness.items() if self._has_subject and each.similarity >= self._threshold)
        self._near = set(filter(scope.matcher.admits, near))

    def candidates(self) -> set[int]:
        return {*self._by_words(), *self._near, *self.cited}

    def advice(self) -> list[str]:
        return (
            [Message("Some memories have these words: try ", Argument("mode", "hybrid"), ".")]
            if self.scope.matcher.docs
            else []
        )

    def _by_words(self) -> set[int]:
        return self.scope.matcher.docs - self._nearness.keys()

    def _scored(self, window: Window) -> Ranking:
        raw = self.keyword.raw_scores(self.scope.passing(self._by_words(), window))
        near = self.scope.passing(self._near, window)
        scores = self.keyword.calibrated(raw) | SEMANTIC.scores({doc: self._similarity(doc) for doc in near})
        return Ranking(list(scores), scores, dict.fromkeys(near, "semantic"))

    def _similarity(self, doc: int) -> float:
        return self._nearness[doc].overall

    def _passages(self, doc: int) -> tuple[Passage, ...]:
        by_words = super()._passages(doc)
        if by_words or doc not in self._near:
            return by_words
        document = self.scope.snapshot.document(doc)
        memory = document.memory
        nearest = passages_of(memory, document.context)[self._nearness[doc].passage :][:1]
        return tuple(passage_at(memory, passage.start) for passage in nearest if passage.start)

    def _explain(self, doc: int, ranking: Ranking) -> dict[str, Any]:
        explanation = super()._explain(doc, ranking)
        if near := self._nearness.get(doc):
            figures = {"similarity": near.similarity, "opening": near.opening, "threshold": self._threshold}
            explanation["meaning"] = {name: round(value, 2) for name, value in figures.items()}
        return explanation


class HybridRelevance(SemanticRelevance):
    """By a weighted sum of keyword strength and similarity. Unlike a fusion of ranks, it knows a weak best hit."""

    def __init__(self, scope: Scope, meaning: Meaning) -> None:
        super().__init__(scope, meaning)
        self._evidence: dict[int, dict[str, float]] = {}

    def _by_words(self) -> set[int]:
        return self.scope.matcher.docs

    def _scored(self, window: Window) -> Ranking:
        docs = self.scope.passing(self._by_words() | self._near, window)
        matches = self._by_words().intersection(docs)
        sources = {doc: "both" if doc in matches else "semantic" for doc in docs if doc in self._near}
        # If the model does not understand the query, its similarities would only shuffle the matches.
        if not (self._nearness and self._has_subject) or not (self._is_understood or sources):
            return Relevance._scored(self, window)
        # The title's and the opening's similarity already say what prominence would.
        raw = self.keyword.raw_scores(matches, ignored=("prominence",))
        weight = self._keyword_weight()
        for doc, similarity in self._similarities(docs, matches).items():
            self._evidence[doc] = {"words": weight * self.keyword.strength(raw.get(doc, 0.0)), "meaning": similarity}
        return Ranking(docs, HYBRID.scores({doc: sum(self._evidence[doc].values()) for doc in docs}), sources)

    def _keyword_weight(self) -> float:
        """Words count for more in a store of long memories, whose details a vector blurs."""
        length = min(max(self.scope.matcher.corpus.average_length, _SHORTEST), _LONGEST)
        return float(_KEYWORD_WEIGHT * (length / _USUAL_LENGTH) ** 0.25)

    def _similarities(self, docs: list[int], matches: set[int]) -> dict[int, float]:
        known = {doc: self._similarity(doc) for doc in docs if doc in self._nearness}
        # A match that is not embedded is taken to be as near as the nearest matches, so that its words decide.
        peers = heapq.nlargest(_PEERS, (known[doc] for doc in matches if doc in known))
        presumed = max(sum(peers) / max(len(peers), 1), self._threshold)
        # A model makes little of a name or an error code, so no memory counts as nearer than one that has the query.
        verbatim = set(filter(self.keyword.is_verbatim, matches))
        least = max([_VERBATIM_SIMILARITY, *(value for doc, value in known.items() if doc not in verbatim)])
        return {doc: max(known.get(doc, presumed), least if doc in verbatim else 0.0) for doc in docs}

    def _explain(self, doc: int, ranking: Ranking) -> dict[str, Any]:
        evidence = {name: round(value, 2) for name, value in self._evidence.get(doc, {}).items()}
        return super()._explain(doc, ranking) | ({"evidence": evidence} if evidence else {})
