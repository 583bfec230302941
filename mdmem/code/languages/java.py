"""Java."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mdmem.code.languages.naming import own_name, read_by
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _field(node: Node) -> list[str]:
    return [name for declarator in node.children_by_field_name("declarator") for name in own_name(declarator)]


JAVA = Language(
    "java",
    ".java",
    "tree_sitter_java",
    Symbols(
        read_by(
            own_name,
            "method_declaration constructor_declaration compact_constructor_declaration class_declaration"
            " interface_declaration enum_declaration enum_constant record_declaration annotation_type_declaration"
            " annotation_type_element_declaration",
        )
        | read_by(_field, "field_declaration constant_declaration"),
        weak=("field_declaration",),
    ),
    Dialect(
        ("method_declaration", "constructor_declaration", "lambda_expression"),
        "variable_declarator.name formal_parameter.name catch_formal_parameter.name resource.name"
        " enhanced_for_statement.name lambda_expression.parameters",
        inert=r"@(Override|SuppressWarnings|FunctionalInterface|SafeVarargs)\b",
        bare=("inferred_parameters",),
        octal=True,
    ),
)
