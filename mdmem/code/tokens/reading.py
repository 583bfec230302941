"""The tokens of some lines of source code, read from its parse tree.

Nesting is kept as brackets of its own, so that parentheses, braces and separators that add nothing can be left out.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from mdmem.code.fingerprint import Block
from mdmem.code.syntax import Tree
from mdmem.code.tokens.idle import idle_role
from mdmem.code.tokens.model import Role, Token, number, syntax, word, words
from mdmem.code.tokens.strings import STRINGS, string_parts
from mdmem.code.tokens.variables import SHORTHANDS, VARIABLES, is_label, local_slots

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_DEPTH = 150
_OPEN, _CLOSE = syntax("⟨"), syntax("⟩")
_MEMBER_ACCESS = (".", "?.", "->", "?->", "::", "&.")
_TUPLES = ("tuple", "tuple_pattern", "expression_list", "pattern_list")
_BLOCKS = ("block", "statement_block", "compound_statement")
_BODIES = ("block", "body_statement", "function_body", "statements")
_BRANCHES = ("if_statement", "else_clause", "for_statement", "for_in_statement", "while_statement", "foreach_statement")
_FIELDS = ("field_declaration", "property_signature", "public_field_definition", "enum_entry", "enum_variant")
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "*": operator.mul,
    "+": operator.add,
    "-": operator.sub,
    "<<": operator.lshift,
    "**": operator.pow,
}
_LARGEST_OPERAND = 2**64
_LARGEST_EXPONENT = 64


def code_tokens(tree: Tree, block: Block) -> list[Token]:
    reader = _TokenReader(tree, tree.line_starts[block[0]], tree.line_starts[block[1]])
    reader.read(tree.root, tree.root, None, 0)
    return reader.tokens


class _TokenReader:
    def __init__(self, tree: Tree, start: int, end: int) -> None:
        self.tokens: list[Token] = []
        self._tree, self._language, self._dialect = tree, tree.language.name, tree.language.dialect
        self._start, self._end = start, end
        self._slots: dict[str, int] | None = None

    def read(self, node: Node, parent: Node, field: str | None, depth: int) -> bool:
        """Adds the node's tokens, and says whether any of them runs."""
        kind = node.type
        if self._dialect.returns_last_value and self._is_last_value(node, parent):
            # This marks the value as the one that is returned, and counts for nothing in a comparison.
            self.tokens.append(Token("syntax", "return", "annotation"))
        whole = self._start <= node.start_byte and node.end_byte <= self._end
        if role := idle_role(node, parent, self._dialect):
            self.tokens += words(self._text(node.start_byte, node.end_byte), role)
            return False
        if kind in STRINGS and node.is_named and whole and self._string(node, field, depth):
            return True
        if node.child_count and kind not in VARIABLES and depth < _MAX_DEPTH:
            if kind not in self._dialect.functions or self._slots is not None:
                return self._branch(node, parent, whole, depth)
            self._slots = local_slots(node, self._dialect)
            runs = self._branch(node, parent, whole, depth)
            self._slots = None
            return runs
        return self._leaf(node, parent, field)

    def _is_last_value(self, node: Node, parent: Node) -> bool:
        is_body = (
            parent.type in _BODIES
            and (container := parent.parent)
            and container.type in (*self._dialect.functions, *_BODIES)
        )
        return bool(is_body) and node.is_named and node.next_named_sibling is None

    def _branch(self, node: Node, parent: Node, whole: bool, depth: int) -> bool:
        tokens, first = self.tokens, len(self.tokens)
        needless = self._needless(node, parent)
        parts, position = 0, node.start_byte
        if self._language == "python" and node.type in _TUPLES:
            tokens.append(syntax("tuple"))
            parts += 1
        for child, field in self._children(node):
            parts += self._gap(position, child.start_byte)
            position = child.end_byte
            kind = child.type
            if kind not in needless and not (kind == "," and self._is_trailing(child, node)):
                parts += self.read(child, node, field, depth + 1)
        parts += self._gap(position, node.end_byte)
        if whole and parts > 1 and not self._fold(first):
            tokens.insert(first, _OPEN)
            tokens.append(_CLOSE)
        elif not parts and ("{" in needless or node.type == "empty_statement") and parent.type in _BRANCHES:
            tokens.append(syntax("{}"))
            return True
        return parts > 0

    def _children(self, node: Node) -> Iterator[tuple[Node, str | None]]:
        cursor = node.walk()
        more = (
            cursor.goto_first_child()
            if node.start_byte >= self._start
            else cursor.goto_first_child_for_byte(self._start) is not None
        )
        while more and (child := cursor.node) and child.start_byte < self._end:
            if child.end_byte > self._start:
                yield child, cursor.field_name
            more = cursor.goto_next_sibling()

    def _needless(self, node: Node, parent: Node) -> tuple[str, ...]:
        kind = node.type
        # A semicolon drops a value in Rust, and tells the parts of a loop's head apart.
        marks: tuple[str, ...] = ("line_continuation",)
        if self._language != "rust" and kind not in ("for_statement", "for_clause"):
            marks += (";",)
        if kind in ("object_type", "interface_body"):
            return (*marks, ",")
        is_swift_group = self._language == "swift" and kind == "tuple_expression" and node.named_child_count == 1
        if kind == "parenthesized_expression" or kind in self._dialect.bare or is_swift_group:
            return (*marks, "(", ")")
        return (*marks, "{", "}") if kind in _BLOCKS and parent.type in _BRANCHES else marks

    def _is_trailing(self, comma: Node, parent: Node) -> bool:
        after = comma.next_sibling
        while after and after.type.endswith("comment"):
            after = after.next_sibling
        # `a[1,]` is indexed by a tuple.
        if parent.type == "subscript" and parent.named_child_count == 2:
            return False
        return after is None or after.type in (")", "]", "}", ">", ";")

    def _gap(self, start: int, end: int) -> bool:
        """Text that the grammar gives no node."""
        text = self._text(start, end).replace("\\\n", "").strip() if start < end else ""
        self.tokens += words(text) if text.strip(";") else []
        return bool(text.strip(";"))

    def _leaf(self, node: Node, parent: Node, field: str | None) -> bool:
        kind, text = node.type, self._text(node.start_byte, node.end_byte)
        tokens = self.tokens
        if not text.strip():
            return False
        if kind in SHORTHANDS:
            tokens += [_OPEN, Token("name", text), syntax(":"), self._variable(text, "code"), _CLOSE]
        elif node.is_named and (kind.endswith(("_type", "type_identifier")) or parent.type == "user_type"):
            tokens.append(Token("name", text, "type"))
        elif kind in VARIABLES or kind.endswith("identifier"):
            role: Role = "interface" if self._is_interface(parent, field) else "code"
            member = bool(tokens) and tokens[-1].kind == "syntax" and tokens[-1].text in _MEMBER_ACCESS
            is_variable = kind in VARIABLES and not member and not is_label(node, parent, field)
            tokens.append(self._variable(text, role) if is_variable else word(text, role))
        elif text.lstrip("-.")[:1].isdigit() and (found := number(text, octal=self._dialect.octal)):
            tokens.append(found)
        elif kind in ("jsx_text", "preproc_arg") or kind.endswith("comment"):
            code = re.sub(r'\s//[^"\n]*$', "", text) if kind == "preproc_arg" else text
            tokens += words(code.replace("\\\n", ""))
        elif node.is_named and not re.fullmatch(r"\w+", text):
            tokens.append(Token("string", text.lstrip(":")) if kind == "simple_symbol" else Token("string", text))
            tokens.append(syntax(kind))
        else:
            token = word(text)
            tokens.append(token if node.is_named or token.kind == "constant" else syntax(text))
        return True

    def _is_interface(self, parent: Node, field: str | None) -> bool:
        if field in ("value", "type", "right", "default_value"):
            return False
        if parent.type == "assignment" and self._slots is None:
            return True
        container = parent.parent if parent.type.endswith("declarator") and parent.parent else parent
        return "parameter" in container.type or container.type in _FIELDS

    def _variable(self, name: str, role: Role) -> Token:
        slot = (self._slots or {}).get(name, -1)
        if slot < 0:
            return word(name, role)
        return Token("name", name, "local" if role == "code" else role, slot)

    def _string(self, node: Node, field: str | None, depth: int) -> bool:
        found = string_parts(self._tree, node, self._dialect.raw_quotes)
        if found is None:
            return False
        prefix, parts = found
        if field == "key" and self._language != "python" and self._language != "ruby" and len(parts) == 1:
            self.tokens.append(Token("name", str(parts[0])))
            return True
        self.tokens += [syntax(prefix)] if prefix else []
        for part in parts:
            if not isinstance(part, str):
                self.read(part, node, None, depth + 1)
                continue
            pieces = re.split(self._dialect.placeholder, part) if self._dialect.placeholder else [part]
            for index, piece in enumerate(pieces):
                self.tokens.append(self._variable(piece, "code") if index % 2 else Token("string", piece))
        return True

    def _fold(self, first: int) -> bool:
        """Works out arithmetic on whole numbers, so that `15 * 60` is `900`."""
        if len(self.tokens) - first not in (2, 3):
            return False
        *before, sign, right = self.tokens[first:]
        if sign.kind != "syntax" or right.value is None:
            return False
        if not before and sign.text == "-":
            self.tokens[first:] = [right._replace(text=f"-{right.text}", value=-right.value)]
            return True
        left = before[0] if before else sign
        if sign.text not in _ARITHMETIC or left.value is None or not (left.text + right.text).isdigit():
            return False
        if left.value > _LARGEST_OPERAND or (sign.text in ("<<", "**") and right.value > _LARGEST_EXPONENT):
            return False
        value = _ARITHMETIC[sign.text](left.value, right.value)
        factors = (*(left.factors or [left.value]), *(right.factors or [right.value]))
        self.tokens[first:] = [Token("number", str(value), value=value, factors=factors)]
        return True

    def _text(self, start: int, end: int) -> str:
        return self._tree.text(max(start, self._start), min(end, self._end))
