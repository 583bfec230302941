"""Keyword relevance: BM25 for every match, then signals that need the text for the best few."""

import heapq
import math
from collections import Counter
from collections.abc import Container, Iterable, Mapping

from mdmem.index.analysis import STOP_MARK, sequence
from mdmem.index.bm25 import Corpus
from mdmem.index.document import ONE_OCCURRENCE, PLACE_BITS
from mdmem.index.stop_words import LIGHT_TERMS
from mdmem.search.matching import Matcher
from mdmem.search.named_dates import named_dates
from mdmem.search.ranking.scores import KEYWORD
from mdmem.search.ranking.signals import TextSignals

RESCORED = 30
"""How many of the best matches are read. It does not depend on the page, so paging never reorders."""
_PHRASE_WEIGHT = 1.0
_DATE_WEIGHT = 1.5
_LENGTH_NORM = 1.5
_LIGHT_SHARE = 0.5
_ELSEWHERE_SHARE = 0.5
_MOST_READ_OF_A_NOTE = 8
_ONCE = ONE_OCCURRENCE << PLACE_BITS


class KeywordRelevance:
    """`weights` says how much each term of the query matters, rarity included."""

    def __init__(self, matcher: Matcher, whole_notes: Corpus | None) -> None:
        self._matcher, self._corpus, self._whole_notes = matcher, matcher.corpus, whole_notes
        self._shares = _term_shares(matcher)
        self.weights = {term: share * self._corpus.rarity(term) for term, share in self._shares.items()}
        self._text = " ".join(leaf.text for leaf in matcher.texts)
        self.bm25 = self._bm25()
        self._signals: dict[int, dict[str, float]] = {}
        # Weigh an unknown word like the rarest known one. In a small store it would otherwise outweigh all the others.
        asked = [share * min(self._corpus.rarity(term), self._corpus.idf(1)) for term, share in self._shares.items()]
        # Take a value between the sum and the maximum, since a good match need not have every word of a long query.
        self._expected: float = sum(weight**_LENGTH_NORM for weight in asked) ** (1 / _LENGTH_NORM) or 1.0

    def raw_scores(self, docs: Iterable[int], ignored: Container[str] = ()) -> dict[int, float]:
        """The score of each of `docs`, which all match, without the `ignored` signals."""
        scores, rows = {doc: self.bm25[doc] for doc in docs}, self._corpus.rows
        rivals = self._best_of_each_note(scores) if self._whole_notes else scores
        floor = min(heapq.nlargest(RESCORED, rivals.values()), default=0)
        best = [doc for doc, score in rivals.items() if score >= floor]
        signals = TextSignals(self._corpus, sequence(self._text), self.weights)
        for doc in heapq.nsmallest(
            RESCORED, best, key=lambda doc: (-scores[doc], -rows[doc].created, rows[doc].path, doc)
        ):
            self._signals[doc] = {name: value for name, value in signals.of(doc).items() if name not in ignored}
            scores[doc] += sum(self._signals[doc].values())
        return scores

    def _best_of_each_note(self, scores: dict[int, float]) -> dict[int, float]:
        """Keep only the best few pieces of each note, so that one long note cannot fill the set that is rescored."""
        counts, found = Counter[int](), {}
        for doc in sorted(scores, key=lambda doc: (-scores[doc], doc)):
            counts[note := self._corpus.rows.note_of(doc)] += 1
            if counts[note] <= _MOST_READ_OF_A_NOTE:
                found[doc] = scores[doc]
        return found

    def is_verbatim(self, doc: int) -> bool:
        """Whether a document that has been scored holds the whole query, word for word."""
        return doc in self.bm25 if len(self._shares) == 1 else bool(self._signals.get(doc, {}).get("verbatim"))

    def strength(self, raw: float) -> float:
        """How much of what the query asks for was found. One mention of a one-word query is 1."""
        return raw / self._expected

    def calibrated(self, raw: Mapping[int, float]) -> dict[int, float]:
        return KEYWORD.scores(raw, self._expected)

    def explain(self, doc: int) -> dict[str, object]:
        terms = {}
        for term, share in self._shares.items():
            alone = {doc: 0.0}
            self._corpus.add_scores(alone, self._corpus.postings(term), share)
            if alone[doc]:
                terms[term.lstrip(STOP_MARK)] = round(alone[doc], 2)
        signals = {"bm25": self.bm25.get(doc, 0.0), **self._signals.get(doc, {})}
        signals["strength"] = self.strength(sum(signals.values()))
        missing = [term.lstrip(STOP_MARK) for term in self._shares if term.lstrip(STOP_MARK) not in terms]
        return {
            "terms": terms,
            "missing": missing,
            **{name: round(value, 2) for name, value in signals.items() if round(value, 2)},
        }

    def _bm25(self) -> dict[int, float]:
        corpus, scores = self._corpus, dict.fromkeys(self._matcher.docs, 0.0)
        for term, share in self._shares.items():
            corpus.add_scores(scores, corpus.postings(term), share)
            if self._whole_notes:
                self._add_from_elsewhere(scores, term, self._whole_notes.postings(term))
        for leaf in self._matcher.texts:
            if leaf.is_phrase:
                corpus.add_scores(scores, dict.fromkeys(self._matcher.phrase_docs[leaf], _ONCE), _PHRASE_WEIGHT)
        for date in named_dates(self._text):
            then = {doc: _ONCE for doc, row in corpus.rows.items() if row.created_text.startswith(date)}
            corpus.add_scores(scores, then, _DATE_WEIGHT)
        return scores

    def _add_from_elsewhere(self, scores: dict[int, float], term: str, in_notes: Mapping[int, int]) -> None:
        """A piece that lacks a term gains if the rest of its note has it: the more, the shorter the note is."""
        corpus, rows = self._corpus, self._corpus.rows
        in_pieces, weight = corpus.postings(term), _ELSEWHERE_SHARE * self.weights[term]
        for note in in_notes.keys() & rows.table.pieces.keys():
            gain = weight * corpus.saturated((in_notes[note] >> PLACE_BITS) / ONE_OCCURRENCE, note)
            for piece in rows.pieces_of(note):
                if piece in scores and piece not in in_pieces:
                    scores[piece] += gain


def _term_shares(matcher: Matcher) -> dict[str, float]:
    """An identifier's whole counts as a word. Its parts count less, or one long name would outvote the rest."""
    shares: dict[str, float] = {}
    for word in matcher.words:
        parts = matcher.parts(word)
        part_share = 1 / math.sqrt(len(parts)) if word.wholes else 1.0
        for term, share in (*((part, part_share) for part in parts), *((whole, 1.0) for whole in word.wholes)):
            shares[term] = max(shares.get(term, 0.0), share * _LIGHT_SHARE if term in LIGHT_TERMS else share)
    return shares
