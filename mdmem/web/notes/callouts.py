"""Boxes set off from the text: `> [!NOTE]` of GitHub and Obsidian, `!!! note` of MkDocs, and `:::note` of others."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin

_KINDS = {
    "info": "note info abstract summary tldr todo seealso important question help faq",
    "good": "tip hint success check done",
    "low": "warning warn attention deprecated",
    "high": "caution danger error failure fail missing bug",
    "plain": "example quote cite details tab admonition",
}
TONES = {kind: tone for tone, kinds in _KINDS.items() for kind in kinds.split()}
_QUOTED = re.compile(r"\[!([\w-]{1,40})(?:\|[^\]\n]{0,100})?\]([+-]?)(?!\()[ \t]*(.*)\n?")
_INDENTED = re.compile(r"""(?:(!!!|\?\?\?\+?) *(\w[\w-]*)[\w -]*+|===\+? +(?="))(?:"(.*)")?\s*""")
_FENCED = re.compile(r"\s*\{?(\w+)\}?(?:\[(.*)\]|\{.*\}|\s+(.*))?\s*")
_INDENT = 4


def callouts_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("fence", "indented_callout", _indented, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.use(container_plugin, "callout", validate=_is_fenced_callout)
    parser.core.ruler.after("block", "callouts", _convert)


def opening(kind: str, title: str, lines: list[int] | None, fold: str = "") -> list[Token]:
    """The tokens that start a callout. `fold` is `+` for one that can be closed, and `-` for one that is."""
    box = Token("callout_open", "details" if fold else "div", 1, map=lines, block=True)
    box.attrs = {"class": f"callout {TONES.get(kind.lower(), 'info')}", **({"open": ""} if fold == "+" else {})}
    tag, first = "summary" if fold else "p", lines and [lines[0], lines[0] + 1]
    heading = [
        Token("callout_title_open", tag, 1, attrs={"class": "callout-title"}, map=first, block=True),
        Token("inline", "", 0, content=title or kind.capitalize(), map=first, children=[]),
        Token("callout_title_close", tag, -1, block=True),
    ]
    return [box, *heading] if title or fold else [box]


def closing(box: Token) -> Token:
    return Token("callout_close", box.tag, -1, block=True)


def _is_fenced_callout(parameters: str, *_: object) -> bool:
    """`::: shop.Cart` is mkdocstrings' way to pull in documentation, and stays as it is."""
    found = _FENCED.fullmatch(parameters[:500])
    return bool(found and found[1].lower() in TONES)


def _indented(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An admonition or a tab. The plugin for admonitions knows no tabs, and ends one at two blank lines."""
    found = _INDENTED.fullmatch(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not found or state.is_code_block(start) or silent:
        return bool(found) and not state.is_code_block(start)
    stop, indent = start + 1, state.sCount[start] + _INDENT
    while stop < end and (state.isEmpty(stop) or state.sCount[stop] >= indent):
        stop += 1
    marker, kind = found[1] or "", found[2] or "tab"
    unquoted = found[0].removeprefix(marker).strip().removeprefix(kind).strip()
    is_title = unquoted and not unquoted.startswith("inline")
    title = found[3] if found[3] is not None else unquoted if is_title else kind.capitalize()
    token = state.push("indented_open", "div", 1)
    token.map, token.meta = [start, stop], {"callout": (kind, title, {"???": "-", "???+": "+"}.get(marker, ""))}
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, stop
    state.md.block.tokenize(state, start + 1, stop)
    state.blkIndent, state.lineMax = outer
    state.push("indented_close", "div", -1)
    state.line = stop
    return True


def _convert(state: StateCore) -> None:
    state.tokens[:] = list(_converted(state.tokens))


def _converted(tokens: list[Token]) -> Iterator[Token]:
    boxes: list[Token | None] = []
    emptied: set[int] = set()
    for index, token in enumerate(tokens):
        made: list[Token] = []
        if token.type == "indented_open":
            kind, title, fold = token.meta["callout"]
            made = opening(kind, title, token.map, fold)
        elif token.type == "container_callout_open" and (found := _FENCED.fullmatch(token.info[:500])):
            usual = "" if found[1] == "quote" else found[1].capitalize()
            made = opening(found[1], found[2] or found[3] or usual, token.map, "-" if found[1] == "details" else "")
        elif token.type == "blockquote_open" and tokens[index + 1].type == "paragraph_open":
            text = tokens[index + 2]
            if (found := _QUOTED.match(text.content)) and text.map:
                made = opening(found[1], found[3].strip() or found[1].capitalize(), token.map, found[2])
                text.content, text.map = text.content[found.end() :], [text.map[0] + 1, text.map[1]]
                emptied.update(() if text.content else range(index + 1, index + 4))
        if token.nesting == 1:
            boxes.append(made[0] if made else None)
        elif token.nesting == -1 and (box := boxes.pop()):
            made = [closing(box)]
        yield from () if index in emptied else made or [token]
