"""MDX components, and HTML's `<details>`. Their text is shown, and none of their code or attributes is passed on."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mdmem.web.notes.callouts import TONES, closing, opening

_VALUE = r""""[^"]*+"|'[^']*+'|\{(?:[^{}]|\{[^{}]*+\})*+\}"""
_ATTRIBUTES = rf"(?:\s++[\w:-]++(?:=(?:{_VALUE}))?)*+"
_TAG = rf"<(?P<closes>/)?(?P<name>[A-Z][\w.]*+|details)(?P<attributes>{_ATTRIBUTES})\s*+(?P<empty>/)?>"
_INLINE_TAG = re.compile(_TAG)
_TAG_LINE = re.compile(rf"{_TAG}(?:\s*+<summary>(?P<summary>[^\n]*?)</summary>)?[ \t]*$", re.MULTILINE)
_ATTRIBUTE = re.compile(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)')""")
_MODULE_CODE = re.compile(r"""import\s+(?:["'{*]|\w+(?:,|\s+from\s))|export\s+(?:const|default|function|let|\{)""")
_BOXES = ("aside", "callout", "admonition", "alert")
_LONGEST_TAG = 2000


def components_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("fence", "tag_line", _tag_line, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.block.ruler.before("fence", "module_code", _module_code)
    parser.inline.ruler.before("link", "inline_tag", _inline_tag)
    parser.core.ruler.after("block", "components", _pair)


def _tag_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A tag that has its lines to itself."""
    position = state.bMarks[start] + state.tShift[start]
    found = _TAG_LINE.match(state.src, position, position + _LONGEST_TAG)
    stop = start + found[0].count("\n") + 1 if found else start
    if not found or stop > end or state.is_code_block(start):
        return False
    if "closed_tags" not in state.env:
        state.env["closed_tags"] = set(re.findall(r"</([\w.]+)>", state.src))
    # In plain markdown, `<Name>` is more often a placeholder.
    if not (state.env.get("is_mdx") or found["name"] in state.env["closed_tags"]):
        return False
    if not silent:
        token = state.push("tag_line", "", 0)
        token.map, token.content, token.meta, state.line = [start, stop], found[0], found.groupdict(), stop
    return True


def _module_code(state: StateBlock, start: int, end: int, _: bool) -> bool:
    if state.level or not (state.env.get("is_mdx") and _MODULE_CODE.match(state.src, state.bMarks[start])):
        return False
    state.line = next((line for line in range(start, end) if state.isEmpty(line)), end)
    return True


def _inline_tag(state: StateInline, silent: bool) -> bool:
    limit = min(state.pos + _LONGEST_TAG, state.posMax)
    found = _INLINE_TAG.match(state.src, state.pos, limit) if state.env.get("is_mdx") else None
    if not found or (found["empty"] and not _title(found["attributes"])):
        return False
    if not silent and (title := _title(found["attributes"])):
        state.push("strong_open", "strong", 1)
        state.push("text", "", 0).content = title if found["empty"] else f"{title} "
        state.push("strong_close", "strong", -1)
    state.pos = found.end()
    return True


def _pair(state: StateCore) -> None:
    """A tag is paired only within its own block, so that the page's elements always nest."""
    waiting: list[Token] = []
    for token in state.tokens:
        while token.nesting == -1 and waiting and waiting[-1].level > token.level:
            waiting.pop()
        if token.type != "tag_line" or token.meta["empty"]:
            continue
        if not token.meta["closes"]:
            waiting.append(token)
        elif waiting and (waiting[-1].level, waiting[-1].meta["name"]) == (token.level, token.meta["name"]):
            first = waiting.pop()
            box = first.meta["tokens"] = _box(first, token)
            token.meta["tokens"] = [closing(box[0])] if box else []
    state.tokens[:] = [each for token in state.tokens for each in _shown(token)]


def _box(first: Token, last: Token) -> list[Token]:
    """A component with neither a title nor the name of a callout, such as `<Tabs>`, only holds its text."""
    name, given = first.meta["name"].lower(), _attributes(first.meta["attributes"])
    title = re.sub(r"</?(?:b|strong|code|em|i)>", "", first.meta["summary"] or "") or _title(first.meta["attributes"])
    lines = first.map and last.map and [first.map[0], last.map[1]]
    if name in ("details", "accordion"):
        return opening("details", title, lines, "-")
    if name in _BOXES or TONES.get(name, "plain") != "plain":
        kind = given.get("type", "note") if name in _BOXES else name
        return opening(kind, title or kind.capitalize(), lines)
    return opening("tab", title, lines) if title else []


def _shown(token: Token) -> Iterator[Token]:
    if token.type != "tag_line":
        yield token
    elif "tokens" in token.meta:
        yield from token.meta["tokens"]
    else:
        yield Token("code_block", "code", 0, content=token.content, map=token.map, level=token.level, block=True)


def _attributes(written: str) -> dict[str, str]:
    return {name: double or single for name, double, single in _ATTRIBUTE.findall(written)}


def _title(written: str) -> str:
    given = _attributes(written)
    return next((given[name] for name in ("title", "label", "text", "caption") if name in given), "")
