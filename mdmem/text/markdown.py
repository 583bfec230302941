"""The parts of a memory's body: the opening paragraph, and the Why, Impact, Facts and Details sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SECTION_NAMES = ("why", "impact", "facts", "details")

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_LABEL = re.compile(r"\*\*(why|impact|facts|details)(?::\*\*|\*\*:)\s*(.*)", re.IGNORECASE | re.DOTALL)


class Heading(NamedTuple):
    line: int
    level: int
    text: str
    height: int = 1
    """Two lines, if it is underlined."""

    @property
    def name(self) -> str:
        return self.text.rstrip(":").casefold()


class Span(NamedTuple):
    """A section's text is `lines[start:end]`, and its heading `lines[top:start]`."""

    top: int
    start: int
    end: int


def prose_lines(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines outside fenced code, with their indexes."""
    fence = ""
    for index, line in enumerate(lines):
        found = _FENCE.match(line)
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence):
            fence = ""
        elif not fence:
            yield index, line


def headings(lines: list[str]) -> Iterator[Heading]:
    above = ""
    for index, line in prose_lines(lines):
        if found := _HEADING.match(line):
            text = found[2].strip()
            open_text = text.rstrip("#")
            yield Heading(index, len(found[1]), open_text.strip() if open_text.endswith(" ") else text)
        elif above and line.startswith("===") and not line.strip("= \r\n"):
            yield Heading(index - 1, 1, above, height=2)
        above = "" if found else line.strip()


def section_span(lines: list[str], name: str) -> Span | None:
    found = list(headings(lines))
    for position, heading in enumerate(found):
        if heading.name == name:
            later = (other.line for other in found[position + 1 :] if other.level <= heading.level)
            return Span(heading.line, heading.line + heading.height, next(later, len(lines)))
    return None


def sections(body: str) -> dict[str, str]:
    """`what` and each recognised section that the body has."""
    lines = body.split("\n")
    spans = {name: span for name in SECTION_NAMES if (span := section_span(lines, name))}
    found = {name: "\n".join(lines[start:end]).strip() for name, (_, start, end) in spans.items()}
    titles = {heading.line + offset for heading in headings(lines) for offset in range(heading.height)}
    opening = lines[: min((span.top for span in spans.values()), default=len(lines))]
    prose = "\n".join("" if index in titles else line.rstrip() for index, line in enumerate(opening))
    for paragraph in filter(None, map(str.strip, prose.split("\n\n"))):
        labelled = _LABEL.match(paragraph)
        found.setdefault(labelled[1].lower() if labelled else "what", labelled[2] if labelled else paragraph)
    return {name: found[name] for name in ("what", *SECTION_NAMES) if found.get(name)}


def with_section(body: str, name: str, text: str) -> str:
    """`body` with the section set to `text`, or without it if `text` is empty."""
    lines = body.split("\n")
    span = section_span(lines, name)
    if span is None:
        return appended(body, f"## {name.title()}\n\n{text.strip()}") if text.strip() else body
    top, start, end = span
    replacement = [*lines[top:start], "", text.strip(), ""] if text.strip() else []
    return "\n".join([*lines[:top], *replacement, *lines[end:]])


def appended(body: str, text: str) -> str:
    """`body` with one more paragraph."""
    if not body.strip():
        return text.strip("\n") + "\n"
    gap = "" if body.endswith("\n\n") else "\n" if body.endswith("\n") else "\n\n"
    return body + gap + text.strip("\n") + "\n"
