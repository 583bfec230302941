"""Go."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mdmem.code.languages.naming import own_name, read_by, text_of
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _method(node: Node) -> list[str]:
    receiver = text_of(node.child_by_field_name("receiver"))
    owner = re.findall(r"\w+", receiver.partition("[")[0])[-1:]
    return [".".join([*owner, name]) for name in own_name(node)]


GO = Language(
    "go",
    ".go",
    "tree_sitter_go",
    Symbols(
        read_by(own_name, "function_declaration type_spec type_alias const_spec var_spec method_elem field_declaration")
        | {"method_declaration": _method},
        functions=("function_declaration", "method_declaration", "func_literal"),
        variables=("const_spec", "var_spec", "field_declaration"),
    ),
    Dialect(
        ("function_declaration", "method_declaration", "func_literal"),
        "short_var_declaration.left var_spec.name const_spec.name range_clause.left parameter_declaration.name"
        " variadic_parameter_declaration.name type_switch_statement.alias",
        raw_quotes="`",
        octal=True,
    ),
)
