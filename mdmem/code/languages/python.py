"""Python."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from mdmem.code.languages.naming import own_name, read_by, text_of, type_of
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node

# Annotations do run where a library builds fields from them, validates by them or dispatches on them.
_MAKES_FIELDS = r"dataclass|\battrs?\b|@(define|frozen|mutable)\b|NamedTuple|TypedDict"
_READS_TYPES = (
    r"BaseModel|Settings\b|SQLModel|\bStruct\b|pydantic|validate_(call|arguments)|beartype|typechecked"
    r"|@[\w.]+\.(get|post|put|patch|delete|register)\b"
)
_STEERS = r"\b(ClassVar|InitVar|KW_ONLY|Mapped|Depends|NotRequired|Required)\b"


def _assigned(node: Node) -> list[str]:
    left = node.child_by_field_name("left")
    targets = left.named_children if left and left.type in ("pattern_list", "tuple_pattern") else [left]
    return [text_of(target) for target in targets if type_of(target) == "identifier"]


def _alias(node: Node) -> list[str]:
    return [text_of(node.child_by_field_name("left")).partition("[")[0]]


def _idle(node: Node, parent: Node) -> Literal["comment", "annotation"] | None:
    kind = node.type
    if kind == "expression_statement" and node.named_child_count == 1:
        only = node.named_children[0]
        if only.type == "string" and not any(part.type == "interpolation" for part in only.children):
            return "comment"
        if only.type == "assignment" and not only.child_by_field_name("right"):
            return (
                None
                if type_of(_around(node, "function_definition", "class_definition")) == "class_definition"
                else "annotation"
            )
    elif kind == "decorated_definition":
        return "annotation" if any(re.fullmatch(r"@(\w+\.)?overload", text_of(c)) for c in node.children) else None
    elif kind in ("type", "type_parameter") and node.is_named:
        is_read = re.search(_READS_TYPES, _header(node)) or re.search(_STEERS, text_of(node))
        return None if is_read or _around(node, "type_alias_statement") else "annotation"
    elif kind == "->" or (kind == ":" and parent.type in ("typed_parameter", "typed_default_parameter")):
        return "annotation"
    elif kind == ":" and parent.type == "assignment":
        return None if re.search(_MAKES_FIELDS, _header(node)) else "annotation"
    return None


def _around(node: Node, *kinds: str) -> Node | None:
    outer = node.parent
    while outer and outer.type not in kinds:
        outer = outer.parent
    return outer


def _header(node: Node) -> str:
    """Return the decorators and the bases of the definition that a node is in."""
    owner = _around(node, "function_definition", "class_definition")
    if owner is None:
        return ""
    around = owner.parent
    decorators = around.children[:-1] if around and around.type == "decorated_definition" else []
    return " ".join(map(text_of, (*decorators, *owner.children_by_field_name("superclasses"))))


PYTHON = Language(
    "python",
    ".py .pyi .pyw",
    "tree_sitter_python",
    Symbols(
        read_by(own_name, "function_definition class_definition")
        | {"assignment": _assigned, "type_alias_statement": _alias},
        functions=("function_definition",),
        classes=("class_definition",),
        variables=("assignment",),
        weak=("assignment",),
        no_scope=("assignment",),
        wrappers=("decorated_definition",),
    ),
    Dialect(
        "function_definition lambda list_comprehension set_comprehension dictionary_comprehension"
        " generator_expression".split(),
        "assignment.left for_statement.left for_in_clause.left as_pattern.alias named_expression.name"
        " lambda_parameters list_splat_pattern dictionary_splat_pattern",
        idle=_idle,
        bare=("tuple", "tuple_pattern", "with_clause", "import_from_statement"),
    ),
    interpreters="python",
)
