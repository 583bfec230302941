"""Kotlin."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mdmem.code.languages.naming import children_of, first_word, own_name, read_by
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _property(node: Node) -> list[str]:
    return [name for declaration in children_of(node, "variable_declaration") for name in first_word(declaration)]


KOTLIN = Language(
    "kotlin",
    ".kt .kts",
    "tree_sitter_kotlin",
    Symbols(
        read_by(own_name, "class_declaration object_declaration function_declaration")
        | read_by(first_word, "enum_entry class_parameter type_alias")
        | {"property_declaration": _property},
        functions=("function_body", "lambda_literal", "anonymous_initializer", "secondary_constructor"),
        classes=("class_body",),
        variables=("property_declaration",),
        weak=("property_declaration", "class_parameter"),
    ),
    Dialect(
        ("function_declaration", "lambda_literal", "secondary_constructor", "anonymous_initializer"),
        "variable_declaration catch_block",
        inert=r"@Suppress\b",
        placeholder=r"\$([A-Za-z_]\w*)",
        returns_last_value=True,
    ),
)
