"""The keys of a YAML, TOML or JSON file. An item of a list goes by its position, from 0."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mdmem.code.outline import Definition, split_name
from mdmem.code.syntax import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_NESTING = 32
_PAIRS = ("pair", "block_mapping_pair", "flow_pair")
_TABLES = ("table", "table_array_element")
_LISTS = ("array", "block_sequence", "flow_sequence")
_CONTAINERS = (
    *("stream", "document", "block_node", "flow_node", "block_sequence_item", "ERROR"),
    *("object", "inline_table", "block_mapping", "flow_mapping"),
)


class KeyEntry(NamedTuple):
    names: tuple[str, ...]
    node: Node
    is_value: bool
    """A scalar or an empty collection. Otherwise `node` is a key with all that it holds."""


def entries(tree: Tree) -> Iterator[KeyEntry]:
    """In the order of the file. `a.b = 1` defines `a` as well as `a.b`."""
    tables: Counter[tuple[str, ...]] = Counter()
    pending: list[tuple[Node, tuple[str, ...], int]] = [(tree.root, (), 0)]
    while pending:
        node, names, outer = pending.pop()
        children = [child for child in node.named_children if child.type not in ("comment", "anchor")]
        if node.type in (*_PAIRS, *_TABLES) and children:
            key = children.pop(0)
            parts = split_name(tree.text(key.start_byte, key.end_byte).replace('"', "").replace("'", ""))
            names = _table_names(parts, node, tables) if node.type in _TABLES else (*names, *parts)
        elif node.type not in (*_CONTAINERS, *_LISTS):
            children = []
        yield from (
            KeyEntry(names[: length + 1], node, False) for length in range(outer, min(len(names), _MAX_NESTING))
        )
        if not children or len(names) >= _MAX_NESTING:
            yield KeyEntry(names, node, True)
            continue
        for index, child in reversed(list(enumerate(children))):
            pending.append((child, (*names, str(index)) if node.type in _LISTS else names, len(names)))


def key_definitions(tree: Tree) -> Iterator[Definition]:
    for names, node, is_value in entries(tree):
        if not is_value:
            last = node
            while children := [child for child in last.children if child.type != "comment"]:
                # A block of text has no node for its lines.
                if last.type == "block_scalar":
                    break
                last = children[-1]
            text = tree.text(node.start_byte, last.end_byte).rstrip()
            first = node.start_point[0]
            yield Definition(names, (first, first + text.count("\n") + 1), text=text)


def _table_names(parts: tuple[str, ...], table: Node, seen: Counter[tuple[str, ...]]) -> tuple[str, ...]:
    """`[[a]]` opens the next item of `a`, and `[a.b]` then lies in that item."""
    names: tuple[str, ...] = ()
    for position, part in enumerate(parts, 1):
        names += (part,)
        if position == len(parts) and table.type == "table_array_element":
            seen[names] += 1
        if names in seen:
            names += (str(seen[names] - 1),)
    return names
