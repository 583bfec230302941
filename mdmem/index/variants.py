"""A query's words in the languages that a store is written in.

A query is too short to tell its language, and so is many a note. So the index keeps each word as it was spelt, and a
query's word is widened to the spellings that share its stem in any of the store's languages.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache

from mdmem.index.analysis import ACCENTS_MARK, SPELLING_MARK, STOP_MARK, analyse, fold
from mdmem.index.document import Row
from mdmem.index.languages import LANGUAGES, stop_terms
from mdmem.index.scripts import stem_in
from mdmem.index.snapshot import Snapshot

_SHORTEST_START = 3
_SHORTEST_IN_A_COMPOUND = 5
_MOST_VARIANTS = 40
# Stems are looked for by their first letters, which these languages change.
_PREFIXES = {"id": ("me", "di", "ber", "ter", "pe", "ke")}


class Variants:
    def __init__(self, snapshot: Snapshot, rows: Mapping[int, Row], languages: Collection[str]) -> None:
        self._snapshot, self._rows, self._languages = snapshot, rows, sorted(languages)
        self._spellings = cache(self._find_spellings)

    def stop_words_among(self, terms: Collection[str]) -> set[str]:
        """Two of one language show that the query is in it. A lone one may mean something elsewhere, as `die` does."""
        found = {code: stop_terms(code).intersection(terms) for code in self._languages}
        certain = {term for among in found.values() if len(among) > 1 for term in among}
        return certain | {term for among in found.values() for term in among if not self._is_a_subject(term)}

    def _is_a_subject(self, term: str) -> bool:
        codes = {code for code in self._languages if term in stop_terms(code)}
        written_in = (self._rows[doc].languages for doc in self._snapshot.postings(term) if doc in self._rows)
        return any(others and codes.isdisjoint(others) for others in written_in)

    def of(self, word: str) -> dict[str, set[str]]:
        """The other terms that `word` stands for, each with the languages in which it does."""
        found: dict[str, set[str]] = {}
        for code in self._languages:
            for spelling in self._same_word(word.lower(), code):
                for term in analyse(spelling).parts[:1]:
                    found.setdefault(term, set()).add(code)
        own = analyse(word).parts
        others = sorted((term for term in found if term not in own and term[0] != STOP_MARK), key=len)
        return {term: found[term] for term in others[:_MOST_VARIANTS]}

    def _same_word(self, word: str, code: str) -> Iterator[str]:
        language, plain = LANGUAGES[code], fold(word)
        if not language.stemmer or len(plain) < _SHORTEST_START:
            return
        stems = _stems(language.stemmer, word)
        shortest = min(stems, key=len)
        length = max(len(shortest) - 1, _SHORTEST_START)
        heads = tuple(stems) if language.joins_words and len(shortest) >= _SHORTEST_IN_A_COMPOUND else ()
        for start in sorted({plain[:length], shortest[:length], *_PREFIXES.get(code, ())}):
            for spelling in self._spellings(start):
                if fold(spelling).startswith(heads) or not stems.isdisjoint(_stems(language.stemmer, spelling)):
                    yield spelling

    def _find_spellings(self, start: str) -> list[str]:
        """A word that stemming left alone is its own term."""
        marks = ("", SPELLING_MARK, ACCENTS_MARK)
        terms = (term.removeprefix(mark) for mark in marks for term in self._snapshot.terms_starting(mark + start))
        return [term.rpartition(" ")[2] for term in terms]


def _stems(stemmer: str, word: str) -> set[str]:
    """With its accents, which some stemmers need, and without, as people type it. A stemmer may cut a bare stem too."""
    return {fold(word), *(fold(stem_in(stemmer, form)) for form in {word, fold(word)})}
