"""The names and the values in some code."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from mdmem.code.tokens.model import Token, syntax, words
from mdmem.text.english import UNITS, words_of

RETURN = "return"
_OPERATORS = frozenset("+ - += -= < > <= >= == != === !== % [ << >>".split())
# Up to here a string is a value, such as `30s` or `postgres:15`. A longer one is a message.
_SHORT_STRING = 30


class Setting(NamedTuple):
    """A literal, and the name before it: its key, its variable, or `return`."""

    label: str
    token: Token
    is_adjacent: bool = True
    """False if another literal stands between the two, as for the 50 of `max(width - 2, 50)`."""
    is_operand: bool = False
    """Whether it is only part of a sum, a comparison or an index."""


class Facts:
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
        label, is_adjacent = "", True
        for previous, token in pairwise([syntax(""), *self.tokens]):
            if token.runs and token.is_literal:
                is_operand = previous.kind == "syntax" and previous.text in _OPERATORS
                settings[label, token.text] = Setting(label, token, is_adjacent, is_operand)
                is_adjacent = False
            elif token[:2] == ("syntax", RETURN) or (token.runs and token.role != "type" and token.kind == "name"):
                label, is_adjacent = token.text, True
        return settings

    @cached_property
    def numbers(self) -> set[float]:
        """`minutes=15` also has 900."""
        found = {value for setting in self.settings.values() for value in numbers_in(setting.token)}
        for label, token, *_ in self.settings.values():
            units = [unit for unit in words_of(label) if len(unit) > 1]
            found.update(token.value * factor for unit in units for factor in UNITS.get(unit, ()) if token.value)
        return found

    @cached_property
    def vocabulary(self) -> set[str]:
        """The words that its names and strings are made of."""
        return {word for name, roles in self.roles.items() if roles != {"comment"} for word in words_of(name)}

    @cached_property
    def factors(self) -> set[float]:
        return {factor for token in self.tokens for factor in token.factors}

    @cached_property
    def literal_text(self) -> str:
        return "\n".join(text for _, text in self.settings)


def numbers_in(token: Token) -> list[float]:
    if token.kind == "string" and len(token.text) <= _SHORT_STRING and " " not in token.text:
        return [each.value for each in words(token.text) if each.value is not None]
    return [] if token.value is None else [token.value]
