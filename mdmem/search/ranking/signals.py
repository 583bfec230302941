"""Evidence that postings cannot give, because it depends on where in a memory the query's terms stand."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from mdmem.index.analysis import STOP_MARK, subject_terms
from mdmem.index.bm25 import K1, Corpus

# Each signal is a sum of the weights of terms, as BM25 is, so these say what it is worth beside BM25.
_WEIGHTS = {"prominence": 0.75, "pairs": 0.6, "passage": 0.25, "related words": 0.6, "verbatim": 0.75}
_OPENING_SHARE = 0.8
_OPENING_TERMS = 15
_PASSAGE_TERMS = 40
_SHORTEST_ROOT = 4


class TextSignals:
    """`sequence` is the query's terms in order, stop words too; `weights` says how much each term matters."""

    def __init__(self, corpus: Corpus, sequence: Sequence[str], weights: Mapping[str, float]) -> None:
        self._corpus, self._weights = corpus, weights
        self._asked_as = {
            variant: term for term, found in corpus.variants.items() for variant in found if variant not in weights
        }
        self._pairs = set(pairwise(term for term in sequence if term[0] != STOP_MARK))
        self._verbatim = f" {' '.join(sequence)} " if len(sequence) > 1 else ""
        self._roots = {
            term: {term[:length] for length in range(_SHORTEST_ROOT, len(term))}
            for term in weights
            if len(term) >= _SHORTEST_ROOT and term.isalpha()
        }

    def of(self, doc: int) -> dict[str, float]:
        document = self._corpus.snapshot.document(doc)
        all_terms = document.terms()
        if self._asked_as:
            all_terms = [self._asked_as.get(term, term) for term in all_terms]
        terms = [term for term in all_terms if term[0] != STOP_MARK]
        found = [(position, term) for position, term in enumerate(terms) if term in self._weights]
        text = f" {' '.join(all_terms)} "
        heading_length = len(document.heading.split()) - document.heading.count(STOP_MARK)
        values = {
            "prominence": self._prominence(found, heading_length, subject_terms(" ".join(document.memory.tags))),
            "pairs": self._adjacent_pairs(found, doc),
            "passage": self._best_passage(found),
            "related words": self._related_words(text, set(terms), doc),
            "verbatim": sum(self._weights.values()) if self._verbatim and self._verbatim in text else 0.0,
        }
        return {name: _WEIGHTS[name] * value for name, value in values.items()}

    def _prominence(self, found: list[tuple[int, str]], heading_length: int, tags: list[str]) -> float:
        """A memory names its subject in its title, description and tags, or else early in its body."""
        shares = {term: 1.0 for term in tags if term in self._weights}
        for position, term in found:
            if term not in shares:
                depth = position - heading_length
                shares[term] = 1.0 if depth < 0 else _OPENING_SHARE * math.exp(-depth / _OPENING_TERMS)
        return sum([self._weights[term] * share for term, share in shares.items()])

    def _adjacent_pairs(self, found: list[tuple[int, str]], doc: int) -> float:
        counts: dict[tuple[str, str], int] = {}
        for (first, one), (second, two) in pairwise(found):
            if second == first + 1 and (one, two) in self._pairs:
                counts[one, two] = counts.get((one, two), 0) + 1
        weights, saturated = self._weights, self._corpus.saturated
        return sum([(weights[one] + weights[two]) * saturated(count, doc) for (one, two), count in counts.items()])

    def _best_passage(self, found: list[tuple[int, str]]) -> float:
        """BM25 of the best stretch of text. Stretches overlap by half."""
        counts: dict[int, dict[str, int]] = {}
        for position, term in found:
            half = position // (_PASSAGE_TERMS // 2)
            for stretch in (half - 1, half):
                inside = counts.setdefault(stretch, {})
                inside[term] = inside.get(term, 0) + 1
        weights = self._weights
        scores = (sum([weights[t] * n * (K1 + 1) / (n + K1) for t, n in inside.items()]) for inside in counts.values())
        return max(scores, default=0.0)

    def _related_words(self, text: str, terms: set[str], doc: int) -> float:
        """Stands in for a missing term with one that starts it or that it starts: `config` and `configuration`."""
        related = [
            self._weights[term]
            for term, roots in self._roots.items()
            if doc not in self._corpus.postings(term) and (f" {term}" in text or not roots.isdisjoint(terms))
        ]
        return sum(related) * self._corpus.saturated(1, doc)
