"""Which parts of a parse tree do not run: comments, docstrings, and the annotations that nothing reads."""

import re

from tree_sitter import Node

from mdmem.ties.naming import text_of
from mdmem.ties.severity.dialects import Dialect
from mdmem.ties.severity.tokens import Role

_ATTRIBUTES = frozenset(
    "attribute_item attribute_list attribute_declaration attribute annotation marker_annotation".split()
)
_DIRECTIVES = ("//go:", "//export ", "#!")
_TYPE_DEFINITIONS = frozenset(
    "interface_declaration type_alias_declaration type_alias_statement ambient_declaration".split()
)
_TYPE_SUFFIXES = {
    **dict.fromkeys(("as_expression", "satisfies_expression", "non_null_expression"), ""),
    **dict.fromkeys(("optional_parameter", "public_field_definition"), "?"),
}
# Python's annotations run where a library builds fields from them, validates by them or dispatches on them.
_MAKES_FIELDS = re.compile(r"dataclass|\battrs?\b|@(define|frozen|mutable)\b|NamedTuple|TypedDict")
_READS_TYPES = re.compile(
    r"BaseModel|Settings\b|SQLModel|\bStruct\b|pydantic|validate_(call|arguments)|beartype|typechecked"
    r"|@[\w.]+\.(get|post|put|patch|delete|register)\b"
)
_STEERS = re.compile(r"\b(ClassVar|InitVar|KW_ONLY|Mapped|Depends|NotRequired|Required)\b")


def idle_role(node: Node, parent: Node, language: str, dialect: Dialect) -> Role | None:
    """`comment` or `annotation` if the node does not run."""
    kind = node.type
    if kind.endswith("comment"):
        return None if text_of(node).startswith(_DIRECTIVES) else "comment"
    if kind in _ATTRIBUTES and dialect.inert and re.match(dialect.inert, text_of(node)):
        return "annotation"
    if kind == "modifiers" and all(idle_role(child, node, language, dialect) for child in node.children):
        return "annotation"
    if language == "python":
        return _python_role(node, parent, dialect)
    if kind in dialect.erased and node.is_named:
        return None if _defines_a_type(parent) else "annotation"
    if language in ("typescript", "tsx") and (mark := _TYPE_SUFFIXES.get(parent.type)) is not None:
        return "annotation" if (kind == mark if mark else node.start_byte > parent.start_byte) else None
    return None


def _python_role(node: Node, parent: Node, dialect: Dialect) -> Role | None:
    kind = node.type
    if kind == "expression_statement" and node.named_child_count == 1:
        only = node.named_children[0]
        if only.type == "string" and not any(part.type == "interpolation" for part in only.children):
            return "comment"
        if only.type == "assignment" and not only.child_by_field_name("right"):
            owner = _owner(node)
            return None if owner and owner.type == "class_definition" else "annotation"
    elif kind == "decorated_definition":
        return "annotation" if any(re.fullmatch(r"@(\w+\.)?overload", text_of(c)) for c in node.children) else None
    elif kind in dialect.erased and node.is_named:
        runs = _defines_a_type(parent) or _READS_TYPES.search(_header(node)) or _STEERS.search(text_of(node))
        return None if runs else "annotation"
    elif kind == "->" or (kind == ":" and parent.type in ("typed_parameter", "typed_default_parameter")):
        return "annotation"
    elif kind == ":" and parent.type == "assignment":
        return None if _MAKES_FIELDS.search(_header(node)) else "annotation"
    return None


def _owner(node: Node) -> Node | None:
    owner = node.parent
    while owner and owner.type not in ("function_definition", "class_definition"):
        owner = owner.parent
    return owner


def _header(node: Node) -> str:
    """The decorators and the bases of the definition that a node is in."""
    owner = _owner(node)
    if owner is None:
        return ""
    around = owner.parent
    decorators = around.children[:-1] if around and around.type == "decorated_definition" else []
    return " ".join(map(text_of, (*decorators, *owner.children_by_field_name("superclasses"))))


def _defines_a_type(node: Node | None) -> bool:
    """In an interface or an alias, the types are all that there is."""
    while node and node.type not in _TYPE_DEFINITIONS:
        node = node.parent
    return node is not None
