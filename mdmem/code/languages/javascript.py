"""JavaScript and TypeScript, and the scripts of Vue and Svelte components."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from mdmem.code.languages.naming import blanked, own_name, read_by, text_of, type_of
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node

_CALLABLE = ("arrow_function", "function_expression", "generator_function", "class")
_AROUND_SCRIPTS = rb"""(?is)(?:\A|</script\s*>).*?(?:<script\b(?:"[^"]*+"|'[^']*+'|[^>"'])*+>|\Z)"""


def _variable(node: Node) -> list[str]:
    """Read any variable of a module. Deeper down, read those that hold a function, as `useCallback(() => …)` does."""
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if type_of(name) != "identifier" or text_of(value).startswith("require("):
        return []
    container = node.parent.parent if node.parent else None
    arguments = value.child_by_field_name("arguments") if value else None
    values = [value, *(arguments.named_children if arguments else ())]
    shared = type_of(container) in ("program", "export_statement", "ambient_declaration")
    return [text_of(name)] if shared or any(type_of(value) in _CALLABLE for value in values) else []


def _assigned(node: Node) -> list[str]:
    """Read `exports.a = …`, `A.prototype.b = function …` and `this.c = () => …`."""
    target = text_of(node.child_by_field_name("left"))
    if not re.fullmatch(r"[\w$.]+", target) or target == "module.exports":
        return []
    if target.startswith(("exports.", "module.exports.")):
        return [target.partition("exports.")[2]]
    holds_function = type_of(node.child_by_field_name("right")) in _CALLABLE
    return [target.removeprefix("this.").replace(".prototype.", ".")] if holds_function else []


def _pair(node: Node) -> list[str]:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    wanted = type_of(key) in ("property_identifier", "string") and type_of(value) in (*_CALLABLE, "object")
    return [text_of(key).strip("\"'")] if wanted else []


def _expression(node: Node) -> list[str]:
    """Read a function or a class that no variable names, as in `export default () => …`."""
    parent = node.parent
    if type_of(parent) == "export_statement":
        return own_name(node) or ["default"]
    if parent and (parent.type in ("variable_declarator", "pair") or _assigned(parent)):
        return []
    return own_name(node)


def _parse_scripts(parse: Callable[..., Node], content: bytes) -> Node:
    """Parse what stands between a component's `<script>` tags."""
    return parse(re.sub(_AROUND_SCRIPTS, lambda found: blanked(found[0]), content))


JAVASCRIPT = Language(
    "javascript",
    ".js .jsx .mjs .cjs",
    "tree_sitter_javascript",
    Symbols(
        read_by(
            own_name,
            "function_declaration generator_function_declaration function_signature class_declaration method_definition"
            " abstract_class_declaration abstract_method_signature method_signature public_field_definition"
            " interface_declaration type_alias_declaration enum_declaration internal_module module",
        )
        | dict.fromkeys(_CALLABLE, _expression)
        | {
            "variable_declarator": _variable,
            "assignment_expression": _assigned,
            "pair": _pair,
            "field_definition": lambda node: [text_of(node.child_by_field_name("property"))],
        },
        weak=("assignment_expression",),
        wrappers=("export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"),
        decorators=("decorator",),
    ),
    Dialect(
        "function_declaration function_expression generator_function generator_function_declaration arrow_function"
        " method_definition".split(),
        "variable_declarator.name formal_parameters required_parameter.pattern optional_parameter.pattern"
        " arrow_function.parameter for_in_statement.left catch_clause.parameter",
        erased="type_annotation type_parameters type_arguments type_predicate_annotation asserts_annotation"
        " override_modifier implements_clause".split(),
        type_suffixes=dict.fromkeys(("as_expression", "satisfies_expression", "non_null_expression"), "")
        | dict.fromkeys(("optional_parameter", "public_field_definition"), "?"),
        bare=("formal_parameters",),
    ),
    interpreters="node",
    family="javascript",
)
TYPESCRIPT = JAVASCRIPT._replace(
    name="typescript", suffixes=".ts .mts .cts", grammar="tree_sitter_typescript:language_typescript", interpreters=""
)
TSX = TYPESCRIPT._replace(name="tsx", suffixes=".tsx", grammar="tree_sitter_typescript:language_tsx")
VUE = TYPESCRIPT._replace(name="vue", suffixes=".vue", parse=_parse_scripts)
SVELTE = VUE._replace(name="svelte", suffixes=".svelte")
