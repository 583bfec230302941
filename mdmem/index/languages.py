"""The languages that Snowball stems, their stop words, and telling by those which of them a text is in."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mdmem.index.analysis import STOP_MARK, analyse

ENGLISH = "en"

_PLAINLY_ENGLISH = 0.22
_LEAST_SHARE = 0.08
_NEARLY_THE_BEST = 0.7
_TERMS_READ = 400
_MOST_LETTERS = 12
_SHARE_BEYOND_CHANCE = 0.05


class Language(NamedTuple):
    stemmer: str
    stop_words: str = ""
    """Those that the libraries' lists lack: question words, or all where there is no list."""
    joins_words: bool = False


LANGUAGES = {
    "ar": Language("arabic"),
    "ca": Language("catalan"),
    "cs": Language("czech"),
    "da": Language("danish", "hvorfor hvordan hvornår hvilken", joins_words=True),
    "de": Language("german", "warum wieso weshalb wann wer wen wem wurde wurden soll sollen ab", joins_words=True),
    "el": Language("greek"),
    "eo": Language("esperanto"),
    "es": Language("spanish", "cómo cuándo dónde cuál cuáles cuánto"),
    "et": Language("estonian", "miks kuidas millal kus", joins_words=True),
    "eu": Language("basque"),
    "fa": Language("persian"),
    "fi": Language("finnish", "miten milloin", joins_words=True),
    "fr": Language("french", "les ils elles cette cet pourquoi comment quand quel quelle quels quelles quoi après"),
    "ga": Language("irish"),
    "he": Language(""),
    "hi": Language("hindi"),
    "hu": Language("hungarian", "hogyan hol", joins_words=True),
    "hy": Language("armenian"),
    "id": Language("indonesian"),
    "it": Language("italian", "quando cosa dopo"),
    "lt": Language("lithuanian"),
    "ne": Language("nepali", "छ छन् हो र मा को का ले लाई पनि यो त्यो थियो किन कसरी के"),
    "nl": Language("dutch", "waarom wanneer welke waar", joins_words=True),
    "no": Language("norwegian", joins_words=True),
    "pl": Language("polish"),
    "pt": Language("portuguese", "é são porque porquê onde quais após"),
    "ro": Language("romanian"),
    "sr": Language("serbian", "je su se da na za od sa ne koji ili kao zašto kako је су се са који или као зашто како"),
    "st": Language("sesotho"),
    "sv": Language("swedish", joins_words=True),
    "ta": Language("tamil", "ஒரு இந்த அந்த மற்றும் என்று இது அது ஏன் எப்படி என்ன"),
    "tr": Language("turkish", "bir hangi sonra önce olarak değil"),
    "yi": Language("yiddish", "און דער די דאס איז מיט פון ניט אין וואס פארוואס"),
}


def languages_of(terms: Sequence[str]) -> tuple[str, ...]:
    """The likeliest languages of a text, which are several if they are close kin or it mixes them. None if unclear."""
    terms = terms[:_TERMS_READ]
    english = sum([term[0] == STOP_MARK and term.isascii() for term in terms])
    # A short sentence can owe its share to one word, such as `in` or `a`, that other languages have too.
    if english >= _PLAINLY_ENGLISH * len(terms) and len({term for term in terms if term[0] == STOP_MARK}) > 2:
        return (ENGLISH,)
    counts = Counter({ENGLISH: english})
    for term in terms:
        counts.update(_languages_by_stop_term().get(term, ()))
    least = max(_NEARLY_THE_BEST * max(counts.values()), _LEAST_SHARE * len(terms), 1)
    own_terms = {term for term in terms if term[0] != STOP_MARK}
    # On a tie English wins: `die`, `son` and `per` are words of its own.
    others = (code for code, count in counts.items() if code != ENGLISH and count >= least)
    found = [code for code in others if counts[code] > english and not own_terms.isdisjoint(stop_terms(code))]
    return tuple(sorted([*found, ENGLISH] if english >= least else found))


def signs_of_language(terms: Sequence[str], languages: Sequence[str]) -> int:
    """How many different stop words of one of these languages a text has, which English has not."""
    own_terms = {term for term in terms[:_TERMS_READ] if term[0] != STOP_MARK and len(term) > 1}
    return max((len(own_terms & stop_terms(code)) for code in languages if code != ENGLISH), default=0)


def is_written_in(signs: Sequence[int], documents: int) -> bool:
    """Whether a store has a language, by the signs in the texts that seem to be in it.

    Among many terse English texts, some have a `de` or a `non` by chance. The more texts, the more signs it takes.
    """
    return len(signs) >= _SHARE_BEYOND_CHANCE * documents or max(signs) >= int(math.log10(documents))


@cache
def stop_terms(code: str) -> frozenset[str]:
    """Snowball's own lists come with Whoosh. The Stopwords ISO collection has most of the rest."""
    from mdmem.index.library import snowball_stop_words

    listed = snowball_stop_words(code)
    if not listed:
        import stopwordsiso

        listed = frozenset(stopwordsiso.stopwords(code))
        # Some lists have the whole alphabet, by which any text with variables in it would be in that language.
        if sum(len(word) == 1 and "a" <= word <= "z" for word in listed) > _MOST_LETTERS:
            listed = frozenset(word for word in listed if len(word) > 1)
    words = (
        analyse(word) for word in (*listed, *LANGUAGES[code].stop_words.split()) if word.isalpha() or not word.isascii()
    )
    return frozenset(word.parts[0] for word in words if len(word.parts) == 1)


@cache
def _languages_by_stop_term() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for code in LANGUAGES:
        for term in stop_terms(code):
            found.setdefault(term, []).append(code)
    return found
