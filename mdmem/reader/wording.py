"""How alike two memories are."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from mdmem.index.analysis import STOP_MARK, sequence, subject_terms
from mdmem.index.document import Document
from mdmem.text.english import NUMBER_WORDS, SCALES

COPY_SIMILARITY = 0.85
LEAST_SIMILARITY = 0.6

# Words that can turn a statement into its opposite while the rest of it stands.
_NEGATIONS = (
    "no not nor never none neither nothing nobody cannot can't couldn't don't doesn't didn't isn't aren't wasn't "
    "weren't won't wouldn't shouldn't mustn't haven't hasn't hadn't dont doesnt cant wont non without except "
    "unless avoid stop disable disallow deny forbid reject exclude off false before after "
    "nicht kein keine nie ohne pas jamais sans nunca sin не нет нельзя никогда без"
)
_NEGATING_CHARACTERS = frozenset("不没沒无無非勿别別禁未否なずんぬ안않못없")
_DESCRIBING = re.compile(r"\b(?:an?|very)\s+([a-z]+)\s+(?=([a-z]+))")
_NUMBER_WORDS = " ".join([*NUMBER_WORDS, *SCALES, "half", "once"])


class Wording(NamedTuple):
    sequence: list[str]
    terms: frozenset[str]
    """Without stop words."""
    document: Document

    @property
    def claims(self) -> tuple[str, ...]:
        """The numbers and negations, in order."""
        return tuple(filter(_is_claim, self.sequence))

    @property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(term for term in self.sequence if term in self.terms))

    @classmethod
    def of(cls, document: Document) -> "Wording":
        terms = document.terms()
        return cls(terms, frozenset([term for term in terms if term[0] != STOP_MARK]), document)

    def is_copy_of(self, other: "Wording") -> bool:
        """Whether one can stand for the other: nearly the same words in the same order, and the same claims."""
        # The first test is the cheap one, and nearly always decides.
        if self.similarity(other) < LEAST_SIMILARITY:
            return False
        if self.claims != other.claims or _overlap(self.pairs, other.pairs) < COPY_SIMILARITY:
            return False
        differing = self.terms ^ other.terms
        if any(prefix + term in differing for term in differing for prefix in ("un", "in", "dis", "non", "a")):
            return False
        return self._are_incidental(differing & self.terms) and other._are_incidental(differing & other.terms)

    def _are_incidental(self, terms: frozenset[str]) -> bool:
        """Whether none of the terms can be what the memory is about, as the name of a product or a setting would be.

        Such a term is a plain word in lower case, stands once, and only describes the next, as in "a clear trail".
        """
        if not terms:
            return True
        if terms.intersection(self.document.heading.split()) or any(self.sequence.count(term) > 1 for term in terms):
            return False
        body = self.document.memory.body
        body = body.lower() if body.isupper() else body
        describing = (word for word, following in _DESCRIBING.findall(body) if subject_terms(following))
        return terms <= set(sequence(" ".join(describing)))

    def similarity(self, other: "Wording") -> float:
        """From 0 to 1, by shared words alone: a rule and its opposite are alike."""
        return _overlap(self.terms, other.terms)


def topic(title: str) -> list[str]:
    """What a title is about, whatever number or negation it holds: a rule and its reversal have the same."""
    return [term for term in subject_terms(title) if not _is_claim(term)]


def _is_claim(term: str) -> bool:
    if term in _claim_terms():
        return True
    if term.isascii():
        return not term.lstrip(STOP_MARK).isalpha()
    return any(each in _NEGATING_CHARACTERS or each.isnumeric() for each in term)


@cache
def _claim_terms() -> frozenset[str]:
    return frozenset(sequence(f"{_NEGATIONS} {_NUMBER_WORDS}"))


def _overlap(one: frozenset[object], other: frozenset[object]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0
