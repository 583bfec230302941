"""Ways to read a name from a node that several languages share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

    from mdmem.code.languages.record import NameReader


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def type_of(node: Node | None) -> str:
    return node.type if node else ""


def children_of(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.named_children if child.type in kinds]


def own_name(node: Node) -> list[str]:
    names = node.children_by_field_name("name")
    return [text_of(name).strip("\"'") for name in names if name.is_named and name.type != "computed_property_name"]


def first_word(node: Node) -> list[str]:
    """Read the name where the grammar gives it no field."""
    return [text_of(name) for name in children_of(node, "identifier", "name")[:1]]


def read_by(reader: NameReader, kinds: str) -> dict[str, NameReader]:
    return dict.fromkeys(kinds.split(), reader)


def without_generics(name: str) -> str:
    head, keyword, operator = re.split(r"(\boperator\b|$)", name, maxsplit=1)
    count = 1
    while count:
        head, count = re.subn(r"<[^<>]*>", "", head)
    return head + keyword + operator


def blanked(text: bytes) -> bytes:
    """Replace all but the line breaks with spaces, so that offsets and line numbers stay as they are."""
    return re.sub(rb"[^\n]", b" ", text)
