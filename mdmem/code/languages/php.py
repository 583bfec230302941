"""PHP."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mdmem.code.languages.naming import first_word, own_name, read_by
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _property(node: Node) -> list[str]:
    return [name.removeprefix("$") for name in own_name(node)]


PHP = Language(
    "php",
    ".php .phtml",
    "tree_sitter_php:language_php",
    Symbols(
        read_by(
            own_name,
            "class_declaration interface_declaration trait_declaration enum_declaration enum_case"
            " function_definition method_declaration",
        )
        | {"const_element": first_word, "property_element": _property},
        weak=("property_element",),
        wrappers=("const_declaration", "property_declaration"),
    ),
    Dialect(
        ("function_definition", "method_declaration", "anonymous_function", "arrow_function"),
        "assignment_expression.left foreach_statement catch_clause.name",
        inert=r"#\[\\?Override\]$",
        raw_quotes="'",
        octal=True,
    ),
    interpreters="php",
)
