"""Reading a query in each language that the store is written in."""

import re
from operator import attrgetter

from mdmem.index.analysis import WORD, Word, analyse, is_unspaced
from mdmem.index.bm25 import Corpus
from mdmem.search.syntax import Text

_MOST_WORDS = 40


def widen_by_language(corpus: Corpus, texts: list[Text]) -> set[Word]:
    """Gives `corpus` the variants of the query's terms, and returns the query's words that are stop words there."""
    kinds = set(map(attrgetter("languages"), corpus.rows.values()))
    languages = {code for codes in kinds for code in codes} - {"en"}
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
            corpus.variants[terms[0]] = found
    # A query of nothing else still searches for them.
    return stop_words if len(stop_words) < len(set(subjects.values())) else set()
