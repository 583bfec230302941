"""Notes from Obsidian and Logseq: page properties, tags in the text, and lists of page names."""

import re
from collections.abc import Iterator
from typing import Any

from mdmem.files.header import canonical_key
from mdmem.files.values import strings_in
from mdmem.text.markdown import Markdown

PROPERTY = re.compile(r"\s*+(?:[-*] )?([^\W\d][\w.*+!?$%&=<>-]{0,80}+)::(?:\s+(.*)|$)")
# Not `id`, which in Logseq belongs to a block.
_PAGE_KEYS = ("title", "type", "tags", "alias", "description", "status", "date", "created", "created_at", "domain")
_PAGE_LINK = re.compile(r"#?\[\[([^\[\]|]++)(?:\|[^\[\]]*+)?\]\]")
MAY_HAVE_TAGS = re.compile(r"#(?<!\S#)(?:[^\s#\d]|\d++[^\W\d])")
_TAG = re.compile(r"(?<!\S)#((?:[\w/-]|[\u0300-\u036f\u0900-\u0dff\u2600-\u27bf\U0001f300-\U0001faff])++)")
_DIRECTIVES = ("include", "define", "undef", "if", "ifdef", "ifndef", "else", "elif", "endif", "pragma", "endregion")
_NUMBER_OR_COLOUR = re.compile(
    r"[\d/_-]+|(?=.*0)[\da-f]{3}|(?=.*\d)(?:[\da-f]{6}|[\da-f]{8})|([a-f]{1,2})\1{2,7}", re.IGNORECASE
)


def page_properties(body: str) -> dict[str, str]:
    """Logseq's `key:: value` lines. Those of the first block are the page's."""
    found: dict[str, str] = {}
    for line in body.split("\n", 200)[:200] if "::" in body else ():
        if not (given := PROPERTY.match(line)) or (found and line.lstrip().startswith("- ")):
            break
        found.setdefault(canonical_key(given[1]), (given[2] or "").strip())
    return {key: value for key, value in found.items() if key in _PAGE_KEYS}


def without_links(text: str) -> str:
    """The value `[[Billing]]` is `Billing`."""
    return _PAGE_LINK.sub(r"\1", text) if "[[" in text else text


def split_tags(value: Any) -> Iterator[str]:
    """Tags from a list, or from one string: `a, b`, `#a #b` or `[[a]] [[b c]]`."""
    return (tag for name in _names(value, r"[,;]|\s#") if (tag := name.lstrip("#")))


def tag_items(text: str) -> list[str]:
    """The tags of one string as they are written: `#a [[b c]]` gives `#a` and `[[b c]]`."""
    parts = re.split(r"(#?\[\[[^\[\]]++\]\])|[,;]|\s(?=#)", text)
    return [part.strip() for part in parts if part and part.strip()]


def split_aliases(value: Any) -> Iterator[str]:
    return _names(value, ",")


def _names(value: Any, separator: str) -> Iterator[str]:
    if isinstance(value, str):
        parts = _PAGE_LINK.split(value)
        pieces = [
            piece
            for index, part in enumerate(parts)
            for piece in ([part] if index % 2 else re.split(separator, part.strip("[]")))
        ]
    else:
        pieces = [without_links(piece) for text in strings_in(value) for piece in _split_hash_tags(text)]
    return (name for piece in pieces if (name := " ".join(piece.split()).strip("\"'")))


def _split_hash_tags(item: str) -> list[str]:
    """The item `#a #b` is two tags, and `fix #12` is one."""
    return re.split(r"\s(?=#)", item) if item.startswith("#") else [item]


def inline_tags(markdown: Markdown) -> Iterator[str]:
    """`#tag`, `#nested/tag` and `#[[two words]]`, outside code and links."""
    for prose in markdown.prose:
        source = prose.block.text
        for found in _TAG.finditer(source) if "#" in prose.text else ():
            tag = found[1].strip("/")
            is_word = (
                (len(tag) > 1 or not tag.isascii()) and tag not in _DIRECTIVES and not _NUMBER_OR_COLOUR.fullmatch(tag)
            )
            if is_word and prose.text[found.start()] == "#":
                yield tag
        for link in prose.links:
            if link.kind == "wiki" and markdown.lines[link.line][link.column - 1 : link.column] == "#":
                yield link.target
