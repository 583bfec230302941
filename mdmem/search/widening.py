"""Other terms that a query's words stand for: in the store's languages, and in programmers' vocabulary."""

import re
from itertools import pairwise

from mdmem.index.analysis import STOP_MARK, WORD, Word, analyse, is_unspaced, words
from mdmem.index.bm25 import Corpus
from mdmem.search.syntax import Text

_MOST_WORDS = 40
_ASKING = ((f"{STOP_MARK}which",), (f"{STOP_MARK}what",))


def widen_by_vocabulary(corpus: Corpus, texts: list[Text]) -> None:
    """For a word that no memory has, and for the kind of thing that "which database" asks for."""
    asked = [word.parts for leaf in texts if not (leaf.is_phrase or leaf.is_prefix) for word in words(leaf.text)]
    for before, (term, *others) in pairwise([(), *filter(None, asked)]):
        if not others and term[0] != STOP_MARK and (before in _ASKING or not corpus.postings_anywhere(term)):
            from mdmem.search.vocabulary import other_names

            if names := other_names().get(term):
                corpus.widen(term, dict.fromkeys(names))


def widen_by_language(corpus: Corpus, texts: list[Text]) -> set[Word]:
    """Gives `corpus` the variants of the query's terms, and returns the query's words that are stop words there."""
    rows = corpus.rows
    languages = {code for code, docs in rows.table.languages.items() if not rows.hidden.issuperset(docs)}
    if not languages:
        return set()
    from mdmem.index.variants import Variants

    variants = Variants(corpus.snapshot, corpus.rows, languages)
    plain = (leaf.text for leaf in texts if not (leaf.is_phrase or leaf.is_prefix))
    typed = list(dict.fromkeys(word for text in plain for word in WORD.findall(text)))[:_MOST_WORDS]
    subjects = {word: analyse(word) for word in typed if analyse(word).subject_parts}
    simple = {word.parts[0] for word in subjects.values() if len(word.parts) == 1}
    stop_terms = variants.stop_words_among(simple)
    stop_words = {word for word in subjects.values() if len(word.parts) == 1 and word.parts[0] in stop_terms}
    for piece in (piece for word in subjects if subjects[word] not in stop_words for piece in re.split("[-'’]", word)):
        terms = analyse(piece).subject_parts if piece.isalpha() or not piece.isascii() else ()
        if len(terms) == 1 and not is_unspaced(terms[0]) and (found := variants.of(piece)):
            corpus.widen(terms[0], found)
    # A query of nothing else still searches for them.
    return stop_words if len(stop_words) < len(set(subjects.values())) else set()
