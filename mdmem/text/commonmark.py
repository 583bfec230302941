"""markdown-it-py, set up for `markdown.py`: with wiki links, inline positions, and a cost in line with the text.

Importing it is slow, so only `markdown.py` does, and only once there is something to parse.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

MarkKind = Literal["code", "inline", "reference", "image", "wiki", "embed", "autolink"]

_DEEPEST = 16
WIKI_LINK = re.compile(r"(?<!\w)(!?)\[\[(\w[^\[\]|\n]{0,400}+)(?:\|[^\[\]\n]{0,200}+)?\]\](?!\()")


class Mark(NamedTuple):
    """A code span or a link in a block's text. `hidden` is the part of it that is not read as words."""

    kind: MarkKind
    value: str
    start: int
    hidden: tuple[int, int]


def block_tokens(text: str, references: dict[str, Any], *, html: bool) -> list[Token]:
    """Adds the text's link definitions to `references`."""
    parser, tokens = _parser(html), list[Token]()
    # Not `parser.parse`, which would count a lone carriage return as a line and parse inline markup too.
    parser.block.parse(text, parser, {"references": references}, tokens)
    return tokens


def inline_marks(text: str, references: dict[str, Any]) -> list[Mark]:
    parser, marks = _parser(True), list[Mark]()
    parser.inline.parse(text, parser, {"references": references, "text": text, "marks": marks}, [])
    return sorted(marks, key=lambda mark: mark.start)


class _MarkdownParser(MarkdownIt):
    """Nothing is rendered from this parser, so a target stays as it was written."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


@cache
def _parser(html: bool) -> MarkdownIt:
    parser = _MarkdownParser("commonmark", {"html": html, "inline_definitions": True})
    parser.disable(["emphasis", "entity", "html_inline", "newline"])
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("blockquote", _quote, {"alt": [*interrupts, "list"]})
    parser.block.ruler.at("list", _list, {"alt": interrupts})
    parser.inline.ruler.at("backticks", _recording(rules_inline.backtick, _code_mark))
    parser.inline.ruler.at("link", _recording(rules_inline.link, _link_mark))
    parser.inline.ruler.at("image", _recording(rules_inline.image, _image_mark))
    parser.inline.ruler.at("autolink", _recording(rules_inline.autolink, _autolink_mark))
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    return parser


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library's rule looks ahead to the next blank line for each quote, which is quadratic where there is none."""
    stop = start
    while stop < end and state.src.startswith(">", state.bMarks[stop] + state.tShift[stop]):
        stop += 1
        if silent or state.level >= _DEEPEST:
            break
    return stop > start and state.level < _DEEPEST and rules_block.blockquote(state, start, stop, silent)


def _list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A deeper list is read as paragraphs. At its own limit, the library would skip the rest of the text."""
    return (silent or state.level < _DEEPEST) and rules_block.list_block(state, start, end, silent)


def _recording(
    rule: Callable[[StateInline, bool], bool], describe: Callable[[StateInline, int, Token], Mark]
) -> Callable[[StateInline, bool], bool]:
    """Inline tokens have no position, so it is noted as the rule runs."""

    def run(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        # An image's description is parsed as a text of its own.
        if not silent and state.src is state.env["text"]:
            token = next((token for token in state.tokens[count:] if token.type != "text"), None)
            if token:
                state.env["marks"].append(describe(state, start, token))
        return True

    return run


def _code_mark(state: StateInline, start: int, token: Token) -> Mark:
    padding = (state.pos - start - len(token.content)) // 2
    return Mark("code", token.content, start + padding, (start, state.pos))


def _link_mark(state: StateInline, start: int, token: Token) -> Mark:
    end = state.pos
    label_end = state.md.helpers.parseLinkLabel(state, start)
    kind: MarkKind = "inline" if state.src[end - 1] == ")" else "reference"
    return Mark(kind, str(token.attrs["href"]), start, (label_end + 1, end))


def _image_mark(state: StateInline, start: int, token: Token) -> Mark:
    return Mark("image", str(token.attrs["src"]), start, (start, state.pos))


def _autolink_mark(state: StateInline, start: int, token: Token) -> Mark:
    return Mark("autolink", str(token.attrs["href"]), start, (start, state.pos))


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent and state.src is state.env["text"]:
        # In a table, the bar before an alias is escaped.
        target = found[2].removesuffix("\\").strip()
        state.env["marks"].append(Mark("embed" if found[1] else "wiki", target, state.pos, found.span()))
    state.pos = found.end()
    return True
