"""What a memory states that the old code had and the new code lacks."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mdmem.ties.severity.claims import Claim, Claims
from mdmem.ties.severity.english import COMMON_WORDS, FUNCTION_WORDS
from mdmem.ties.severity.tokens import Token, words

RETURN = "return"
_LONGEST_VALUE = 200
# Up to here a string is a value, such as `30s` or `postgres:15`. A longer one is a message.
_SHORT_STRING = 30


class Setting(NamedTuple):
    """A literal, and the name before it: its key, its variable, or `return`."""

    label: str
    token: Token


class Contradiction(NamedTuple):
    claim: Claim
    old: Setting | None = None
    """None if the claim is a name."""
    new: Setting | None = None


class Facts:
    """The names and the values in some code."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens

    @cached_property
    def roles(self) -> dict[str, set[str]]:
        """How each name is used. The words in a string have the role `string`."""
        roles: dict[str, set[str]] = {}
        for token in self.tokens:
            if token.kind in ("name", "string"):
                for name in re.findall(r"[^\W\d]\w*", token.text):
                    roles.setdefault(name, set()).add("string" if token.kind == "string" else token.role)
        return roles

    @cached_property
    def settings(self) -> dict[tuple[str, str], Setting]:
        settings = {}
        label = ""
        for token in self.tokens:
            if token.runs and token.is_literal:
                settings[label, token.text] = Setting(label, token)
            elif token.runs and (token.kind == "name" or token.text == RETURN):
                label = token.text
        return settings

    @cached_property
    def numbers(self) -> set[float]:
        return {value for setting in self.settings.values() for value in _numbers_in(setting.token)}

    @cached_property
    def factors(self) -> set[float]:
        return {factor for token in self.tokens for factor in token.factors}

    @cached_property
    def literal_text(self) -> str:
        return "\n".join(text for _, text in self.settings)


def contradictions(claims: Claims, old: Facts, new: Facts, *, prose: bool) -> Iterator[Contradiction]:
    """Values first, as they say most. With `prose`, the code has ordinary words that a memory shares by chance."""
    added: dict[str, list[Setting]] = {}
    for key, setting in new.settings.items():
        if key not in old.settings:
            added.setdefault(setting.label, []).append(setting)
    for key, setting in old.settings.items():
        if key not in new.settings:
            successors = added.get(setting.label, [])
            successor = successors[0] if len(successors) == 1 else None
            # All that the code says is this one value, so the memory cannot mean another.
            sole = successor is not None and len(old.settings) == 1
            for stated in _stating(claims, setting.token, new):
                claim = _in_the_unit_of(stated, setting.token) if successor else stated
                named = successor is not None and _names_label(claims, claim, setting.label)
                lost = _is_lost(claim, setting.token, new) and (sole or _is_telling(claim, setting.token))
                if lost or (named and successor and not _holds_for(claim, successor.token)):
                    yield Contradiction(claim, setting, successor)
    for name, roles in old.roles.items():
        claim_of_name = claims.names.get(name)
        if claim_of_name and _is_removed(roles, new.roles.get(name, set())) and _means(claim_of_name, roles, prose):
            yield Contradiction(claim_of_name)


def _numbers_in(token: Token) -> list[float]:
    if token.kind == "string" and len(token.text) <= _SHORT_STRING and " " not in token.text:
        return [each.value for each in words(token.text) if each.value is not None]
    return [] if token.value is None else [token.value]


def _stating(claims: Claims, token: Token, new: Facts) -> Iterator[Claim]:
    if token.kind != "number" and re.search(r"\w", token.text) and len(token.text) <= _LONGEST_VALUE:
        spellings = (token.text, token.text.lower()) if token.kind == "constant" else (token.text.strip(),)
        for spelling in dict.fromkeys(spellings):
            yield from claims.phrases(spelling)
    for value in _numbers_in(token):
        yield from claims.numbers.get(value, ())
    if token.value not in new.numbers:
        for factor in token.factors:
            if factor not in new.factors:
                yield from claims.numbers.get(factor, ())


def _in_the_unit_of(claim: Claim, token: Token) -> Claim:
    """Where 3600 was an hour, 60 in its place is no hour in minutes. Milliseconds and the memory's own unit may be."""
    if token.value is None or token.value not in claim.values[1:]:
        return claim
    return claim._replace(values=(claim.values[0], token.value, token.value * 1000, token.value / 1000))


def _is_lost(claim: Claim, token: Token, new: Facts) -> bool:
    if claim.values:
        return new.numbers.isdisjoint(claim.values)
    return not re.search(rf"(?<!\w){re.escape(token.text)}(?!\w)", new.literal_text) and token.text not in new.roles


def _holds_for(claim: Claim, token: Token) -> bool:
    return not set(claim.values).isdisjoint(_numbers_in(token)) if claim.values else claim.text in token.text


def _is_telling(claim: Claim, token: Token) -> bool:
    """Whether the memory can hardly have this value by chance."""
    if claim.values:
        small = abs(claim.values[0]) <= (1 if claim.text[-1].isdigit() else 2) and claim.values[0] % 1 == 0
        return (not small or (claim.marked and token.value not in (0, 1, 2))) and (
            token.kind == "number" or claim.marked or claim.values[0] >= 10
        )
    if token.kind == "constant":
        return False
    return claim.marked or (claim.text.isupper() and len(claim.text) > 2) or len(claim.text.split()) > 2


def _names_label(claims: Claims, claim: Claim, label: str) -> bool:
    """Whether the sentence of a value also says what it is the value of."""
    parts = {part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", label)} - FUNCTION_WORDS
    if not parts or label == RETURN or claim.text.lower() in FUNCTION_WORDS - {"none"}:
        return False
    return parts <= set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", claims.sentence(claim)).lower()))


def _is_removed(before: set[str], after: set[str]) -> bool:
    """A comment that still has the name does not keep it alive, and nothing makes up for a parameter."""
    if "interface" in before:
        return "interface" not in after
    return not after or (after == {"comment"} and before != after)


def _means(claim: Claim, roles: set[str], prose: bool) -> bool:
    """Whether the memory's word is the code's name, and not the same word by chance."""
    word = claim.text
    if word.lower() in FUNCTION_WORDS or len(word) < 2:
        return False
    if claim.marked:
        return True
    if prose:
        return False
    if "interface" in roles:
        return True
    return "code" in roles and word.lower() not in COMMON_WORDS and not word.islower()
