"""The local variables of a function, which can be renamed without changing what it does."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from mdmem.code.languages.naming import text_of
from mdmem.code.languages.record import Dialect

if TYPE_CHECKING:
    from tree_sitter import Node

VARIABLES = frozenset(("identifier", "simple_identifier", "variable_name", "implicit_parameter"))
SHORTHANDS = frozenset(("shorthand_property_identifier", "shorthand_property_identifier_pattern"))
_GROUPS = ("pattern", "pattern_list", "pattern_target", "declarator", "expression_list", "assignment_list", "tuple")
_MORE_GROUPS = ("inferred_parameters", "variable_assignment", "pair", "list_literal")
_NOT_BOUND = ("right", "value", "type", "key", "size", "parameters", "condition")
_CLASSES = ("class_definition", "class_body")
_SHARING = ("global_statement", "nonlocal_statement", "global_declaration")
# Where a caller can name a parameter, assigning to it does not make it a local.
_NAMED_PARAMETERS = (
    *("parameters", "default_parameter", "typed_parameter", "typed_default_parameter", "keyword_parameter"),
    *("simple_parameter", "property_promotion_parameter"),
)
_LABELLED = ("keyword_argument", "argument", "value_argument")


def local_slots(function: Node, dialect: Dialect) -> dict[str, int]:
    """Each local, numbered in the order in which it is first bound."""
    bound: list[str] = []
    shared: set[str] = set()
    binders, pending = _binders(dialect.binders), [function]
    while pending:
        node = pending.pop()
        kind, children = node.type, node.named_children
        if kind in _SHARING:
            shared.update(map(text_of, children))
        elif kind in _NAMED_PARAMETERS:
            names = children if kind == "parameters" else [node.child_by_field_name("name") or children[0]]
            shared.update(text_of(name) for name in names if name.type in VARIABLES)
        if (field := binders.get(kind)) is not None and _declares(node):
            targets = node.children_by_field_name(field) if field else children
            bound += _names_in(targets[1:] if kind == "foreach_statement" and not field else targets)
        if kind not in _CLASSES:
            pending.extend(reversed(children))
    return {name: slot for slot, name in enumerate(dict.fromkeys(name for name in bound if name not in shared))}


def is_label(node: Node, parent: Node, field: str | None) -> bool:
    """Whether an identifier names an argument, a field or a method, and so is no variable whatever its spelling."""
    kind = parent.type
    if kind in _LABELLED:
        return (after := node.next_sibling) is not None and after.type in ("=", ":")
    if kind == "literal_element":
        return (after := parent.next_sibling) is not None and after.type == ":"
    return (
        kind == "value_argument_label"
        or field == "method"
        or (field == "name" and kind.endswith(("method_invocation", "method_declaration", "function_definition")))
    )


@cache
def _binders(listed: str) -> dict[str, str]:
    return {kind: field for kind, _, field in (each.partition(".") for each in listed.split())}


def _declares(node: Node) -> bool:
    if node.type == "declaration_command":
        return node.children[0].type in ("local", "declare", "typeset")
    # `constructor(private name)` makes a field, and `extern` names a global.
    return not any(child.type == "accessibility_modifier" or text_of(child) == "extern" for child in node.children[:1])


def _names_in(targets: list[Node]) -> list[str]:
    names = []
    pending = targets[::-1]
    while pending:
        node = pending.pop()
        if node.type in VARIABLES or node.type in SHORTHANDS:
            # In a pattern, `None` is a variant and no new name.
            in_pattern = node.parent is not None and node.parent.type.endswith("pattern")
            names += [] if in_pattern and text_of(node)[:1].isupper() else [text_of(node)]
        elif node.type.endswith(_GROUPS + _MORE_GROUPS) and node.type != "function_declarator":
            skipped = ("key",) if node.type == "pair_pattern" else _NOT_BOUND
            fields = [(child, node.field_name_for_child(index)) for index, child in enumerate(node.children)]
            pending += [child for child, field in reversed(fields) if field not in skipped]
    return names
