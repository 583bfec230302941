"""A note as HTML. Comments are left out, and what cannot be drawn is shown as its source."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markdown_it.token import Token
from markupsafe import Markup, escape

from mdmem.store import Store
from mdmem.text.asides import without_comments
from mdmem.text.markup import ASCIIDOC, RESTRUCTURED_TEXT
from mdmem.text.outline import OWN_ANCHOR, anchor_of
from mdmem.web.addresses import Addresses, heading_id
from mdmem.web.highlighting import highlighted
from mdmem.web.notes.asciidoc import asciidoc_tokens
from mdmem.web.notes.claim_marks import html_token, mark_sentences
from mdmem.web.notes.formulas import formula
from mdmem.web.notes.links import NoteLinks
from mdmem.web.notes.markdown import markdown_tokens, parser
from mdmem.web.notes.restructured import restructured_tokens

_HTML = re.compile(r"(?s)</?[a-zA-Z][\w-]*[\s/>].*(?<=>)")
_LANGUAGE = re.compile(r"[{. ]*([^\s{}:,]*)")
_FILE_TITLE = re.compile(r"""\btitle=["']([^"']+)""")
_TABLE_PARTS = ("td", "th", "tr", "thead", "tbody")
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
_DIAGRAM = Markup(
    '<figure class="diagram"><img src="{}" alt="A diagram. Its source follows." loading="lazy">'
    "<details><summary>Source of the diagram</summary>{}</details></figure>"
)


class InlineNotice(NamedTuple):
    """An alert or a warning on the sentence at a place in the body, counted from 0. `html` goes below its block."""

    line: int
    column: int
    severity: str
    html: Markup


class OutlineEntry(NamedTuple):
    title: str
    anchor: str
    level: int
    """From 2, since the page's title is its only `h1`."""


class RenderedNote(NamedTuple):
    html: Markup
    outline: list[OutlineEntry]


class NoteRenderer:
    """`source` is the note's path, which gives its format and the start of its relative links."""

    def __init__(self, store: Store, addresses: Addresses, source: str) -> None:
        self._addresses, self._source, self._links = addresses, source, NoteLinks(store, addresses, source)

    def render(
        self, text: str, title: str = "", notices: Sequence[InlineNotice] = (), anchors: Mapping[int, str] | None = None
    ) -> RenderedNote:
        """An opening heading that only repeats `title` is left out. `anchors` are the sections', by line from 0."""
        tokens = self._tokens(text)
        outline = _name_sections(tokens, anchors or {})
        self._links.own_headings = [each[:2] for each in outline]
        first = next((index for index, each in enumerate(tokens) if each.type != "inline"), 0)
        if title and outline and tokens[first].tag == "h1" and _repeats(outline[0].title, title):
            tokens[first : first + 3] = [html_token(Markup('<span id="{}"></span>').format(tokens[first].attrs["id"]))]
            del outline[0]
        outline = _shift_headings(tokens, outline)
        mark_sentences(tokens, text.split("\n"), [notice[:3] for notice in notices])
        html = parser().renderer.render(list(self._blocks(tokens, notices)), parser().options, {})
        return RenderedNote(Markup(html), outline)

    def _tokens(self, text: str) -> list[Token]:
        path = self._source.lower()
        if path.endswith(RESTRUCTURED_TEXT):
            return restructured_tokens(text)
        if path.endswith(ASCIIDOC):
            return asciidoc_tokens(self._source, text)
        return markdown_tokens(without_comments(text), is_mdx=path.endswith(".mdx"))

    def _blocks(self, tokens: list[Token], notices: Sequence[InlineNotice]) -> Iterator[Token]:
        waiting, ends, in_table = sorted(notices, key=lambda notice: notice.line), list[int](), 0
        for index, token in enumerate(tokens):
            if token.type == "inline":
                token.children = list(self._links.drawn(list(map(_with_formula, token.children or []))))
            elif token.type == "list_item_open":
                _show_task(token, tokens[index + 1 : index + 3])
            elif style := token.attrs.pop("style", None):
                # The content security policy allows no inline style.
                token.attrSet("class", str(style).removeprefix("text-align:"))
            elif token.type == "paragraph_open" and _is_html(tokens[index + 1]):
                token.attrSet("class", "html-source")
            elif token.type == "table_open":
                token.attrSet("tabindex", 0)
            if token.nesting >= 0:
                ends.append(token.map[1] if token.map else 0)
            in_table += token.nesting if token.tag in _TABLE_PARTS else 0
            is_verbatim = token.type in ("fence", "code_block", "math_block")
            yield html_token(self._verbatim(token, waiting)) if is_verbatim else token
            end = ends.pop() if token.nesting <= 0 else 0
            while waiting and waiting[0].line < end and token.type != "inline":
                if in_table or token.tag in (*_TABLE_PARTS, "li"):
                    break
                yield html_token(waiting.pop(0).html)
        yield from (html_token(notice.html) for notice in waiting)

    def _verbatim(self, token: Token, notices: Sequence[InlineNotice]) -> Markup:
        named, text = _LANGUAGE.match(token.info.lower()), token.content.removesuffix("\n")
        language = "math" if token.type == "math_block" else named[1] if named else ""
        if language == "math" and (drawn := formula(text, is_block=True)):
            return Markup('<div class="formula" tabindex="0">{}</div>').format(drawn)
        lines = highlighted(
            (f"$${token.content}$$" if token.type == "math_block" else text).split("\n"), language=language
        )
        first = token.map[0] + (token.type == "fence") if token.map else -len(lines)
        for line, severity in {each.line - first: each.severity for each in notices}.items():
            if 0 <= line < len(lines):
                lines[line] = Markup('<mark class="doubt {}">{}</mark>').format(severity, lines[line])
        code = Markup('<pre tabindex="0"><code>{}</code></pre>').format(Markup("\n").join(lines))
        if language == "mermaid" and (address := self._addresses.diagram(text)):
            return _DIAGRAM.format(address, code)
        title = _FILE_TITLE.search(token.info)
        return Markup('<p class="code-title">{}</p>').format(title[1]) + code if title else code


def _with_formula(token: Token) -> Token:
    if token.type != "math_inline":
        return token
    return html_token(formula(token.content, is_block=token.meta["is_block"]) or escape(token.meta["source"]))


def _is_html(inline: Token) -> bool:
    first = next(iter(inline.children or ()), None)
    return bool(first and first.content.startswith("<") and _HTML.fullmatch(inline.content))


def _name_sections(tokens: list[Token], anchors: Mapping[int, str]) -> list[OutlineEntry]:
    """Give each heading the id that hits and links use. A piece that has no heading is named by its lines."""
    outline, seen = [], Counter[str]()
    pieces = sorted((each for each in anchors.items() if re.fullmatch(r"L\d+-L\d+", each[1])), reverse=True)
    for index, token in enumerate(tokens):
        line = token.map[0] if token.map and token.nesting == 1 else -1
        if token.type == "heading_open":
            children = tokens[index + 1].children or []
            own = OWN_ANCHOR.search(children[-1].content) if children and children[-1].type == "text" else None
            if own:
                children[-1].content = children[-1].content[: own.start()].rstrip()
            title = "".join(each.content for each in children if each.type != "image").strip()
            anchor = own[1] if own else anchor_of(title)
            repeats, seen[anchor] = seen[anchor], seen[anchor] + 1
            anchor = anchors.get(line) or (f"{anchor}-{repeats}" if repeats else anchor)
            token.attrSet("id", heading_id(anchor))
            outline.append(OutlineEntry(title, anchor, int(token.tag[1])))
        elif pieces and line >= pieces[-1][0] and not token.hidden:
            token.attrSet("id", heading_id(pieces.pop()[1]))
    return outline


def _shift_headings(tokens: list[Token], outline: list[OutlineEntry]) -> list[OutlineEntry]:
    """Each heading gets the level below the one that holds it, so that none is skipped."""
    enclosing, shifted, entries = list[int](), list[OutlineEntry](), iter(outline)
    for token in tokens:
        if token.type == "heading_open":
            entry = next(entries)
            enclosing = [*(level for level in enclosing if level < entry.level), entry.level]
            shifted.append(entry._replace(level=min(len(enclosing) + 1, 6)))
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{shifted[-1].level}"
    return shifted


def _repeats(heading: str, title: str) -> bool:
    return anchor_of(heading).strip("-").endswith(anchor_of(title).strip("-") or title)


def _show_task(item: Token, following: list[Token]) -> None:
    """A task's box takes the place of its bullet."""
    children = following[-1].children if following and following[0].type == "paragraph_open" else None
    text = next((each for each in children or () if each.type != "html_inline"), None)
    if text and text.type == "text" and text.content[:4] in _TASKS:
        text.content = _TASKS[text.content[:4]] + text.content[4:]
        item.attrSet("class", "task")
