"""A note's links and images as HTML. A link leads only to our pages, the web or mail."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup

from mdmem.model.memory import CITATION_PREFIX, Memory
from mdmem.reader.link_table import ANCHORED_CITATION
from mdmem.store import Store
from mdmem.web.addresses import IMAGE_TYPES, Addresses, heading_id
from mdmem.web.notes.claim_marks import html_token
from mdmem.web.templating import marks_html

_OUTSIDE = re.compile(r"https?://|mailto:", re.IGNORECASE)


class NoteLinks:
    """`source` is the path of the file that relative links start from."""

    def __init__(self, store: Store, addresses: Addresses, source: str) -> None:
        self._store, self._addresses = store, addresses
        self._resolve = cache(lambda target, wiki: store.resolve_link(target, source=source, wiki=wiki))
        self.own_headings: Sequence[tuple[str, str]] = ()
        """The title and the anchor of each heading of the note itself."""

    def drawn(self, children: list[Token]) -> Iterator[Token]:
        closing: list[Markup] = []
        for token in children:
            if token.type == "link_open":
                opening, end = self._link(str(token.attrs["href"]))
                closing.append(end)
                yield html_token(opening)
            elif token.type == "link_close":
                yield html_token(closing.pop())
            elif token.type == "image":
                yield html_token(self._image(str(token.attrs["src"]), token.content, in_link=bool(closing)))
            elif token.type == "wiki_link":
                yield html_token(self._wiki_link(token))
            elif token.type == "anchor":
                yield html_token(Markup('<span id="{}"></span>').format(heading_id(token.meta["name"])))
            elif token.type == "text" and not closing and CITATION_PREFIX in token.content:
                yield html_token(Markup().join(self._with_citations(token.content)))
            else:
                yield token

    def _link(self, target: str, *, wiki: bool = False) -> tuple[Markup, Markup]:
        """What stands before the link's words, and what after."""
        name, _, fragment = target.partition("#")
        is_outside = not wiki and _OUTSIDE.match(target)
        found, marks = self._find(target, wiki) if name and not is_outside else None, Markup()
        if is_outside:
            address = target
        elif isinstance(found, Memory):
            address = self._addresses.memory(found) + _anchor(fragment, [each[:2] for each in found.headings])
            marks = marks_html(self._store, found.path)
        elif found:
            line = re.match(r"L\d+", fragment) if self._addresses.shows_code else None
            address = self._addresses.code(found)
            address += f"#{line[0]}" if address and line else ""
        else:
            address = "" if name else _anchor(fragment, self.own_headings)
        if not address:
            return Markup('<span class="unlinked" title="{} leads to no page here">').format(target), Markup("</span>")
        return Markup('<a href="{}" rel="noreferrer">').format(address), Markup("</a>") + marks

    def _find(self, target: str, wiki: bool) -> Memory | str | None:
        """A site's pages link to each other by their addresses, as in `../setup/` or `setup.html`."""
        found: Memory | str | None = self._resolve(target, wiki)
        stem = target.partition("#")[0].removesuffix(".html").rstrip("/")
        if wiki or isinstance(found, Memory) or (found and "." in posixpath.basename(found)) or ":" in stem:
            return found
        starts = dict.fromkeys((stem, stem.removeprefix("../")))
        pages = (self._resolve(start + end, False) for start in starts for end in (".md", ".mdx", "/index.md"))
        return next((each for each in pages if isinstance(each, Memory)), found)

    def _wiki_link(self, token: Token) -> Markup:
        target = token.meta["target"]
        if token.meta["embed"] and _is_image(target):
            return self._image(target, target, wiki=True)
        opening, closing = self._link(target, wiki=True)
        return opening + token.content + closing

    def _with_citations(self, text: str) -> Iterator[str]:
        end = 0
        for found in ANCHORED_CITATION.finditer(text):
            yield from (text[end : found.start()], self._cited(found[0], found[2] or ""))
            end = found.end()
        yield text[end:]

    def _cited(self, citation: str, anchor: str) -> Markup:
        found = self._resolve(citation, False)
        opening, closing = self._link(citation)
        if not isinstance(found, Memory):
            return opening + citation + closing
        section = found.section_named(anchor)
        return opening + " > ".join(section.titles(found.title) if section else [found.title]) + closing

    def _image(self, target: str, text: str, *, wiki: bool = False, in_link: bool = False) -> Markup:
        # MkDocs counts from the page's address, which is one folder deeper than its file.
        found = self._resolve(target, wiki) or self._resolve(target.removeprefix("../"), wiki)
        if isinstance(found, str) and _is_image(found) and (address := self._addresses.image(found)):
            return Markup('<img src="{}" alt="{}" loading="lazy">').format(address, text or posixpath.basename(found))
        label = Markup('<span class="absent-image">{}</span>').format(f"Image not shown: {text or target}")
        if in_link or not _OUTSIDE.match(target):
            return label
        opening, closing = self._link(target)
        return opening + label + closing


def _anchor(fragment: str, headings: Sequence[tuple[str, str]]) -> str:
    """Each tool makes anchors in its own way, but all of them keep a heading's letters and digits."""
    # A wiki link may spell out the path of headings, as in `[[Operations#Deploying#Rolling back]]`.
    if not (name := unquote(fragment).rpartition("#")[2].strip()):
        return ""
    exact = (anchor for _, anchor in headings if anchor.casefold() == name.casefold())
    near = (anchor for title, anchor in headings if _letters(name) in (_letters(anchor), _letters(title)))
    return f"#{heading_id(next(exact, None) or next(near, name))}"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _is_image(path: str) -> bool:
    return posixpath.splitext(path)[1].lower() in IMAGE_TYPES
