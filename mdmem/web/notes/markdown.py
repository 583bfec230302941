"""markdown-it-py with what GitHub, Obsidian, MkDocs and MDX add to markdown. HTML is never passed through."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from mdmem.web.notes.callouts import callouts_plugin
from mdmem.web.notes.mdx import components_plugin

_WIKI_LINK = re.compile(r"(?<!\w)(!?)\[\[([\w#][^\[\]|\n]{0,400}+)(?:\|([^\[\]\n]{0,200}+))?\]\](?!\()")
# As on GitHub, a formula stands apart from words, so that `$HOME/$USER` and "$5 or $10" are none.
_FORMULA = re.compile(
    r"\$\$(?P<display>[^$`]{1,5000}+)\$\$|\$`(?P<quoted>[^`]{1,1000}+)`\$"
    r"|(?<![A-Za-z0-9$/\\])\$(?![\s{(])(?P<inline>[^$`\n]{1,1000}+)(?<![\s\\/])\$(?![A-Za-z0-9_{(])"
)
_HIGHLIGHT = re.compile(r"(?<![\w=])==(?=[^\s=])([^=\n]{1,500}+)(?<=\S)==(?![\w=])")
_ELEMENT = re.compile(r"<br ?/?>|<(kbd|sub|sup)>([^<>\n]{1,200}+)</\1>")
_ANCHOR = re.compile(r"""<a (?:id|name)=["']([\w.:-]+)["'] ?(?:/>|></a>)|(?<=\s)\^([A-Za-z0-9-]{4,40})\Z""")


def markdown_tokens(text: str, *, is_mdx: bool = False) -> list[Token]:
    return parser(is_mdx).parse(text, {"is_mdx": is_mdx})


def inline_tokens(text: str) -> list[Token]:
    return parser().parseInline(text)[0].children or []


@cache
def parser(is_mdx: bool = False) -> MarkdownIt:
    made = MarkdownIt("gfm-like", {"html": False, "maxNesting": 50}).use(footnote_plugin)
    made.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False).use(callouts_plugin).use(components_plugin)
    assert made.linkify
    # Otherwise `setup.py` would be a host in Paraguay.
    made.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    made.inline.ruler.at("math_inline", _rule(_FORMULA, _formula))
    for pattern, push in ((_WIKI_LINK, _wiki_link), (_HIGHLIGHT, _highlight), (_ELEMENT, _element), (_ANCHOR, _anchor)):
        made.inline.ruler.before("link", push.__name__, _rule(pattern, push))
    # In MDX, what a component holds is indented at will.
    return made.disable("code") if is_mdx else made


def _rule(
    pattern: re.Pattern[str], push: Callable[[StateInline, re.Match[str]], None]
) -> Callable[[StateInline, bool], bool]:
    def run(state: StateInline, silent: bool) -> bool:
        if not (found := pattern.match(state.src, state.pos, state.posMax)):
            return False
        if not silent:
            push(state, found)
        state.pos = found.end()
        return True

    return run


def _wiki_link(state: StateInline, found: re.Match[str]) -> None:
    token, target = state.push("wiki_link", "", 0), found[2].removesuffix("\\").strip()
    token.content = (found[3] or "").strip() or " > ".join(filter(None, target.split("#")))
    token.meta = {"target": target, "embed": bool(found[1])}


def _formula(state: StateInline, found: re.Match[str]) -> None:
    token = state.push("math_inline", "", 0)
    token.content = found["display"] or found["quoted"] or found["inline"]
    token.meta = {"source": found[0], "is_block": bool(found["display"])}


def _highlight(state: StateInline, found: re.Match[str]) -> None:
    state.push("mark_open", "mark", 1)
    limit, state.pos, state.posMax = state.posMax, found.start(1), found.end(1)
    state.md.inline.tokenize(state)
    state.posMax = limit
    state.push("mark_close", "mark", -1)


def _element(state: StateInline, found: re.Match[str]) -> None:
    if not found[1]:
        state.push("hardbreak", "br", 0)
        return
    state.push("element_open", found[1], 1)
    state.push("text", "", 0).content = found[2]
    state.push("element_close", found[1], -1)


def _anchor(state: StateInline, found: re.Match[str]) -> None:
    """An empty `<a id>`, or the `^id` by which Obsidian links to a paragraph."""
    if found[2] and (found[2].isdigit() or not any(map(str.isalpha, found[2]))):
        state.push("text", "", 0).content = found[0]
    else:
        state.push("anchor", "", 0).meta = {"name": found[1] or found[2]}
