"""Keyword relevance: BM25 for every match, then signals that need the text for the best few."""

import heapq
import math
from collections.abc import Iterable
from itertools import pairwise

from mdmem.index.analysis import STOP_MARK, sequence
from mdmem.index.bm25 import K1
from mdmem.index.document import ONE_OCCURRENCE, PLACE_BITS
from mdmem.search.matching import Matcher
from mdmem.search.named_dates import named_dates

RESCORED = 30
"""How many of the best matches are read. It does not depend on the page, so paging never reorders."""
_PASSAGE_TERMS = 40
_PASSAGE_WEIGHT = 0.3
_PAIR_WEIGHT = 0.25
_VERBATIM_WEIGHT = 0.25
_PHRASE_WEIGHT = 1.0
_DATE_WEIGHT = 1.0
_ONCE = ONE_OCCURRENCE << PLACE_BITS


class KeywordRelevance:
    """`weights` says how much each term of the query matters, rarity included."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._corpus = matcher, matcher.corpus
        self._shares = _term_shares(matcher)
        self.weights = {term: share * self._corpus.rarity(term) for term, share in self._shares.items()}
        self._text = " ".join(leaf.text for leaf in matcher.texts)
        self._sequence = sequence(self._text)
        self._pairs = set(pairwise(term for term in self._sequence if term[0] != STOP_MARK))
        self.bm25 = self._bm25()
        self._signals: dict[int, dict[str, float]] = {}
        known = [weight for term, weight in self.weights.items() if self._corpus.postings(term)]
        self._expected = math.sqrt(sum(weight**2 for weight in self.weights.values())) if known else 1.0

    def raw_scores(self, docs: Iterable[int]) -> dict[int, float]:
        """The score of each of `docs`, which all match."""
        scores, rows = {doc: self.bm25[doc] for doc in docs}, self._corpus.rows
        floor = min(heapq.nlargest(RESCORED, scores.values()), default=0)
        best = [doc for doc, score in scores.items() if score >= floor]
        for doc in heapq.nsmallest(RESCORED, best, key=lambda doc: (-scores[doc], -rows[doc].created, rows[doc].path)):
            self._signals[doc] = self._read(doc)
            scores[doc] += sum(self._signals[doc].values())
        return scores

    def calibrated(self, raw: float) -> float:
        """From 0 to 1, by how much of what the query asks for was found, so that it compares between queries."""
        return 1 - math.exp(-0.9 * raw / self._expected)

    def explain(self, doc: int) -> dict[str, object]:
        terms = {}
        for term, share in self._shares.items():
            alone = {doc: 0.0}
            self._corpus.add_scores(alone, self._corpus.postings(term), share)
            if alone[doc]:
                terms[term.lstrip(STOP_MARK)] = round(alone[doc], 2)
        signals = {"bm25": self.bm25.get(doc, 0.0), **self._signals.get(doc, {})}
        missing = [term.lstrip(STOP_MARK) for term in self._shares if term.lstrip(STOP_MARK) not in terms]
        return {
            "terms": terms,
            "missing": missing,
            **{name: round(value, 2) for name, value in signals.items() if value},
        }

    def _bm25(self) -> dict[int, float]:
        corpus, scores = self._corpus, dict.fromkeys(self._matcher.docs, 0.0)
        for term, share in self._shares.items():
            corpus.add_scores(scores, corpus.postings(term), share)
        for leaf in self._matcher.texts:
            if leaf.is_phrase:
                corpus.add_scores(scores, dict.fromkeys(self._matcher.phrase_docs[leaf], _ONCE), _PHRASE_WEIGHT)
        for date in named_dates(self._text):
            then = {doc: _ONCE for doc, row in corpus.rows.items() if row.created_text.startswith(date)}
            corpus.add_scores(scores, then, _DATE_WEIGHT)
        return scores

    def _read(self, doc: int) -> dict[str, float]:
        all_terms, weights = self._corpus.snapshot.document(doc).terms(), self.weights
        terms = [term for term in all_terms if term[0] != STOP_MARK]
        found = [(position, term) for position, term in enumerate(terms) if term in weights]
        adjacent = {(one, two) for (first, one), (second, two) in pairwise(found) if second == first + 1}
        is_verbatim = len(self._sequence) > 1 and f" {' '.join(self._sequence)} " in f" {' '.join(all_terms)} "
        return {
            "passage": _PASSAGE_WEIGHT * self._best_passage(found),
            "pairs": _PAIR_WEIGHT * sum(weights[one] + weights[two] for one, two in sorted(adjacent & self._pairs)),
            "verbatim": _VERBATIM_WEIGHT * sum(weights.values()) * is_verbatim,
        }

    def _best_passage(self, found: list[tuple[int, str]]) -> float:
        """BM25 of the best stretch of text. Stretches overlap by half."""
        counts: dict[int, dict[str, int]] = {}
        for position, term in found:
            half = position // (_PASSAGE_TERMS // 2)
            for stretch in (half - 1, half):
                inside = counts.setdefault(stretch, {})
                inside[term] = inside.get(term, 0) + 1
        weights = self.weights
        scores = (sum([weights[t] * n * (K1 + 1) / (n + K1) for t, n in inside.items()]) for inside in counts.values())
        return max(scores, default=0.0)


def _term_shares(matcher: Matcher) -> dict[str, float]:
    """An identifier's whole counts as a word. Its parts count less, or one long name would outvote the rest."""
    shares: dict[str, float] = {}
    for word in matcher.words:
        parts = matcher.parts(word)
        part_share = 1 / math.sqrt(len(parts)) if word.wholes else 1.0
        for term, share in (*((part, part_share) for part in parts), *((whole, 1.0) for whole in word.wholes)):
            shares[term] = max(shares.get(term, 0.0), share)
    return shares
