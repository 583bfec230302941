"""Making text safe for a terminal, by replacing the characters that it would take as commands."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# Control characters, and the marks that reorder text around them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36", "match": "1;33"}


def plain(text: str) -> str:
    """Line feeds and tabs stay; other control characters are shown as U+FFFD."""
    return _UNSAFE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return plain(text).replace("\n", " ").replace("\t", " ")


def short_line(text: str, longest: int) -> str:
    line = " ".join(plain(text).split())
    return line if len(line) <= longest else f"{line[:longest].rstrip()}…"


def without_commands(text: str) -> str:
    """A CI runner obeys a line that starts with `::`, and `##[` anywhere."""
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1\\::", text).replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


class Paint(NamedTuple):
    """Makes one line of a user's text safe and, if `enabled`, colours it."""

    enabled: bool = False

    def __call__(self, text: str, style: str) -> str:
        return f"\x1b[{_CODES[style]}m{one_line(text)}\x1b[0m" if self.enabled and text else one_line(text)

    def highlighted(self, text: str, spans: Iterable[tuple[int, int]]) -> str:
        pieces, position = [], 0
        for start, end in spans:
            pieces += [one_line(text[position:start]), self(text[start:end], "match")]
            position = end
        return "".join(pieces) + one_line(text[position:])


NO_COLOUR = Paint()
