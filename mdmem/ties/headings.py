"""The symbols of a markdown file: each heading, with its text and subsections."""

import re
from collections.abc import Iterator, Sequence

from mdmem.ties.outline import Definition, Outline, Symbol

SEPARATOR = " > "

_ATX = re.compile(r" {0,3}(#{1,6})[ \t](.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)\s*")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_NOT_A_PARAGRAPH = re.compile(r" {4}|\t|\s*(?:[-*+] |\d+[.)] |[>|<]|[-=*_]+\s*$|$)")


class HeadingOutline(Outline):
    """Headings go by their text or by their link anchor, and by `Parent > Child` where one is used twice."""

    def matching(self, name: str) -> list[Symbol]:
        name = " ".join(name.split())
        if exact := [symbol for symbol in self.symbols if SEPARATOR.join(symbol.names) == name]:
            return exact
        names = tuple(name.split(SEPARATOR))
        anchors = [_anchor(part) for part in names]
        return (
            self._ending_with((name,))
            or self._ending_with(names)
            or [symbol for symbol in self.symbols if [_anchor(part) for part in symbol.names[-len(names) :]] == anchors]
        )

    def with_stored_name(self, name: str) -> list[Symbol]:
        return self.matching(name)

    def name_of(self, symbol: Symbol) -> str:
        """As short as is clear, so that a new title for the page does not orphan its sections."""
        for length in range(1, len(symbol.names)):
            if len(self._ending_with(symbol.names[-length:])) == 1:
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
    fence = ""
    paragraph = None
    for index in range(_body_start(lines), len(lines)):
        line = lines[index]
        if fence:
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif (atx := _ATX.fullmatch(line)) and (words := atx[2].split()):
            yield index, len(atx[1]), " ".join(words if words[-1].strip("#") else words[:-1])
        elif paragraph is not None and (underline := _UNDERLINE.fullmatch(line)):
            yield paragraph, 1 if "=" in underline[1] else 2, " ".join(" ".join(lines[paragraph:index]).split())
        elif not _NOT_A_PARAGRAPH.match(line):
            paragraph = index if paragraph is None else paragraph
            continue
        paragraph = None


def _body_start(lines: Sequence[str]) -> int:
    marker = lines[0].rstrip() if lines else ""
    if marker not in ("---", "+++"):
        return 0
    return next((index + 1 for index in range(1, len(lines)) if lines[index].rstrip() == marker), 0)


def _anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.casefold()).strip().replace(" ", "-") or title
