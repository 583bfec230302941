"""Rust."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mdmem.code.languages.naming import children_of, own_name, read_by, text_of, without_generics
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _impl(node: Node) -> list[str]:
    return re.findall(r"\w+", without_generics(text_of(node.child_by_field_name("type"))))[-1:]


def _macro_wrappers(root: Node) -> Iterator[Node]:
    """Yield all of `cfg_if! { if #[cfg(unix)] { fn a() {} } else { fn b() {} } }` but the items in it."""
    pending = list(root.named_children)
    while pending:
        node = pending.pop()
        if node.type != "macro_invocation":
            pending += node.named_children if node.type != "function_item" else []
            continue
        for body in children_of(node, "token_tree"):
            yield from (*node.children[:-1], body.children[0], body.children[-1])
            is_condition = False
            for part in body.children[1:-1]:
                if is_condition and part.type == "token_tree" and part.children[0].type == "{":
                    is_condition = False
                    yield from (part.children[0], part.children[-1])
                elif is_condition := is_condition or text_of(part) in ("if", "else"):
                    yield part


RUST = Language(
    "rust",
    ".rs",
    "tree_sitter_rust",
    Symbols(
        read_by(
            own_name,
            "function_item function_signature_item struct_item enum_item enum_variant union_item trait_item"
            " type_item const_item static_item mod_item macro_definition",
        )
        | {"impl_item": _impl},
        weak=("impl_item",),
        decorators=("attribute_item",),
    ),
    Dialect(
        ("function_item", "closure_expression"),
        "let_declaration.pattern let_condition.pattern parameter.pattern for_expression.pattern"
        " closure_parameters match_arm.pattern",
        inert=r"#\[(allow|warn|deny|expect|doc|must_use|inline|rustfmt)\b",
        placeholder=r"(?<=\{)([a-z_]\w*)(?=[:}])",
        returns_last_value=True,
    ),
    unwrap=_macro_wrappers,
)
