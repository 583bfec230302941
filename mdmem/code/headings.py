"""The symbols of a markdown file: each heading, with its text and subsections."""

import re
from collections.abc import Iterator, Sequence

from mdmem.code.outline import Definition, Outline, Symbol
from mdmem.text.markdown import Markdown

SEPARATOR = " > "

_ATX = re.compile(r" {0,3}#+[ \t]")
_NOT_A_TITLE = re.compile(r" {4}|\t|\s*(?:[-*+] |\d+[.)] |[>|<]|[-=*_]+\s*$)")


class HeadingOutline(Outline):
    """Headings go by their text or by their link anchor, and by `Parent > Child` where one is used twice."""

    def matching(self, name: str) -> list[Symbol]:
        name = " ".join(name.split())
        if exact := [symbol for symbol in self.symbols if SEPARATOR.join(symbol.names) == name]:
            return exact
        names = tuple(name.split(SEPARATOR))
        anchors = [_anchor(part) for part in names]
        return (
            self.ending_with((name,))
            or self.ending_with(names)
            or [symbol for symbol in self.symbols if [_anchor(part) for part in symbol.names[-len(names) :]] == anchors]
        )

    def with_stored_name(self, name: str) -> list[Symbol]:
        return self.matching(name)

    def name_of(self, symbol: Symbol) -> str:
        """As short as is clear, so that a new title for the page does not orphan its sections."""
        for length in range(1, len(symbol.names)):
            if len(self.ending_with(symbol.names[-length:])) == 1:
                return SEPARATOR.join(symbol.names[-length:])
        return SEPARATOR.join(symbol.names)


def headings(lines: Sequence[str]) -> list[Definition]:
    found: list[Definition] = []
    enclosing: list[tuple[int, int]] = []
    for line, level, title in _heading_lines(lines):
        while enclosing and enclosing[-1][0] >= level:
            _, index = enclosing.pop()
            found[index] = found[index]._replace(block=(found[index].block[0], line))
        parents = found[enclosing[-1][1]].names if enclosing else ()
        enclosing.append((level, len(found)))
        found.append(Definition((*parents, title), (line, len(lines))))
    return found


def _heading_lines(lines: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Where a section ends is part of its stored hash, so which headings count must not change.

    Those between HTML tags do. Those after a quote's or a list's mark do not, nor does an underlined table or tag.
    """
    start = _body_start(lines)
    for block in Markdown("\n".join(lines[start:]), html=False).blocks:
        if block.kind != "heading":
            continue
        top, underline = start + block.line, start + block.end - 1
        if top == underline:
            if _ATX.match(lines[top]) and lines[top].split()[1:]:
                yield top, block.level, " ".join(block.text.split())
        elif not _NOT_A_TITLE.match(lines[underline - 1]):
            top = next(
                (index + 1 for index in range(underline - 1, top - 1, -1) if _NOT_A_TITLE.match(lines[index])), top
            )
            yield top, block.level, " ".join(" ".join(lines[top:underline]).split())


def _body_start(lines: Sequence[str]) -> int:
    marker = lines[0].rstrip() if lines else ""
    if marker not in ("---", "+++"):
        return 0
    return next((index + 1 for index in range(1, len(lines)) if lines[index].rstrip() == marker), 0)


def _anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.casefold()).strip().replace(" ", "-") or title
