"""Parsing a source file with tree-sitter, and reading its definitions from the tree."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from itertools import accumulate
from typing import TYPE_CHECKING

from mdmem.code.fingerprint import Block
from mdmem.code.languages.naming import blanked
from mdmem.code.languages.record import Language, Symbols
from mdmem.code.outline import Definition, split_name

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_MAX_NESTING = 16


class Tree:
    def __init__(self, language: Language, root: Node, content: bytes) -> None:
        self.language, self.root, self.content = language, root, content

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line in `content`, and of its end."""
        return [0, *accumulate(map(len, self.content.splitlines(keepends=True)))]

    def text(self, start: int, end: int) -> str:
        return self.content[start:end].decode(errors="replace")


def parse(language: Language, content: bytes) -> Tree:
    return Tree(language, _parse_bytes(language, content), content)


def _parse_bytes(language: Language, content: bytes) -> Node:
    def run(text: bytes, grammar: str = language.grammar) -> Node:
        return _parser(grammar).parse(text).root_node

    return language.parse(run, content) if language.parse else run(content)


def _parser(grammar: str) -> Parser:
    """The library is loaded only here, since most alerts of a search or a hook need no parsing."""
    import tree_sitter

    module, _, function = grammar.partition(":")
    return tree_sitter.Parser(tree_sitter.Language(getattr(import_module(module), function or "language")()))


def definitions(tree: Tree) -> list[Definition]:
    language = tree.language
    assert language.symbols
    found = list(_walk(tree.root, language.symbols))
    if wrappers := list(language.unwrap(tree.root)) if language.unwrap else []:
        content = bytearray(tree.content)
        for node in wrappers:
            content[node.start_byte : node.end_byte] = blanked(tree.content[node.start_byte : node.end_byte])
        # A name that was found already keeps its lines, since a stored hash covers exactly those.
        known = {each.names for each in found}
        unwrapped = _walk(_parse_bytes(language, bytes(content)), language.symbols)
        found += [each for each in unwrapped if each.names not in known]
    return found


def scopes_at(tree: Tree, offset: int) -> set[str]:
    """Return the parts of the names of all the definitions around a place. This needs no walk of the whole tree."""
    names, node = set[str](), tree.root.descendant_for_byte_range(offset, offset + 1)
    while node and tree.language.symbols:
        if read_names := tree.language.symbols.names.get(node.type):
            names.update(part for name in read_names(node) for part in split_name(name))
        node = node.parent
    return names


def _walk(root: Node, symbols: Symbols) -> Iterator[Definition]:
    """Use a stack, since a tree can be deeper than Python lets a function recurse."""
    pending: list[tuple[Node, tuple[str, ...], bool]] = [(root, (), False)]
    while pending:
        node, scope, local = pending.pop()
        kind = node.type
        read_names = symbols.names.get(kind)
        if read_names and (not local or kind not in symbols.variables):
            named = [(*scope, *parts) for name in read_names(node) if (parts := split_name(name))]
            for names in named:
                yield Definition(names, _extent(node, symbols), weak=kind in symbols.weak)
            if len(named) == 1 and kind not in symbols.no_scope:
                scope = named[0]
        if len(scope) < _MAX_NESTING:
            local = kind in symbols.functions or (local and kind not in symbols.classes)
            pending.extend((child, scope, local) for child in reversed(node.named_children))


def _extent(node: Node, symbols: Symbols) -> Block:
    """Return the lines of a definition, with its decorators and without the comments around it."""
    while (parent := node.parent) and parent.type in symbols.wrappers and not _shares_parent(node):
        node = parent
    first = node
    earlier = node.prev_named_sibling
    while earlier and (earlier.type in symbols.decorators or _is_comment(earlier)):
        first = first if _is_comment(earlier) else earlier
        earlier = earlier.prev_named_sibling if symbols.decorators else None
    last = node
    while children := [
        child for child in last.children if not _is_comment(child) and child.end_byte > child.start_byte
    ]:
        last = children[-1]
    row, column = last.end_point
    return first.start_point[0], row + 1 if column else row


def _shares_parent(node: Node) -> bool:
    """Tell whether the node is one of a group, as in `const a = 1, b = 2`."""
    return any(other and other.type == node.type for other in (node.prev_named_sibling, node.next_named_sibling))


def _is_comment(node: Node) -> bool:
    return node.type.endswith("comment")
