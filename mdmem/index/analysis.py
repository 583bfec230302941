"""Text to index terms. The same rules serve files and queries.

A word has *parts*, which stand in sequence, and *wholes*: `load_user_cart` and `loadUserCart` both have the parts
`load user cart` and the whole `loadusercart`. Scripts written without spaces are cut into overlapping pairs.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import Stemmer

from mdmem.index.irregular import BASE_FORMS, PHRASAL_VERBS
from mdmem.index.scripts import stem, without_prefixes
from mdmem.index.stop_words import STOP_WORDS

STOP_MARK = "~"
"""Starts the term of a stop word, which is kept for phrases and for queries that have nothing else."""
SPELLING_MARK = "="
"""Starts a word as it was spelt, where stemming changed it. Prefix queries and spelling hints need it."""
ACCENTS_MARK = "^"
"""Starts a word without its accents, which a space and the word with them follow. Some stemmers need those."""
ANALYSIS_VERSION = f"4/{Stemmer.version()}"

# `\w` leaves out combining marks, which would cut decomposed, Hebrew, Arabic, Indic and Thai words apart.
_MARKS = r"\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670"
_LETTER = rf"[\w{_MARKS}\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u3099\u309a]"
WORD = re.compile(rf"{_LETTER}+(?:[-.'’]{_LETTER}+)*(?:(?:\+\+|#)(?!\w))?")
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_PLAIN_LETTERS = str.maketrans(
    {
        "أ": "ا",
        "إ": "ا",
        "آ": "ا",
        "ی": "ي",
        "ک": "ك",
        "ø": "o",
        "ł": "l",
        "đ": "d",
        "æ": "ae",
        "œ": "oe",
        "ı": "i",
        "ё": "е",
    }
)
_CYRILLIC = ("\u0400", "\u0530")
_LONGEST_TERM = 80
_SHORTEST_NAME = 3
# The French, Italian and Catalan words that lose their vowel before another.
_ELISION = r"(?i)(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|un|quest|(?:a|da|de|ne|su|que)ll)'(?=[^\W\d]\w)"
# Vowel points, which most writing leaves out, and Arabic's lengthening stroke.
_OPTIONAL_MARKS = dict.fromkeys([*range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C7, 0x640, *range(0x64B, 0x660), 0x670])


class Word(NamedTuple):
    parts: tuple[str, ...]
    wholes: tuple[str, ...] = ()
    aids: tuple[str, ...] = ()
    """Terms that are indexed but that the word does not ask for: spellings, and single characters of a pair."""

    @property
    def subject_parts(self) -> tuple[str, ...]:
        return tuple(part for part in self.parts if part[0] != STOP_MARK)


def words(text: str) -> list[Word]:
    return list(map(analyse, WORD.findall(text)))


def sequence(text: str) -> list[str]:
    """The parts of all words, in order."""
    return [part for word in words(text) for part in word.parts]


def subject_terms(text: str) -> list[str]:
    """The sequence without stop words."""
    return [part for part in sequence(text) if part[0] != STOP_MARK]


def joined_verbs(terms: Iterable[str]) -> list[str]:
    """The term of `timeout` for each `time out` in a sequence."""
    return list(filter(None, map(_phrasal_verbs().get, pairwise(terms))))


def is_unspaced(term: str) -> bool:
    return not term.isascii() and _unspaced_runs().match(term) is not None


def fold(text: str) -> str:
    """Without case, Latin and Greek accents, and vowel points. In other scripts a mark makes another letter."""
    if text.isascii():
        return text.lower()
    composed = unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN_LETTERS).translate(_OPTIONAL_MARKS)
    bases = (
        unicodedata.normalize("NFD", each)[0] if each < _CYRILLIC[0] or "Ḁ" <= each <= "῿" else each
        for each in composed
    )
    return "".join(each for each in bases if not "\u0300" <= each <= "\u036f")


@lru_cache(maxsize=200_000)
def analyse(word: str) -> Word:
    """The terms of one match of `WORD`."""
    if word.isascii():
        return _spaced(word)
    pieces = _unspaced_runs().split(unicodedata.normalize("NFKC", word).replace("’", "'"))
    found = [
        _unspaced(piece) if position % 2 else _spaced(inner)
        for position, piece in enumerate(pieces)
        for inner in ([piece] if position % 2 else WORD.findall(piece))
    ]
    return Word(*(tuple(term for each in found for term in each[kind]) for kind in range(len(Word._fields))))


def _unspaced(run: str) -> Word:
    return Word(tuple(map("".join, pairwise(run))), aids=tuple(run)) if len(run) > 1 else Word((run,))


def _spaced(word: str) -> Word:
    if fold(word) in STOP_WORDS:
        return Word((STOP_MARK + fold(word),))
    if (number := _without_v(word)) != word:
        version = _spaced(number)
        return version._replace(aids=(*version.aids, fold(word.partition(".")[0])))
    if "'" in word and (elided := re.match(_ELISION, word)):
        return _spaced(word[elided.end() :])
    typed, word = word, word.removesuffix("'s").replace("'", "")
    identifiers = [parts for piece in word.replace("-", ".").split(".") if (parts := _identifier_parts(piece))]
    spellings = [part for parts in identifiers for part in parts]
    joined = ["".join(parts) for parts in identifiers if len(parts) > 1]
    if len(identifiers) > 1:
        joined.append(_joined(spellings))
    terms = tuple(STOP_MARK + part if part in STOP_WORDS else _stem(part) for part in spellings)
    wholes = tuple(map(_stem, joined))
    changed = zip((*spellings, *joined), (*terms, *wholes), strict=True)
    aids = (
        SPELLING_MARK + spelling[:_LONGEST_TERM] for spelling, term in changed if spelling != term.lstrip(STOP_MARK)
    )
    if typed.isascii() and typed.isalpha():
        return Word(terms, wholes, tuple(aids))
    unprefixed = tuple(term for spelling in spellings for term in without_prefixes(spelling))
    return Word(terms, wholes + unprefixed, (*aids, *_other_readings(typed, [*spellings, *joined])))


def _other_readings(word: str, spellings: list[str]) -> Iterator[str]:
    for spelling in spellings:
        # `Postgres16` is found by `postgres`, `log4j2` by `log4j`, and `UUIDv7` by `uuid`.
        bare = spelling.rstrip("0123456789.")
        for name in dict.fromkeys((bare, bare.removesuffix("v"))) if bare != spelling else ():
            if len(name) >= _SHORTEST_NAME and name.isalnum() and name[0].isalpha() and name not in STOP_WORDS:
                yield _stem(name)
    # Turkish sets off the ending of a name: `Redis'te`.
    name, apostrophe, ending = word.partition("'")
    if apostrophe and ending != "s" and len(name) >= _SHORTEST_NAME and name[0].isupper() and name.isalpha():
        yield _stem(fold(name))
    for piece in () if word.isascii() else word.lower().split("-"):
        if piece.isalpha() and fold(piece) != piece:
            yield f"{ACCENTS_MARK}{fold(piece)[:_LONGEST_TERM]} {piece[:_LONGEST_TERM]}"


def prefix_term(start: str) -> str:
    """The term that stands for every word with this start."""
    return _joined(fold(_without_v(start)).replace("_", "").replace("-", ".").split(".")) + "*"


def _joined(parts: list[str]) -> str:
    """Join the parts of a word. Numbers keep a dot between them, so that 3.10 differs from 31.0."""
    return ("." if sum(part[:1].isdigit() for part in parts) > 1 else "").join(parts)


def _without_v(word: str) -> str:
    """v3.10 is 3.10."""
    major, _, minor = word.partition(".")
    return word[1:] if minor[:1].isdigit() and major[1:].isdigit() and word[0] in "vV" else word


def _identifier_parts(identifier: str) -> list[str]:
    parts = (fold(part) for piece in identifier.split("_") for part in _split_at_capitals(piece))
    return [part for part in parts if part]


def _split_at_capitals(piece: str) -> list[str]:
    """`parseHTTPResponse` gives `parse HTTP Response`. `URLs` stays whole."""
    if piece[1:].islower() or piece.isupper() or piece.isdigit():
        return [piece]
    cuts = [
        index
        for index in range(1, len(piece))
        if piece[index].isupper()
        and (not piece[index - 1].isupper() or (piece[index + 1 : index + 2].islower() and piece[index + 1 :] != "s"))
    ]
    return [piece[start:end] for start, end in pairwise([0, *cuts, len(piece)])]


def _stem(spelling: str) -> str:
    return stem(BASE_FORMS.get(spelling) or spelling[:_LONGEST_TERM])


@cache
def _phrasal_verbs() -> dict[tuple[str, ...], str]:
    return {tuple(sequence(" ".join(pair))): _stem("".join(pair)) for pair in PHRASAL_VERBS}


@cache
def _unspaced_runs() -> re.Pattern[str]:
    """Compiled on first use: its ranges take milliseconds that an ASCII search need not pay."""
    return re.compile(f"([{_UNSPACED}]+)")
