"""Which parts of a parse tree do not run: comments, docstrings, and the annotations that nothing reads."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mdmem.code.languages.naming import text_of
from mdmem.code.languages.record import Dialect
from mdmem.code.tokens.model import Role

if TYPE_CHECKING:
    from tree_sitter import Node

_ATTRIBUTES = frozenset(
    "attribute_item attribute_list attribute_declaration attribute annotation marker_annotation".split()
)
_DIRECTIVES = ("//go:", "//export ", "#!")
_TYPE_DEFINITIONS = frozenset("interface_declaration type_alias_declaration ambient_declaration".split())


def idle_role(node: Node, parent: Node, dialect: Dialect) -> Role | None:
    """Return `comment` or `annotation` if the node does not run."""
    kind = node.type
    if kind.endswith("comment"):
        return None if text_of(node).startswith(_DIRECTIVES) else "comment"
    if kind in _ATTRIBUTES and dialect.inert and re.match(dialect.inert, text_of(node)):
        return "annotation"
    if kind == "modifiers" and all(idle_role(child, node, dialect) for child in node.children):
        return "annotation"
    if dialect.idle:
        return dialect.idle(node, parent)
    if kind in dialect.erased and node.is_named:
        return None if _defines_a_type(parent) else "annotation"
    if (mark := dialect.type_suffixes.get(parent.type)) is not None:
        return "annotation" if (kind == mark if mark else node.start_byte > parent.start_byte) else None
    return None


def _defines_a_type(node: Node | None) -> bool:
    """In an interface or an alias, the types are all that there is."""
    while node and node.type not in _TYPE_DEFINITIONS:
        node = node.parent
    return node is not None
