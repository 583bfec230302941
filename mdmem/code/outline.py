"""The symbols of a file, and what a name refers to."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from mdmem.code.fingerprint import Block


class Definition(NamedTuple):
    names: tuple[str, ...]
    """From the outermost scope inwards."""
    block: Block
    weak: bool = False
    """A prototype or an assignment, which counts only if nothing else has the name."""
    text: str = ""
    """Its own text, where lines do not bound it: several keys can share one."""


class Symbol(NamedTuple):
    """All that a file defines under one name: overloads, a getter and its setter, the variants for each platform."""

    names: tuple[str, ...]
    blocks: tuple[Block, ...]
    texts: tuple[str, ...] = ()


class Outline:
    def __init__(self, definitions: Iterable[Definition]) -> None:
        groups: dict[tuple[str, ...], list[Definition]] = {}
        for definition in definitions:
            groups.setdefault(definition.names, []).append(definition)
        self.symbols = [
            Symbol(names, _blocks(group), tuple(each.text for each in group if each.text))
            for names, group in groups.items()
        ]
        self.scopes = {symbol.names[:-1] for symbol in self.symbols}
        self._by_name = {symbol.names: symbol for symbol in self.symbols}
        self._by_last_name: dict[str, list[Symbol]] = {}
        for symbol in self.symbols:
            self._by_last_name.setdefault(symbol.names[-1], []).append(symbol)

    @property
    def last_names(self) -> Collection[str]:
        return self._by_last_name.keys()

    def matching(self, name: str) -> list[Symbol]:
        """The symbol with this full name or, failing that, those whose name ends with it."""
        return self.with_stored_name(name) or self.ending_with(split_name(name))

    def with_stored_name(self, name: str) -> list[Symbol]:
        """What a stored name still refers to after an edit. A method does not stand in for a function of that name."""
        symbol = self._by_name.get(split_name(name))
        return [symbol] if symbol else []

    def name_of(self, symbol: Symbol) -> str:
        """The name to store."""
        return ".".join(symbol.names)

    def nearest_first(self, name: str) -> list[Symbol]:
        """Every symbol: first those that a mistyped or partial name may mean."""
        from difflib import get_close_matches

        last = "".join(split_name(name)[-1:])
        holding = [each for each in self.last_names if last.casefold() in each.casefold()]
        near = [*get_close_matches(last, list(self.last_names)), *holding]
        return list(dict.fromkeys([*(symbol for each in near for symbol in self._by_last_name[each]), *self.symbols]))

    def ending_with(self, names: tuple[str, ...]) -> list[Symbol]:
        candidates = self._by_last_name.get(names[-1], []) if names else []
        return [symbol for symbol in candidates if symbol.names[-len(names) :] == names]


@lru_cache(1024)
def split_name(name: str) -> tuple[str, ...]:
    """`A.b`, `A::b`, Ruby's `A#b` and Go's `(*A).b` are one name, as are `a[0]` and `a.0`. `A.#b` keeps its `#`."""
    name = re.sub(r"^\(\*?(\w+)\)", r"\1", "".join(name.split()))
    name = re.sub(r"\[(\d+)\]", r".\1", name)
    if not name.endswith("operator()"):
        name = name.removesuffix("()")
    return tuple(part for part in re.split(r"::|\.|(?<=\w)#", name) if part)


def _blocks(group: list[Definition]) -> tuple[Block, ...]:
    strong = [definition for definition in group if not definition.weak]
    return tuple(sorted({definition.block for definition in strong or group}))
