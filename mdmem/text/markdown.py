"""The structure of markdown text, as CommonMark reads it: blocks, headings, sections, links and code spans.

Lines are indexes into `text.split("\\n")` and columns are indexes into a line, so both count from 0.
"""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

BlockKind = Literal["heading", "paragraph", "fence", "code", "html", "definition", "rule"]
LinkKind = Literal["inline", "reference", "definition", "image", "wiki", "embed", "autolink"]

_BLOCK_KINDS: dict[str, BlockKind] = {
    "fence": "fence",
    "code_block": "code",
    "html_block": "html",
    "definition": "definition",
    "hr": "rule",
}
# Text from a web page, or typed with Option still down, has a no-break space after the marks.
_PASTED_HEADING = re.compile("(?m)^(#{1,6})\u00a0")
_INLINE_MARKUP = re.compile(r"[`\[<]")


class Block(NamedTuple):
    """`lines[line:end]`. What a list or a quote holds is `nested`. A table is a paragraph."""

    kind: BlockKind
    line: int
    end: int
    text: str
    """Without the marks of the block or of what holds it. For a definition, its target."""
    nested: bool = False
    level: int = 0
    """Of a heading."""
    info: str = ""
    """What follows an opening fence, or a definition's label."""

    @property
    def name(self) -> str:
        """A heading's text, as sections are looked up."""
        return self.text.rstrip(":").casefold()


class Section(NamedTuple):
    """Its text, with its subsections, is `lines[start:end]`, and its heading `lines[top:start]`."""

    top: int
    start: int
    end: int


class CodeSpan(NamedTuple):
    """The position is that of `text`, inside the backticks."""

    text: str
    line: int
    column: int


class Link(NamedTuple):
    """`target` is as written, but for escapes: not percent-decoded. A wiki link's has no `|alias`."""

    kind: LinkKind
    target: str
    line: int
    column: int


class Prose(NamedTuple):
    """A paragraph or a heading. In `text`, code spans and link targets are blanked, so that only its words are left."""

    block: Block
    text: str
    code_spans: tuple[CodeSpan, ...]
    links: tuple[Link, ...]
    line_starts: tuple[int, ...]
    margins: tuple[int, ...]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column in the source of an offset in `text`, or in `block.text`, which is as long."""
        index = bisect_right(self.line_starts, offset) - 1
        return self.block.line + index, max(self.margins[index] + offset - self.line_starts[index], 0)


class Markdown:
    """Text with line feeds and without frontmatter. Blocks are parsed when first asked for, and inline markup apart."""

    def __init__(self, text: str, *, html: bool = True) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._html = html
        self._references: dict[str, Any] = {}

    @cached_property
    def blocks(self) -> list[Block]:
        from mdmem.text.commonmark import block_tokens

        tokens = block_tokens(_PASTED_HEADING.sub(r"\1 ", self.text), self._references, html=self._html)
        found = []
        for index, token in enumerate(tokens):
            if token.map is None:
                continue
            (line, end), nested = token.map, token.level > 0
            if token.type == "paragraph_open":
                found.append(Block("paragraph", line, end, tokens[index + 1].content, nested))
            elif token.type == "heading_open":
                found.append(Block("heading", line, end, tokens[index + 1].content, nested, int(token.tag[1])))
            elif kind := _BLOCK_KINDS.get(token.type):
                text, info = token.meta.get("url", token.content), token.meta.get("label", token.info.strip())
                found.append(Block(kind, line, end, text, nested, info=info))
        return found

    @cached_property
    def headings(self) -> list[Block]:
        """Those that divide the text. One in a quote or a list does not."""
        return [block for block in self.blocks if block.kind == "heading" and not block.nested]

    @property
    def fences(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "fence"]

    def section(self, name: str) -> Section | None:
        """The first whose heading, in lower case, is `name`."""
        for index, heading in enumerate(self.headings):
            if heading.name == name:
                later = (other.line for other in self.headings[index + 1 :] if other.level <= heading.level)
                return Section(heading.line, heading.end, next(later, len(self.lines)))
        return None

    @cached_property
    def prose(self) -> list[Prose]:
        return [self._read_inline(block) for block in self.blocks if block.kind in ("paragraph", "heading")]

    @property
    def code_spans(self) -> list[CodeSpan]:
        return [span for prose in self.prose for span in prose.code_spans]

    @property
    def links(self) -> list[Link]:
        """In order. A `reference` has the target of its `definition`, which is listed too."""
        definitions = (
            Link("definition", block.text, block.line, self.lines[block.line].find("["))
            for block in self.blocks
            # A footnote of one word, `[^1]: Yes.`, has the form of a definition.
            if block.kind == "definition" and not block.info.startswith("^")
        )
        inline = (link for prose in self.prose for link in prose.links)
        return sorted((*definitions, *inline), key=lambda link: (link.line, link.column))

    def _read_inline(self, block: Block) -> Prose:
        from mdmem.text.commonmark import inline_marks

        parts = block.text.split("\n")
        starts = tuple(accumulate((len(part) + 1 for part in parts[:-1]), initial=0))
        margins = tuple(_margin(self.lines[block.line + index], part) for index, part in enumerate(parts))
        prose = Prose(block, block.text, (), (), starts, margins)
        if not _INLINE_MARKUP.search(block.text):
            return prose
        words, spans, links = list(block.text), [], []
        for mark in inline_marks(block.text, self._references):
            if mark.kind == "code":
                spans.append(CodeSpan(mark.value, *prose.position(mark.start)))
            else:
                links.append(Link(mark.kind, mark.value, *prose.position(mark.start)))
            for index in range(*mark.hidden):
                words[index] = "\n" if words[index] == "\n" else " "
        return prose._replace(text="".join(words), code_spans=tuple(spans), links=tuple(links))


def _margin(source: str, part: str) -> int:
    """Where `part` starts in its line. The parser may have turned a leading tab into spaces."""
    words = part.lstrip()
    return source.rfind(words) - (len(part) - len(words))
