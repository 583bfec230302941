"""C and C++."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from mdmem.code.languages.naming import blanked, own_name, read_by, text_of, without_generics
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPES = "struct_specifier union_specifier enum_specifier class_specifier"
_DECLARATIONS = "declaration field_declaration type_definition"
# Without a preprocessor, `class API Name {` reads as a function and a line like `Q_OBJECT` as a syntax error.
_EXPORT_MACRO = rb"\b(class|struct) +[A-Z][A-Z\d_]+(?= +(?!final\b)\w+(?: +final)?\s*[:{])"
_LONE_MACRO = rb"(?m)^[ \t]*[A-Z_][A-Z\d_]{3,}[ \t]*$"


def _declared(node: Node) -> list[str]:
    """Read the names at the core of declarators such as `*(*handler)(int)` and `Cache<K>::get(K key) const`."""
    names = []
    for declarator in node.children_by_field_name("declarator"):
        while declarator.type.endswith("declarator") and declarator.named_children:
            declarator = declarator.child_by_field_name("declarator") or declarator.named_children[-1]
        name = without_generics(text_of(declarator))
        if not re.search(r"\boperator\b", name):
            # After an unknown macro, the return type is parsed as part of the name.
            name = re.split(r"(?<=\w)\s+(?=\w)", name)[-1]
        names.append(name if name.endswith("operator()") else name.partition("(")[0])
    return names


def _function(node: Node) -> list[str]:
    """Name a macro that opens a function, like `TEST(Cache, Evicts)`, by its arguments."""
    names = _declared(node)
    declarator = node.child_by_field_name("declarator")
    if declarator and names and names[0].isupper() and not node.child_by_field_name("type"):
        arguments = text_of(declarator.child_by_field_name("parameters"))
        if re.fullmatch(r"\(\s*\w+(,\s*\w+)*\s*\)", arguments):
            return [".".join(re.findall(r"\w+", arguments))]
    return names


def _type(node: Node) -> list[str]:
    return [without_generics(name) for name in own_name(node)] if node.child_by_field_name("body") else []


def _parse_without_macros(parse: Callable[..., Node], content: bytes) -> Node:
    content = re.sub(_EXPORT_MACRO, lambda found: found[1].ljust(len(found[0])), content)
    root = parse(content)
    plain, count = re.subn(_LONE_MACRO, lambda found: blanked(found[0]), content) if root.has_error else (content, 0)
    return parse(plain) if count else root


def _parse_as_either(parse: Callable[..., Node], content: bytes) -> Node:
    """A `.h` file can be C that uses `class` or `new` as a name."""
    root = _parse_without_macros(parse, content)
    as_c = _parse_without_macros(lambda text: parse(text, C.grammar), content) if root.has_error else root
    return root if as_c.has_error else as_c


C = Language(
    "c",
    ".c",
    "tree_sitter_c",
    Symbols(
        read_by(
            own_name,
            "preproc_def preproc_function_def namespace_definition alias_declaration concept_definition enumerator",
        )
        | read_by(_type, _TYPES)
        | read_by(_declared, _DECLARATIONS)
        | {"function_definition": _function},
        functions=("function_definition", "lambda_expression"),
        classes=_TYPES.split(),
        variables=("declaration",),
        weak=_DECLARATIONS.split(),
        no_scope=_DECLARATIONS.split(),
        wrappers=("template_declaration", "type_definition"),
    ),
    Dialect(
        ("function_definition", "lambda_expression"),
        "declaration.declarator parameter_declaration.declarator optional_parameter_declaration.declarator"
        " for_range_loop.declarator",
        inert=r"\[\[(nodiscard|maybe_unused|fallthrough)",
        octal=True,
    ),
    family="c",
    parse=_parse_without_macros,
)
CPP = C._replace(
    name="cpp",
    suffixes=".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tpp .cu .cuh",
    grammar="tree_sitter_cpp",
    parse=_parse_as_either,
)
