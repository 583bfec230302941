"""A sentence as a rule: what it is about, and what it says of that. Two rules on one subject can disagree."""

import re
import zlib
from functools import cache
from typing import NamedTuple

from mdmem.index.analysis import WORD, analyse, subject_terms
from mdmem.text.english import NUMBER_WORDS

_LONGEST_SENTENCE = 300
_FEWEST_SUBJECT_TERMS = 2

_NEGATIONS = frozenset(
    "no not never cannot can't don't doesn't isn't aren't won't shouldn't mustn't dont non without avoid stop "
    "disable disables disabled disallow disallowed forbid forbidden ban banned prohibited off false "
    "nicht kein keine nie ohne pas jamais sans nunca sin не нет нельзя никогда без".split()
)
# These words only make a sentence into a rule or affirm it, so they are no part of its subject.
_FILLERS = (
    "always enable allow permit true need require may now longer anymore ever every least max maximum min minimum "
    "limit exactly instead use choose chose adopt prefer pick up"
)
_NUMBERS = {word: float(value) for word, value in NUMBER_WORDS.items()}
_NUMBERS |= {
    f"{tens}-{ones}": a + b for tens, a in _NUMBERS.items() for ones, b in _NUMBERS.items() if a >= 20 and b < 10
}
_COUNTS = {"once": 1, "twice": 2}
_SECONDS = {"ms": 0.001, "millisecond": 0.001, "s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600}
_SECONDS |= {"hour": 3600, "day": 86400, "week": 604800, "month": 2592000, "year": 31536000}
_BYTES = {"byte": 1, "kb": 2**10, "kib": 2**10, "mb": 2**20, "mib": 2**20, "gb": 2**30, "gib": 2**30}
_UNITS = {unit: (kind, size) for kind, sizes in (("time", _SECONDS), ("size", _BYTES)) for unit, size in sizes.items()}
_UNITS |= {"time": ("", 1), "percent": ("", 1)}
# After any other word a number is part of a name, as in "Sprint 12" or "Fix bug 7".
_BEFORE_A_QUANTITY = frozenset(
    "is are be to at of after most least max maximum use uses keep keeps run runs has".split()
)
_CHOOSING = frozenset("use uses using choose chose adopt adopted prefer pick picked".split())
_MOVING = frozenset("switch switched move moved migrate migrated".split())
_PLACING = frozenset("in on with via".split())
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?)-?([a-z]*)")


class Statement(NamedTuple):
    subject: dict[str, str]
    """Each term, with the word that it came from."""
    negated: bool
    quantities: tuple[tuple[str, float], ...]
    """Each with its kind, such as `time`, and in the smallest unit of that."""
    choice: tuple[str, ...]
    """The terms of what is to be used, as `Kafka` in "Use Kafka for jobs"."""
    role: str = ""
    """What leads to the choice: `use`, or a preposition."""

    @property
    def key(self) -> int:
        """Equal for statements on the very same subject. 0 if it has too few words to tell."""
        return zlib.crc32(" ".join(sorted(self.subject)).encode()) if self.has_subject else 0

    @property
    def has_subject(self) -> bool:
        is_specific = self.choice or any(kind for kind, _ in self.quantities)
        return len(self.subject) >= (1 if is_specific else _FEWEST_SUBJECT_TERMS)

    def disagrees_with(self, other: "Statement") -> bool:
        """Tell whether the two statements disagree, given that they have the same subject."""
        if self.choice != other.choice and self.choice and other.choice:
            is_open = self.negated or other.negated or self.role != other.role
            return not is_open and set(self.choice).isdisjoint(other.choice)
        if self.negated != other.negated:
            # "Never more than 3 times" and "3 times" agree.
            return self.choice == other.choice and not (self if self.negated else other).quantities
        kinds = {kind for kind, _ in self.quantities} & {kind for kind, _ in other.quantities}
        return bool(kinds) and set(self.quantities).isdisjoint(other.quantities)


def read_statement(sentence: str) -> Statement:
    written = WORD.findall(sentence[:_LONGEST_SENTENCE].replace("’", "'").replace("%", " percent"))
    words = [word.lower() for word in written]
    subject: dict[str, str] = {}
    quantities, choice, role, negations, skipped = [], tuple[str, ...](), "", 0, -1
    for at, word in enumerate(words):
        if at == skipped or (word in _MOVING and "to" in words[at:]):
            continue
        if word in _NEGATIONS:
            negations += 1
        elif found := _quantity(words, at):
            quantities.append(found[0])
            skipped = found[1]
        elif terms := [term for term in analyse(written[at]).subject_parts if term not in _filler_terms()]:
            if word.startswith("non-"):
                negations, terms = negations + 1, terms[1:]
            if not choice and (leader := _role(written, words, at, len(subject))):
                choice, role = tuple(terms), leader
            else:
                subject |= dict.fromkeys(terms, word)
    return Statement(subject, negations % 2 == 1, tuple(quantities), choice, role)


def _quantity(words: list[str], at: int) -> tuple[tuple[str, float], int] | None:
    """The quantity that starts at this word, and the position of its last word."""
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if word in _COUNTS:
        return ("", _COUNTS[word]), at
    amount = _AMOUNT.fullmatch(word) if word[0].isdigit() else None
    if not (amount or word in _NUMBERS or (word in ("a", "an") and following in _SECONDS)):
        return None
    value, suffix = (float(amount[1]), amount[2]) if amount else (_NUMBERS.get(word, 1), "")
    unit = suffix or following
    if kind := _UNITS.get(unit) or _UNITS.get(unit.removesuffix("s")):
        return (kind[0], value * kind[1]), at if suffix else at + 1
    return (("", value), at) if not suffix and at and words[at - 1] in _BEFORE_A_QUANTITY else None


def _role(written: list[str], words: list[str], at: int, terms_before: int) -> str:
    """Whether this word is a choice: after "use" or "switch to", or a name that ends "Store sessions in Redis"."""
    before, is_name, is_last = words[at - 1] if at else "", not written[at].islower(), at + 1 == len(words)
    if before in _CHOOSING or (before == "to" and not _MOVING.isdisjoint(words[:at])):
        # In "Use short tokens" this word only describes the next.
        return "use" if is_name or is_last or not analyse(words[at + 1]).subject_parts else ""
    return before if before in _PLACING and is_name and is_last and terms_before >= _FEWEST_SUBJECT_TERMS else ""


@cache
def _filler_terms() -> frozenset[str]:
    return frozenset(subject_terms(_FILLERS))
