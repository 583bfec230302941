"""A note's headings with their anchors, and the pieces into which a long note is cut for searching."""

import html
import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from mdmem.model.sections import NoteSection, line_range
from mdmem.text.markdown import Block, Markdown

LONG_CHARACTERS = 2400
"""A note with a longer body is searched by section. This is about 400 words."""
_LONGEST_PIECE, _USUAL_PIECE = 3000, 1600
_LONGEST_TITLE = 500
OWN_ANCHOR = re.compile(r"\{:? ?#([\w.:-]+)[^{}]*\}$")
_LITERAL = re.compile(r"(`++)(.+?)\1|\\([^\w\s]|_)")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_NOT_SHOWN = re.compile(r"<!--.*?-->|</?[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>|!\[[^\[\]]*\]\([^()]*\)")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|~~)(?=\S)(.+?)(?<=\S)\1(?!\w)")


def outline(markdown: Markdown, first_line: int = 1) -> tuple[NoteSection, ...]:
    """Each heading, with the lines of its text and its subsections. `first_line` is where the text starts in its file.

    An anchor is GitHub's, with `-1`, `-2` after a repeated one, unless the heading gives its own as `{#name}`.
    """
    found: list[NoteSection] = []
    enclosing: list[tuple[int, int]] = []
    seen = Counter[str]()

    def close(level: int, stop: int) -> None:
        while enclosing and enclosing[-1][0] >= level:
            index = enclosing.pop()[1]
            found[index] = found[index]._replace(end=first_line + _last_filled(markdown, stop))

    for block in markdown.blocks:
        if block.kind != "heading":
            continue
        title, anchor = _title_and_anchor(block)
        repeats, seen[anchor] = seen[anchor], seen[anchor] + 1
        # A heading in a quote or a list takes up its anchor, but divides nothing.
        if not block.nested:
            close(block.level, block.line)
            parents = tuple(found[index].title for _, index in enclosing)
            enclosing.append((block.level, len(found)))
            line = first_line + block.line
            anchor = f"{anchor}-{repeats}" if repeats else anchor
            found.append(NoteSection(title, anchor, line, line, first_line + block.end, parents))
    close(0, len(markdown.lines))
    return tuple(found)


def anchor_of(title: str) -> str:
    """GitHub keeps letters, marks, digits, `_` and `-`, in lower case, and makes a hyphen of each space."""
    kept = (each for each in title.lower() if each in " -_" or unicodedata.category(each)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def cut_into_pieces(markdown: Markdown, headings: Sequence[NoteSection], first_line: int) -> tuple[NoteSection, ...]:
    """The text between each heading and the next, cut at paragraphs where it is long. A short note has no pieces."""
    if len(markdown.text) <= LONG_CHARACTERS:
        return ()
    offsets = list(accumulate((len(line) + 1 for line in markdown.lines), initial=0))
    breaks = list(_breaks(markdown, offsets))
    opening = NoteSection("", "", first_line, first_line, first_line)
    stops = [*(each.line - first_line for each in headings), len(markdown.lines)]
    pieces = []
    for section, stop in zip((opening, *headings), stops, strict=True):
        start = section.start - first_line
        # A licence in a comment above the title would otherwise stand for the note.
        text = "\n".join(markdown.lines[start:stop]).strip()
        if not text or (section is opening and text.startswith("<!--") and text.find("-->") == len(text) - len("-->")):
            continue
        cuts = _cuts(breaks[bisect_left(breaks, start + 1) : bisect_left(breaks, stop)], offsets, start, stop)
        for top, bottom in pairwise([start, *cuts, stop]):
            line = section.line if top == start else first_line + top
            end = first_line + _last_filled(markdown, bottom)
            anchor = section.anchor or line_range(line, end)
            pieces.append(section._replace(anchor=anchor, line=line, end=end, start=first_line + top))
    return tuple(pieces) if len(pieces) > 1 else ()


def _title_and_anchor(heading: Block) -> tuple[str, str]:
    text = " ".join(heading.text[:_LONGEST_TITLE].split())
    own = OWN_ANCHOR.search(text)
    # Code is written with character references for a moment, so that nothing in it is taken for markup.
    text = _LITERAL.sub(
        lambda found: "".join(f"&#{ord(each)};" for each in found[2] or found[3]), text[: own.start()] if own else text
    )
    title = html.unescape(_EMPHASIS.sub(r"\2", _LINK.sub(r"\1", _NOT_SHOWN.sub("", text)))).strip()
    return title, own[1] if own else anchor_of(title)


def _last_filled(markdown: Markdown, stop: int) -> int:
    return next((index for index in range(stop - 1, 0, -1) if markdown.lines[index].strip()), 0)


def _breaks(markdown: Markdown, offsets: list[int]) -> Iterator[int]:
    """The lines at which a piece may start. A block that is too long itself, such as a table, breaks at any line."""
    for block in markdown.blocks:
        if offsets[block.end] - offsets[block.line] > _LONGEST_PIECE:
            yield from (line for line in range(block.line, block.end) if markdown.lines[line].strip())
        elif block.kind not in ("fence", "code"):
            # Code stays with the paragraph that leads to it.
            yield block.line


def _cuts(breaks: list[int], offsets: list[int], start: int, stop: int) -> list[int]:
    """Those of `breaks` that divide the lines from `start` to `stop` into pieces of about the usual size."""
    cuts = [start]
    for line in breaks if offsets[stop] - offsets[start] > _LONGEST_PIECE else ():
        if offsets[line] - offsets[cuts[-1]] >= _USUAL_PIECE and offsets[stop] - offsets[line] >= _USUAL_PIECE / 2:
            cuts.append(line)
    return cuts[1:]
