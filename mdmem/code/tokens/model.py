"""Code as a list of tokens, which two spellings of the same code share."""

import re
from typing import Literal, NamedTuple

Kind = Literal["syntax", "name", "number", "string", "constant"]
Role = Literal["code", "interface", "local", "type", "annotation", "comment"]

_NUMBER = re.compile(
    r"(?P<whole>-?(?:0x[\da-f]+|0b[01]+|0o[0-7]+))(?P<tail>\w*)"
    r"|(?P<decimal>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?P<suffix>\w*)"
)
_LONGEST_NUMBER = 100
_CONSTANTS = ("true", "false", "none", "null", "nil")


class Token(NamedTuple):
    kind: Kind
    text: str
    """In its plainest spelling. A string has no quotes."""
    role: Role = "code"
    """`interface` is a parameter, a field or a key. Annotations and comments do not run."""
    slot: int = -1
    """Which of its function's locals it is, in the order in which they are bound."""
    value: float | None = None
    factors: tuple[float, ...] = ()
    """The numbers that `value` was worked out from, as in `15 * 60`."""

    @property
    def runs(self) -> bool:
        return self.role not in ("annotation", "comment")

    @property
    def is_literal(self) -> bool:
        return self.kind in ("number", "string", "constant")


def syntax(text: str) -> Token:
    return Token("syntax", text)


def number(text: str, *, octal: bool = False) -> Token | None:
    """`1_000` is `1000` and `0x10` is `16`, but `1.0` and `1L` are not `1`. With `octal`, `010` is `8`."""
    found = _NUMBER.fullmatch(re.sub(r"[_']", "", text.lower())) if len(text) <= _LONGEST_NUMBER else None
    if not found:
        return None
    value: float
    if found["whole"]:
        value = int(found["whole"], 0)
    elif octal and re.fullmatch(r"0[0-7]+", found["decimal"]):
        value = int(found["decimal"], 8)
    else:
        value = int(found["decimal"]) if found["decimal"].lstrip("+-").isdigit() else float(found["decimal"])
    return Token("number", f"{value}{found['tail'] or found['suffix'] or ''}", value=value)


def word(text: str, role: Role = "code") -> Token:
    """Any token but a string, told by its look."""
    if text.lower() in _CONSTANTS:
        return Token("constant", text, role)
    if text[:1].isdigit() and (found := number(text)):
        return found._replace(role=role)
    return Token("name" if text[:1].isalpha() or text[:1] in "_$@#" else "syntax", text, role)


def words(text: str, role: Role = "code") -> list[Token]:
    """The tokens of text for which there is no parser."""
    return [word(each, role) for each in re.findall(r"\d+(?:\.\d+)+|\w+|\S", text)]


def same_behaviour(old: list[Token], new: list[Token]) -> bool:
    old, new = [token for token in old if token.runs], [token for token in new if token.runs]
    if len(old) != len(new):
        return False
    pairs = list(zip(old, new, strict=True))
    return all(one[:2] == other[:2] for one, other in pairs) or all(
        one.slot == other.slot and (one.slot >= 0 or one[:2] == other[:2]) for one, other in pairs
    )
