"""The definitions in a source file, read from its tree-sitter parse tree."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from mdmem.ties.fingerprint import Block
from mdmem.ties.grammars import GRAMMARS, Grammar
from mdmem.ties.outline import Definition, split_name

_MAX_NESTING = 16
# Without a preprocessor, `class API Name {` reads as a function and a line like `Q_OBJECT` as a syntax error.
_EXPORT_MACRO = re.compile(rb"\b(class|struct) +[A-Z][A-Z\d_]+(?= +(?!final\b)\w+(?: +final)?\s*[:{])")
_LONE_MACRO = re.compile(rb"^[ \t]*[A-Z_][A-Z\d_]{3,}[ \t]*$", re.MULTILINE)


class Tree(NamedTuple):
    root: Node
    content: bytes
    line_starts: list[int]
    """The offset of each line in `content`, and of its end."""

    def text(self, start: int, end: int) -> str:
        return self.content[start:end].decode(errors="replace")


def parse(language: str, lines: Sequence[str]) -> Tree:
    encoded = [f"{line}\n".encode() for line in lines]
    content = b"".join(encoded)
    root = _parse_c_family(language, content) if language in ("c", "cpp") else _parse(language, content)
    return Tree(root, content, [0, *accumulate(map(len, encoded))])


def definitions(language: str, root: Node) -> list[Definition]:
    return list(_walk(root, GRAMMARS[language]))


def _parse_c_family(language: str, content: bytes) -> Node:
    """Macros give way to spaces, so that offsets hold."""
    content = _EXPORT_MACRO.sub(lambda found: found[1].ljust(len(found[0])), content)
    root = _parse(language, content)
    if not root.has_error:
        return root
    content = _LONE_MACRO.sub(lambda found: b" " * len(found[0]), content)
    root = _parse(language, content)
    # A `.h` file can be C that uses `class` or `new` as a name.
    as_c = _parse("c", content) if root.has_error and language == "cpp" else root
    return root if as_c.has_error else as_c


def _parse(language: str, content: bytes) -> Node:
    return Parser(_language(language)).parse(content).root_node


@cache
def _language(name: str) -> Language:
    module = import_module("tree_sitter_typescript" if name == "tsx" else f"tree_sitter_{name}")
    return Language((getattr(module, f"language_{name}", None) or module.language)())


def _walk(root: Node, grammar: Grammar) -> Iterator[Definition]:
    """With a stack of its own, since a tree can be deeper than Python lets a function recurse."""
    pending: list[tuple[Node, tuple[str, ...], bool]] = [(root, (), False)]
    while pending:
        node, scope, local = pending.pop()
        kind = node.type
        rule = grammar.rules.get(kind)
        if rule and (not local or kind not in grammar.variables):
            named = [(*scope, *parts) for name in rule(node) if (parts := split_name(name))]
            for names in named:
                yield Definition(names, _extent(node, grammar), weak=kind in grammar.weak)
            if len(named) == 1 and kind not in grammar.no_scope:
                scope = named[0]
        if len(scope) < _MAX_NESTING:
            local = kind in grammar.functions or (local and kind not in grammar.classes)
            pending.extend((child, scope, local) for child in reversed(node.named_children))


def _extent(node: Node, grammar: Grammar) -> Block:
    """The lines of a definition, with its decorators and without the comments around it."""
    while (parent := node.parent) and parent.type in grammar.wrappers and not _shares_parent(node):
        node = parent
    first = node
    earlier = node.prev_named_sibling
    while earlier and (earlier.type in grammar.decorators or _is_comment(earlier)):
        first = first if _is_comment(earlier) else earlier
        earlier = earlier.prev_named_sibling if grammar.decorators else None
    last = node
    while children := [
        child for child in last.children if not _is_comment(child) and child.end_byte > child.start_byte
    ]:
        last = children[-1]
    row, column = last.end_point
    return first.start_point[0], row + 1 if column else row


def _shares_parent(node: Node) -> bool:
    """Whether it is one of a group, as in `const a = 1, b = 2`."""
    return any(other and other.type == node.type for other in (node.prev_named_sibling, node.next_named_sibling))


def _is_comment(node: Node) -> bool:
    return node.type.endswith("comment")
