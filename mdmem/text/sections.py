"""The parts of a memory's body: the opening paragraph, and the Why, Impact, Facts and Details sections."""

import re
from collections.abc import Iterator
from itertools import accumulate

from mdmem.model.memory import Part
from mdmem.text.markdown import Markdown

SECTION_NAMES = ("why", "impact", "facts", "details")

_NAMES = "|".join(SECTION_NAMES)
_LABEL = re.compile(rf"\*\*({_NAMES})(?::\*\*|\*\*:)\s*", re.IGNORECASE)
_MAY_START_A_SECTION = re.compile(rf"\n[ \t#*]*+(?:{_NAMES})[:*# \t]*+(?:(?<=[:*] )|$)", re.IGNORECASE | re.MULTILINE)
_OPENING_CHARACTERS = 4000


def parse_needed(body: str) -> Markdown:
    """The body, or only its opening if it has no section. Parsing is slow, and most notes have none."""
    end = body.find("\n\n", _OPENING_CHARACTERS)
    return Markdown(body if end < 0 or _MAY_START_A_SECTION.search("\n" + body) else body[:end])


def find_parts(markdown: Markdown) -> tuple[Part, ...]:
    """Where `what` and each recognised section are."""
    text = markdown.text
    offsets = list(accumulate((len(line) + 1 for line in markdown.lines), initial=0))
    present = {heading.name for heading in markdown.headings}
    spans = {name: span for name in SECTION_NAMES if name in present and (span := markdown.section(name))}
    found = {name: (offsets[span.start], offsets[span.end]) for name, span in spans.items()}
    for line, end in _paragraphs(markdown, min((span.top for span in spans.values()), default=len(markdown.lines))):
        label = _LABEL.match(text, offsets[line], offsets[end])
        found.setdefault(label[1].lower() if label else "what", (label.end() if label else offsets[line], offsets[end]))
    return tuple((name, *found[name]) for name in ("what", *SECTION_NAMES) if name in found)


def sections(body: str) -> dict[str, str]:
    return {name: text for name, start, end in find_parts(parse_needed(body)) if (text := body[start:end].strip())}


def _paragraphs(markdown: Markdown, stop: int) -> Iterator[tuple[int, int]]:
    """The runs of blocks that no blank line or heading divides, so that a list stays with the line that leads to it."""
    start = end = 0
    for block in markdown.blocks:
        if block.line >= stop:
            break
        if block.kind in ("heading", "definition", "rule"):
            continue
        if block.line > end or not end:
            if end:
                yield start, end
            start = block.line
        end = block.end
    if end:
        yield start, end


def with_section(body: str, name: str, text: str) -> str:
    """`body` with the section set to `text`, or without it if `text` is empty."""
    markdown = Markdown(body)
    lines, span = markdown.lines, markdown.section(name)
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
