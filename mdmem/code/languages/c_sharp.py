"""C#."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mdmem.code.languages.naming import children_of, own_name, read_by
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _field(node: Node) -> list[str]:
    declarations = children_of(node, "variable_declaration")
    declarators = (child for each in declarations for child in children_of(each, "variable_declarator"))
    return [name for declarator in declarators for name in own_name(declarator)]


C_SHARP = Language(
    "c_sharp",
    ".cs .csx",
    "tree_sitter_c_sharp",
    Symbols(
        read_by(
            own_name,
            "class_declaration struct_declaration interface_declaration record_declaration enum_declaration"
            " enum_member_declaration delegate_declaration method_declaration constructor_declaration"
            " property_declaration event_declaration local_function_statement",
        )
        | read_by(_field, "field_declaration event_field_declaration"),
    ),
    Dialect(
        "method_declaration constructor_declaration accessor_declaration lambda_expression".split(),
        "variable_declarator.name foreach_statement.left catch_declaration.name declaration_expression.name"
        " declaration_pattern.name lambda_expression.parameters",
        erased=("preproc_region", "preproc_endregion", "preproc_pragma"),
        inert=r"\[SuppressMessage\([^\]]*\]$",
    ),
)
