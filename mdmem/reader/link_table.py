"""What each memory is called, links to and names. Finding that means parsing them all, so it is kept by blob."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdmem.cache import Cache
from mdmem.files.naming import read_name, slug, stem
from mdmem.index.snapshot import Snapshot
from mdmem.model.memory import CITATION_PREFIX, Memory
from mdmem.model.query import SESSION_TYPES
from mdmem.text.markdown import Link, LinkKind, Markdown
from mdmem.text.markup import as_markdown

CITATION = re.compile(rf"{CITATION_PREFIX}(\w[\w.:-]*\w)")
ANCHORED_CITATION = re.compile(rf"{CITATION.pattern}(?:#([\w-]+(?:[.:][\w-]+)*))?")

_SUBJECT, _RULES = "links of memories", "2"
_SIGNS_OF_A_LINK = ("](", "]:", "[[", CITATION_PREFIX)
_PATH = re.compile(r"(?<![\w@./-])[\w@./-]{1,300}\.[A-Za-z]\w{0,9}(?![\w/-])")


class LinkEntry(NamedTuple):
    names: tuple[str, ...]
    """As slugs. The file's name comes last."""
    links: tuple[tuple[LinkKind, str, int, int], ...]
    """The fields of each `Link`, as the cache holds only plain values."""
    paths: tuple[str, ...]
    """The words that look like a file's path, or like the end of one."""


def link_table(snapshot: Snapshot, cache: Cache) -> dict[int, LinkEntry]:
    kept = cache.get(_SUBJECT, _RULES)
    keys = {doc: f"{row.blob}{row.path}" for doc, row in snapshot.rows.items()}
    if new := {key: tuple(_entry(snapshot.document(doc).memory)) for doc, key in keys.items() if key not in kept}:
        kept = {key: kept.get(key) or new[key] for key in keys.values()}
        if any(keys[doc] in new and doc not in snapshot.unsaved for doc in keys):
            cache.put(_SUBJECT, _RULES, kept)
    return {doc: LinkEntry._make(kept[key]) for doc, key in keys.items()}


def _entry(memory: Memory) -> LinkEntry:
    # A generated file name keeps the first title, which links may still use.
    name = read_name(memory.path, memory.id)
    first_title = name.description if name.generated else ""
    given = filter(None, (memory.id, memory.title, first_title, str(memory.extra.get("name", "")), *memory.aliases))
    names = (*map(slug, given), slug(stem(memory.path)))
    if memory.type in SESSION_TYPES:
        return LinkEntry(names, (), ())
    links = tuple(
        (link.kind, link.target, link.line, link.column) for link in _links(as_markdown(memory.path, memory.body))
    )
    return LinkEntry(names, links, tuple(set(_PATH.findall(f"{memory.title}\n{memory.description}\n{memory.body}"))))


def _links(body: str) -> Iterator[Link]:
    if any(sign in body for sign in _SIGNS_OF_A_LINK):
        markdown = Markdown(body)
        yield from (link for link in markdown.links if link.kind != "definition")
        for prose in markdown.prose:
            for found in CITATION.finditer(prose.text):
                yield Link("autolink", found[0], *prose.position(found.start()))
