"""BM25 over Whoosh's postings, with live counts and exact lengths.

Whoosh's own scorer keeps deleted documents in its statistics, so its ranking would depend on the index's past.
"""

import math
from collections.abc import Mapping

from mdmem.index.analysis import SPELLING_MARK
from mdmem.index.document import ONE_OCCURRENCE, PLACE_BITS
from mdmem.index.rows import Rows
from mdmem.index.snapshot import Snapshot

K1 = 1.2
B = 0.75
_PLACES = (1 << PLACE_BITS) - 1


class Corpus:
    """The documents that compete in one search. Statistics come from these alone."""

    def __init__(self, snapshot: Snapshot, rows: Rows) -> None:
        self.snapshot = snapshot
        self.rows = rows
        self._lengths = rows.table.lengths
        self.average_length = rows.derived(_average_length)
        self.variants: dict[str, Mapping[str, set[str] | None]] = {}
        """For a term of the query, the other terms that it stands for, each with its languages, or None for all."""
        self._postings: dict[str, dict[int, int]] = {}
        self._all_postings: dict[str, dict[int, int]] = {}

    def widen(self, term: str, variants: Mapping[str, set[str] | None]) -> None:
        self.variants[term] = {**self.variants.get(term, {}), **variants}
        self._postings.pop(term, None)
        self._all_postings.pop(term, None)

    def postings(self, term: str) -> dict[int, int]:
        """Posting weights by document. A term that ends in `*` stands for every word that starts so."""
        if term not in self._postings:
            found = self.postings_anywhere(term)
            if hidden := found.keys() & self.rows.hidden:
                found = found.copy()
                for doc in hidden:
                    del found[doc]
            self._postings[term] = found
        return self._postings[term]

    def postings_anywhere(self, term: str) -> dict[int, int]:
        """The same, in the documents that do not compete too."""
        if term not in self._all_postings:
            self._all_postings[term] = self._expand(term[:-1]) if term.endswith("*") else self._with_variants(term)
        return self._all_postings[term]

    def idf(self, documents: int) -> float:
        return math.log(1 + (len(self.rows) - documents + 0.5) / (documents + 0.5))

    def rarity(self, term: str) -> float:
        return self.idf(len(self.postings(term)))

    def saturated(self, frequency: float, doc: int) -> float:
        """What that many occurrences are worth in `doc`. One, in a document of average length, is worth 1."""
        return frequency * (K1 + 1) / (frequency + K1 * (1 - B + B * self._lengths[doc] / self.average_length))

    def add_scores(self, scores: dict[int, float], postings: Mapping[int, int], weight: float) -> None:
        """Add one term's BM25 to those documents in `scores` that have it."""
        top = weight * self.idf(len(postings)) * (K1 + 1)
        fixed, per_term = K1 * (1 - B) * ONE_OCCURRENCE, K1 * B * ONE_OCCURRENCE / self.average_length
        lengths = self._lengths
        for doc, posting in postings.items():
            if doc in scores:
                frequency = posting >> PLACE_BITS
                scores[doc] += top * frequency / (frequency + fixed + per_term * lengths[doc])

    def _with_variants(self, term: str) -> dict[int, int]:
        merged, rows = self.snapshot.postings(term), self.snapshot.rows
        for variant, languages in self.variants.get(term, {}).items():
            for doc, weight in self.snapshot.postings(variant).items():
                if not (languages and rows[doc].languages) or not languages.isdisjoint(rows[doc].languages):
                    before = merged.get(doc, 0)
                    merged[doc] = (before & ~_PLACES) + (weight & ~_PLACES) | (before | weight) & _PLACES
        return merged

    def _expand(self, prefix: str) -> dict[int, int]:
        merged: dict[int, int] = {}
        for term in (*self.snapshot.terms_starting(prefix), *self.snapshot.terms_starting(SPELLING_MARK + prefix)):
            for doc, weight in self.snapshot.postings(term).items():
                before = merged.get(doc, 0)
                merged[doc] = max(before, weight) | (before | weight) & _PLACES
        return merged


def _average_length(rows: Rows) -> float:
    return max(sum(map(rows.table.lengths.__getitem__, rows)) / max(len(rows), 1), 1)
