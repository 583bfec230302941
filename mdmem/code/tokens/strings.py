"""The text of a string literal, whatever its quotes and escapes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mdmem.code.syntax import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

STRINGS = frozenset(
    "string string_literal raw_string raw_string_literal interpreted_string_literal template_string encapsed_string"
    " line_string_literal verbatim_string_literal interpolated_string_expression concatenated_string".split()
)
_OPENING = re.compile(r"""([A-Za-z@$]{0,3}8?)(#*)("{3}(?=.*"{3})|'{3}(?=.*'{3})|["'`])""", re.DOTALL)
_PLAIN_PARTS = ("content", "fragment", "escape_sequence", "_start", "_end", "_text", "escaped_char", "_quote")
_ESCAPE = re.compile(r"\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\\": "\\", '"': '"', "'": "'", "`": "`"}
# Marks an escape that is left as it is, so that it differs from a backslash and a letter.
_UNKNOWN_ESCAPE = "\ue000"


def string_parts(tree: Tree, node: Node, raw_quotes: str) -> tuple[str, list[str | Node]] | None:
    """The prefix that makes it another type, and its text between the expressions in it. None for an odd form."""
    prefixes = ""
    parts: list[str | Node] = []
    for piece in node.named_children if node.type == "concatenated_string" else [node]:
        if piece.type == "comment":
            continue
        opening = _OPENING.match(tree.text(piece.start_byte, piece.end_byte))
        if not opening or piece.has_error:
            return None
        prefix, hashes, quote = opening.groups()
        raw = "r" in prefix.lower() or "@" in prefix or quote in raw_quotes
        prefixes = re.sub(r"[rRfFu@$]", "", prefix).lower()
        position = piece.start_byte + opening.end()
        inner = [child for child in piece.named_children if not child.type.endswith(_PLAIN_PARTS)]
        for child in (*inner, None):
            text = tree.text(position, child.start_byte if child else piece.end_byte - len(quote + hashes))
            text = text if raw else unescaped(text)
            text = text.replace("{{", "{").replace("}}", "}") if "f" in prefix.lower() else text
            if parts and isinstance(parts[-1], str):
                parts[-1] += text
            else:
                parts.append(text)
            if child:
                parts.append(child)
                position = child.end_byte
    return prefixes, parts


def unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) > 1 and not 0xD800 <= int(code[1:], 16) <= 0xDFFF:
            return chr(int(code[1:], 16))
        # Every language keeps the backslash of `\d`, or refuses it.
        return _ESCAPED.get(code, (_UNKNOWN_ESCAPE if code[0] in "01234567abefvuUN" else "\\") + code)

    return _ESCAPE.sub(character, text)
