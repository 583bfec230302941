"""A memory's markdown as HTML.

Comments are left out, other HTML stays text, and a link leads only to our pages, the web or mail.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.footnote import footnote_plugin

from mdmem.model.memory import CITATION_PREFIX, Memory
from mdmem.reader.link_table import ANCHORED_CITATION
from mdmem.store import Store
from mdmem.text.asides import without_comments
from mdmem.text.commonmark import WIKI_LINK
from mdmem.text.markup import as_markdown
from mdmem.text.outline import OWN_ANCHOR
from mdmem.web.addresses import IMAGE_TYPES, Addresses, heading_id
from mdmem.web.highlighting import highlighted
from mdmem.web.sentences import html_token, mark_sentences

_OUTSIDE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_HTML = re.compile(r"(?s)</?[a-zA-Z][\w-]*[\s/>].*(?<=>)")
_TABLE_PARTS = ("td", "th", "tr", "thead", "tbody")
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


class Remark(NamedTuple):
    """A doubt about the sentence at a place in the body, counted from 0. `html` goes below its block."""

    line: int
    column: int
    severity: str
    html: Markup


class MarkdownRenderer:
    """`source` is the path of the file that relative links start from."""

    def __init__(self, store: Store, addresses: Addresses, source: str) -> None:
        self._addresses, self._source = addresses, source
        self._resolve = cache(lambda target, wiki: store.resolve_link(target, source=source, wiki=wiki))

    def render(
        self, text: str, title: str = "", remarks: Sequence[Remark] = (), anchors: Mapping[int, str] | None = None
    ) -> Markup:
        """An opening heading that only repeats `title` is left out. `anchors` are the sections', by line from 0."""
        text = without_comments(as_markdown(self._source, text))
        parser, environment = _parser(), dict[str, object]()
        tokens = parser.parse(text, environment)
        mark_sentences(tokens, text.split("\n"), [remark[:3] for remark in remarks])
        opening = OWN_ANCHOR.sub("", tokens[1].content) if len(tokens) > 2 and tokens[0].tag == "h1" else ""
        if title and opening.strip().endswith(title):
            del tokens[:3]
        _number_headings(tokens)
        _name_sections(tokens, anchors or {})
        html = parser.renderer.render(list(self._blocks(tokens, remarks)), parser.options, environment)
        return Markup(html)

    def _blocks(self, tokens: list[Token], remarks: Sequence[Remark]) -> Iterator[Token]:
        waiting, ends = sorted(remarks, key=lambda remark: remark.line), list[int]()
        for index, token in enumerate(tokens):
            if token.type == "inline":
                token.children = list(self._inline(token.children or []))
                if index > 1 and tokens[index - 2].type == "list_item_open" and token.children:
                    _show_task(token.children[0])
            elif style := token.attrs.pop("style", None):
                # The content security policy allows no inline style.
                token.attrSet("class", str(style).removeprefix("text-align:"))
            elif token.type == "paragraph_open" and _HTML.fullmatch(tokens[index + 1].content):
                token.attrSet("class", "html-source")
            elif token.type == "table_open":
                token.attrSet("tabindex", 0)
            if token.nesting >= 0:
                ends.append(token.map[1] if token.map else 0)
            yield html_token(self._code(token)) if token.type in ("fence", "code_block") else token
            end = ends.pop() if token.nesting <= 0 else 0
            while waiting and waiting[0].line < end and token.type != "inline" and token.tag not in _TABLE_PARTS:
                yield html_token(waiting.pop(0).html)
        yield from (html_token(remark.html) for remark in waiting)

    def _code(self, token: Token) -> Markup:
        language = next(iter(token.info.lower().split()), "")
        lines = highlighted(token.content.removesuffix("\n").split("\n"), language=language)
        return Markup('<pre tabindex="0"><code>{}</code></pre>').format(Markup("\n").join(lines))

    def _inline(self, children: list[Token]) -> Iterator[Token]:
        closing: list[str] = []
        for token in children:
            if token.type == "link_open":
                target = str(token.attrs["href"])
                opening, end = self._link(target, self._address(target))
                closing.append(end)
                yield html_token(opening)
            elif token.type == "link_close":
                yield html_token(Markup(closing.pop()))
            elif token.type == "image":
                yield html_token(self._image(str(token.attrs["src"]), token.content, in_link=bool(closing)))
            elif token.type == "wiki_link":
                yield html_token(self._wiki_link(token))
            elif token.type == "text" and not closing and CITATION_PREFIX in token.content:
                yield html_token(Markup().join(self._with_citations(token.content)))
            else:
                yield token

    def _address(self, target: str, *, wiki: bool = False) -> str:
        if not wiki and _OUTSIDE.match(target):
            return target
        name, _, fragment = target.partition("#")
        anchor = f"#{heading_id(unquote(fragment))}" if fragment else ""
        found = self._resolve(target, wiki) if name else None
        if isinstance(found, Memory):
            return self._addresses.memory(found) + anchor
        return self._addresses.code(found) if found else "" if name else anchor

    def _link(self, target: str, address: str) -> tuple[Markup, Markup]:
        if not address:
            return Markup('<span class="unlinked" title="{} leads to no page here">').format(target), Markup("</span>")
        return Markup('<a href="{}" rel="noreferrer">').format(address), Markup("</a>")

    def _wiki_link(self, token: Token) -> Markup:
        target, label = token.meta["target"], token.content
        if token.meta["embed"] and _is_image(target):
            return self._image(target, target, wiki=True)
        opening, closing = self._link(target, self._address(target, wiki=True))
        return opening + label + closing

    def _with_citations(self, text: str) -> Iterator[str]:
        end = 0
        for found in ANCHORED_CITATION.finditer(text):
            yield from (text[end : found.start()], self._cited(found[0], found[2] or ""))
            end = found.end()
        yield text[end:]

    def _cited(self, citation: str, anchor: str) -> Markup:
        found = self._resolve(citation, False)
        opening, closing = self._link(citation, self._address(citation))
        if not isinstance(found, Memory):
            return opening + citation + closing
        section = found.section_named(anchor)
        return opening + " > ".join(section.titles(found.title) if section else [found.title]) + closing

    def _image(self, target: str, text: str, *, wiki: bool = False, in_link: bool = False) -> Markup:
        found = self._resolve(target, wiki)
        if isinstance(found, str) and _is_image(found) and (address := self._addresses.image(found)):
            return Markup('<img src="{}" alt="{}" loading="lazy">').format(address, text or posixpath.basename(found))
        label = Markup('<span class="absent-image">{}</span>').format(f"Image not shown: {text or target}")
        opening, closing = self._link(target, target)
        return opening + label + closing if _OUTSIDE.match(target) and not in_link else label


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("gfm-like", {"html": False}).use(footnote_plugin)
    assert parser.linkify
    # Otherwise `setup.py` would be a host in Paraguay.
    parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    return parser


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token, target = state.push("wiki_link", "", 0), found[2].removesuffix("\\").strip()
        token.content = found[0][:-2].partition("|")[2].strip() or target
        token.meta = {"target": target, "embed": bool(found[1])}
    state.pos = found.end()
    return True


def _number_headings(tokens: list[Token]) -> None:
    """The page's title is its only `h1`."""
    levels = [int(token.tag[1]) for token in tokens if token.type == "heading_open"]
    shift, seen = 2 - min(levels, default=2), Counter[str]()
    for index, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
        if token.type == "heading_open":
            anchor = heading_id(tokens[index + 1].content)
            token.attrSet("id", f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1


def _name_sections(tokens: list[Token], anchors: Mapping[int, str]) -> None:
    """Give each section the id that its hits link to. Its anchor may be the heading's own, or name lines."""
    for index, token in enumerate(tokens):
        if token.nesting == 1 and token.level == 0 and token.map and token.map[0] in anchors:
            token.attrSet("id", heading_id(anchors[token.map[0]]))
            for last in (tokens[index + 1].children or [])[-1:] if token.type == "heading_open" else ():
                last.content = OWN_ANCHOR.sub("", last.content).rstrip() if last.type == "text" else last.content


def _show_task(token: Token) -> None:
    if token.type == "text" and token.content[:4] in _TASKS:
        token.content = _TASKS[token.content[:4]] + token.content[4:]


def _is_image(path: str) -> bool:
    return posixpath.splitext(path)[1].lower() in IMAGE_TYPES
