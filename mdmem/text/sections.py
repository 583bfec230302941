"""The parts of a memory's body: the opening paragraph, and the Why, Impact, Facts and Details sections."""

import re
from collections.abc import Iterator
from itertools import accumulate, dropwhile
from typing import NamedTuple

from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Part
from mdmem.text.markdown import Block, Markdown, Section

SECTION_NAMES = ("why", "impact", "facts", "details")

_NAMES = "|".join(SECTION_NAMES)
_LABEL = re.compile(rf"\*\*({_NAMES})(?::\*\*|\*\*:)\s*", re.IGNORECASE)
_MAY_START_A_SECTION = re.compile(rf"\n[ \t#*]*+(?:{_NAMES})(?:[:*]|[# \t]*+$)", re.IGNORECASE | re.MULTILINE)
_ANY_LABEL = re.compile(r"\*\*[^*]{1,40}(?::\*\*|\*\*:)")
_FOOTNOTE = re.compile(r"\[\^[^\]\s]{1,100}\]:")
_OPENING_CHARACTERS = 4000


class _Place(NamedTuple):
    """A section, or else a paragraph whose text starts at `column`, after its label."""

    top: int
    start: int
    end: int
    column: int = 0


def parse_needed(body: str) -> Markdown:
    """The body, or only its opening if it has no section. Parsing is slow, and most notes have none."""
    end = body.find("\n\n", _OPENING_CHARACTERS)
    return Markdown(body if end < 0 or _MAY_START_A_SECTION.search("\n" + body) else body[:end])


def find_parts(markdown: Markdown, opening: int | None = None) -> tuple[Part, ...]:
    """Where `what` and each recognised section are. `what` starts no earlier than the line `opening`."""
    offsets = list(accumulate((len(line) + 1 for line in markdown.lines), initial=0))
    parts = []
    places = _places(markdown)
    if opening is not None and "what" in places and opening > places["what"].start:
        ends = (end for _, end in _paragraphs(markdown, len(markdown.lines)) if end > opening)
        if not any(place.top <= opening < place.end for name, place in places.items() if name != "what"):
            places["what"] = _Place(opening, opening, next(ends, opening + 1))
    for name, place in places.items():
        own = [block for block in _blocks_in(markdown, place) if not _stands_apart(block)]
        end = min(own[-1].end, place.end) if own else place.start
        parts.append((name, offsets[place.start] + place.column, offsets[end]))
    return tuple(parts)


def sections(body: str) -> dict[str, str]:
    return {name: text for name, start, end in find_parts(parse_needed(body)) if (text := body[start:end].strip())}


def with_section(body: str, name: str, text: str) -> str:
    """`body` with the section set to `text`, or without it if `text` is empty.

    Link definitions, footnotes and comments that stand in the section stay, since they belong to the whole note.
    """
    markdown, text = Markdown(body), _with_closed_fence(text.strip()).strip()
    lines, place = markdown.lines, _places(markdown).get(name)
    if place is None:
        return appended(body, f"## {name.title()}\n\n{text}") if text else body
    blocks = _blocks_in(markdown, place)
    _refuse_hidden_headings(markdown, blocks, name)
    own = [block for block in blocks if not _stands_apart(block)]
    end = min(own[-1].end, place.end) if own else place.start
    kept = [lines[block.line : block.end] for block in blocks if _stands_apart(block) and block.line < end]
    if not text:
        new = []
    elif place.column:
        new = [f"{lines[place.top][: place.column].rstrip()} {text}"]
    else:
        new = [*lines[place.top : place.start], "", text]
    for block_lines in kept:
        new += [*([""] if new else []), *block_lines] if block_lines[0] not in text else []
    above, rest = lines[: place.top], lines[end:]
    if not new:
        rest = list(dropwhile(lambda line: not line.strip(), rest))
        if rest and place.column and above and above[-1].strip():
            rest = lines[end:]
        elif not rest and above and above[-1]:
            rest = [""]
    elif not rest or (rest[0].strip() and not place.column):
        rest.insert(0, "")
    return "\n".join([*above, *new, *rest])


def with_added_section(body: str, name: str, text: str) -> str:
    """As `with_section`, but what the section already says stays, and `text` follows it."""
    present = sections(body).get(name, "")
    return body if text.strip() == present else with_section(body, name, f"{present}\n\n{text}")


def later_paragraphs(body: str, name: str) -> list[str]:
    """Those of the section after its first. Lists and code are left out, as part of what leads to them."""
    markdown = Markdown(body)
    place = _places(markdown).get(name)
    own = [block for block in _blocks_in(markdown, place) if not _stands_apart(block)] if place else []
    return [block.text for block in own[1:] if block.kind in ("paragraph", "heading") and not block.nested]


def appended(body: str, text: str) -> str:
    """`body` with one more paragraph."""
    if not body.strip():
        return text.strip("\n") + "\n"
    body = _with_closed_fence(body)
    gap = "" if body.endswith("\n\n") else "\n" if body.endswith("\n") else "\n\n"
    return body + gap + text.strip("\n") + "\n"


def _places(markdown: Markdown) -> dict[str, _Place]:
    present = {heading.name for heading in markdown.headings}
    found = {
        name: _Place(section.top, section.start, _own_end(markdown, section))
        for name in SECTION_NAMES
        if name in present and (section := markdown.section(name))
    }
    for line, end in _paragraphs(markdown, min((place.top for place in found.values()), default=len(markdown.lines))):
        label = _LABEL.match(markdown.lines[line])
        found.setdefault(label[1].lower() if label else "what", _Place(line, line, end, label.end() if label else 0))
    return {name: found[name] for name in ("what", *SECTION_NAMES) if name in found}


def _own_end(markdown: Markdown, section: Section) -> int:
    """Return the line where a section ends: at the next known section, a rule, or the end of an outer HTML element."""
    has_html = False
    for block in _blocks_in(markdown, section):
        if block.nested:
            continue
        is_next = block.kind == "heading" and block.name in SECTION_NAMES
        is_closing = block.kind == "html" and block.text.lstrip().startswith("</") and not has_html
        if is_next or is_closing or block.kind == "rule":
            return block.line
        has_html = has_html or (block.kind == "html" and not _stands_apart(block))
    return section.end


def _paragraphs(markdown: Markdown, stop: int) -> Iterator[tuple[int, int]]:
    """The runs of blocks that no blank line or heading divides, so that a list stays with the line that leads to it.

    A labelled line such as `**Why:** …` starts a run, which any other label ends.
    """
    start = end = 0
    lines = markdown.lines
    for block in markdown.blocks:
        if block.line >= stop:
            break
        if block.kind in ("heading", "rule") or _stands_apart(block):
            continue
        if block.line > end or not end:
            if end:
                yield start, end
            start = block.line
        for index in range(block.line, block.end) if block.kind == "paragraph" else ():
            is_label = index > start and _ANY_LABEL.match(lines[index])
            if is_label and (_LABEL.match(lines[index]) or _LABEL.match(lines[start])):
                yield start, index
                start = index
        end = block.end
    if end:
        yield start, end


def _blocks_in(markdown: Markdown, place: _Place | Section) -> list[Block]:
    return [block for block in markdown.blocks if block.end > place.start and block.line < place.end]


def _stands_apart(block: Block) -> bool:
    if block.kind == "html":
        return block.text.lstrip().startswith("<!--")
    return block.kind == "definition" or (block.kind == "paragraph" and bool(_FOOTNOTE.match(block.text)))


def _refuse_hidden_headings(markdown: Markdown, blocks: list[Block], name: str) -> None:
    """Refuse the edit if an unclosed fence or HTML block runs over a heading, which the edit would remove."""
    for block in blocks:
        is_open = (block.kind == "html" and not _stands_apart(block)) or _is_open_fence(block)
        if is_open and re.search(r"(?m)^#{1,6} ", block.text):
            raise InvalidInputError(
                f"not saved: it is not clear where the {name.title()} section ends, since "
                f"{markdown.lines[block.line].strip()[:40]!r} in it runs on over a heading. Close it first."
            )


def _is_open_fence(block: Block) -> bool:
    content_lines = len(block.text.removesuffix("\n").split("\n")) if block.text else 0
    return block.kind == "fence" and not block.nested and block.end - block.line < content_lines + 2


def _with_closed_fence(text: str) -> str:
    """Close a fence that `text` leaves open, so that what is added after it is not read as code."""
    if "```" not in text and "~~~" not in text:
        return text
    markdown = Markdown(text.removesuffix("\n") + "\n")
    last = markdown.blocks[-1]
    if not _is_open_fence(last):
        return text
    opening = markdown.lines[last.line].strip()
    return f"{markdown.text}{opening[: len(opening) - len(opening.lstrip(opening[0]))]}\n"
