"""Which pieces of a long note are hits, and how they share the list with other notes."""

from collections import Counter
from collections.abc import Collection

from mdmem.index.document import IN_BODY, IN_DESCRIPTION
from mdmem.search.matching import Matcher
from mdmem.search.ranking.ranker import Ranking
from mdmem.search.ranking.scores import discounted
from mdmem.search.scope import Scope

_YIELD = 0.8
"""The factor for the odds of a note's second hit. Its third hit gets the cube of this, and so on."""


def admit_scattered_matches(pieces: Matcher, notes: Matcher) -> None:
    """`a AND b` still finds a note that has the words in different sections. Its pieces with either word match."""
    rows = pieces.corpus.rows
    scattered = (notes.docs & rows.table.pieces.keys()).difference(map(rows.note_of, pieces.docs))
    if scattered:
        having = {doc for word in pieces.words for doc in pieces.having_word(word)}
        pieces.docs |= {piece for note in scattered for piece in rows.pieces_of(note) if piece in having}


def spread_sections(docs: list[int], ranking: Ranking, scope: Scope, cited: Collection[int]) -> list[int]:
    """`docs`, which come best first, with a note's further hits yielding more and more to those of other notes.

    A heading has one hit, however many pieces its text is cut into. A piece that matches only by the titles above it
    is a hit only if it is its note's best. One that yields scores no more than the hit before it.
    """
    places, scores, matcher = scope.rows.table.places, ranking.scores, scope.matcher
    terms = {term for word in matcher.words for term in (*matcher.parts(word), *word.wholes)}
    own = {doc for term in terms for doc in matcher.having(term, IN_BODY | IN_DESCRIPTION)} | ranking.sources.keys()
    standing: dict[int, float] = {}
    counts, headings = Counter[int](), set[int]()
    for doc in docs:
        note, heading = places.get(doc, (doc, doc))
        earlier = counts[note]
        if not (note in cited or heading in headings or (earlier and doc not in own)):
            counts[note] += 1
            headings.add(heading)
            standing[doc] = discounted(scores[doc], _YIELD ** (earlier * (earlier + 1) / 2)) if earlier else scores[doc]
    order, ceiling = sorted(standing, key=standing.__getitem__, reverse=True), 1.0
    for doc in order:
        ceiling = scores[doc] = min(scores[doc], ceiling)
    return order
