"""Swift."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mdmem.code.languages.naming import own_name, read_by, without_generics
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _first_name(node: Node) -> list[str]:
    """The grammar calls a return type `name` too, so only the first counts."""
    return [without_generics(name).split()[-1] for name in own_name(node)[:1] if name.strip()]


SWIFT = Language(
    "swift",
    ".swift",
    "tree_sitter_swift",
    Symbols(
        read_by(
            _first_name,
            "class_declaration protocol_declaration function_declaration protocol_function_declaration"
            " property_declaration protocol_property_declaration typealias_declaration",
        )
        | {"enum_entry": own_name, "init_declaration": lambda _: ["init"], "deinit_declaration": lambda _: ["deinit"]},
        functions=("function_body", "lambda_literal", "computed_property"),
        classes=("class_body",),
        variables=("property_declaration",),
        weak=("property_declaration",),
    ),
    Dialect(
        ("function_declaration", "init_declaration", "lambda_literal", "computed_property"),
        "property_declaration.name for_statement.item if_statement.bound_identifier lambda_parameter.name"
        " guard_statement.bound_identifier",
        inert=r"@discardableResult\b",
        returns_last_value=True,
    ),
)
