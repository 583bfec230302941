"""The stem of a word by its script alone. In the Latin script that is the English stem: see `variants` for others."""

import re
from functools import cache

import Stemmer

_BY_SCRIPT = (
    ("\u0370", "\u0400", "greek"),
    ("\u0400", "\u0530", "russian"),
    ("\u0530", "\u0590", "armenian"),
    ("\u0600", "\u0700", "arabic"),
    ("\u0900", "\u0980", "hindi"),
    ("\u0b80", "\u0c00", "tamil"),
)
_HEBREW_FINALS = str.maketrans("ךםןףץ", "כמנפצ")
_HEBREW_ENDING = r"(?<=...)(?:ימ|ות|ה)$"
_HEBREW_PREFIX = r"ו?(?:[שמ]?ה|[בלכשמ])?"
_SHORTEST_HEBREW_STEM = 3


def stem(spelling: str) -> str:
    first = spelling[0]
    if first.isascii():
        return stem_in("english", spelling)
    if _is_hebrew(first):
        return re.sub(_HEBREW_ENDING, "", spelling.translate(_HEBREW_FINALS))
    return stem_in(next((name for start, end, name in _BY_SCRIPT if start <= first < end), "english"), spelling)


def stem_in(language: str, spelling: str) -> str:
    return str(_stemmer(language).stemWord(spelling)) or spelling


def without_prefixes(spelling: str) -> list[str]:
    """Hebrew joins articles and prepositions to a word, but such a letter may be the word's own, so both are kept."""
    prefix = re.match(_HEBREW_PREFIX, spelling) if _is_hebrew(spelling[0]) else None
    rests = (spelling[start:] for start in range(1, prefix.end() + 1)) if prefix else ()
    return [stem(rest) for rest in rests if len(rest) >= _SHORTEST_HEBREW_STEM]


def _is_hebrew(letter: str) -> bool:
    return "\u05d0" <= letter <= "\u05f2"


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)
