"""How prose spells numbers and units, and the words that it uses with no code in mind."""

import re
from functools import lru_cache

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
    | {"twice": 2}
)
SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6}

_FACTORS: dict[str, tuple[float, ...]] = {
    "ms millisecond": (0.001,),
    "s sec second": (1000,),
    "m min minute": (60, 60_000),
    "h hr hour": (60, 3600, 3_600_000),
    "d day": (24, 1440, 86_400, 86_400_000),
    "week": (7, 168, 604_800, 604_800_000),
    "k kb kib kilobyte": (1000, 1024),
    "mb mib megabyte": (1024, 10**6, 2**20),
    "gb gib gigabyte": (1024, 10**9, 2**30),
    "% percent": (0.01,),
    "thousand": (1000,),
    "million": (10**6,),
}
UNITS = {unit: factors for units, factors in _FACTORS.items() for unit in units.split()}
"""What code multiplies a number of each unit by."""

FUNCTION_WORDS = frozenset(
    "a about after all also an and any are as at be been before both but by can do does each else for from has have"
    " how i if in into is it its may more most must new no none not of off on once one only or other our out over"
    " self should so some than that the their then there these they this those to up use used was we were what when"
    " where which while who will with would yes you".split()
)
COMMON_WORDS = FUNCTION_WORDS | frozenset(
    "add append apply args argument arguments array body break build bytes call called case change check class clear"
    " close code command config content context copy count create current data date default delete dict done empty"
    " end error errors event exception exit false field file files filter find first flag float format function get"
    " group handle help id index info input insert instance int item items join key keys last left len length line"
    " lines list load log map match max message method min mode name names need next now number object open option"
    " options order output param parameter parse part parts path pop print process put range raw read remove replace"
    " request response result results return right run save send set size sort source split start state status stop"
    " store str string sum super target test text time total true try tuple type update user value values wait work"
    " write".split()
)


def words_of(text: str) -> list[str]:
    """The words in prose or in a name such as `maxRetries`, in lower case and in the singular."""
    return [singular(word.lower()) for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)]


@lru_cache(50_000)
def name_key(name: str) -> str:
    """Return what `dry-run`, `dry_run` and `DryRun` have in common."""
    return re.sub(r"[\W_]+", "", name).lower()


def singular(word: str) -> str:
    if len(word) < 4 or word in COMMON_WORDS or word.endswith(("ss", "is", "us")):
        return word
    return f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s")
