"""For each language, which nodes of the parse tree define a symbol, and under what name."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from tree_sitter import Node

Rule = Callable[[Node], list[str]]


class Grammar(NamedTuple):
    """Every field but `rules` is a set of node types."""

    rules: Mapping[str, Rule]
    functions: Collection[str] = ()
    classes: Collection[str] = ()
    variables: Collection[str] = ()
    """Symbols, except in a function. In a class within a function they count again."""
    weak: Collection[str] = ()
    """Symbols only if nothing else has their name."""
    no_scope: Collection[str] = ()
    """What is defined inside these does not take their name."""
    wrappers: Collection[str] = ()
    """Parents that belong to the definition, like `export` and `template`."""
    decorators: Collection[str] = ()
    """Earlier siblings that belong to it."""


def _text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def _type_of(node: Node | None) -> str:
    return node.type if node else ""


def _name(node: Node) -> list[str]:
    names = node.children_by_field_name("name")
    return [_text(name).strip("\"'") for name in names if name.is_named and name.type != "computed_property_name"]


def _named(kinds: str) -> dict[str, Rule]:
    return dict.fromkeys(kinds.split(), _name)


def _without_generics(name: str) -> str:
    head, keyword, operator = re.split(r"(\boperator\b|$)", name, maxsplit=1)
    count = 1
    while count:
        head, count = re.subn(r"<[^<>]*>", "", head)
    return head + keyword + operator


def _python_assignment(node: Node) -> list[str]:
    left = node.child_by_field_name("left")
    targets = left.named_children if left and left.type in ("pattern_list", "tuple_pattern") else [left]
    return [_text(target) for target in targets if _type_of(target) == "identifier"]


def _python_alias(node: Node) -> list[str]:
    return [_text(node.child_by_field_name("left")).partition("[")[0]]


_JS_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_JS_CALLABLE = (*_JS_FUNCTION_VALUES, "class")


def _js_variable(node: Node) -> list[str]:
    """Any variable of a module. Deeper down, those that hold a function, even a wrapped one: `useCallback(() => …)`."""
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if _type_of(name) != "identifier" or _text(value).startswith("require("):
        return []
    holder = node.parent.parent if node.parent else None
    arguments = value.child_by_field_name("arguments") if value else None
    values = [value, *(arguments.named_children if arguments else ())]
    shared = _type_of(holder) in ("program", "export_statement", "ambient_declaration")
    return [_text(name)] if shared or any(_type_of(value) in _JS_CALLABLE for value in values) else []


def _js_assignment(node: Node) -> list[str]:
    """`exports.a = …`, `A.prototype.b = function …`, `this.c = () => …`."""
    target = _text(node.child_by_field_name("left"))
    if not re.fullmatch(r"[\w$.]+", target) or target == "module.exports":
        return []
    if target.startswith(("exports.", "module.exports.")):
        return [target.partition("exports.")[2]]
    holds_function = _type_of(node.child_by_field_name("right")) in _JS_CALLABLE
    return [target.removeprefix("this.").replace(".prototype.", ".")] if holds_function else []


def _js_pair(node: Node) -> list[str]:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    wanted = _type_of(key) in ("property_identifier", "string") and _type_of(value) in (*_JS_CALLABLE, "object")
    return [_text(key).strip("\"'")] if wanted else []


def _js_expression(node: Node) -> list[str]:
    """A function or a class that no variable names: `export default () => …`, `module.exports = function a …`."""
    parent = node.parent
    if _type_of(parent) == "export_statement":
        return _name(node) or ["default"]
    if parent and (parent.type in ("variable_declarator", "pair") or _js_assignment(parent)):
        return []
    return _name(node)


def _go_method(node: Node) -> list[str]:
    receiver = _text(node.child_by_field_name("receiver"))
    owner = re.findall(r"\w+", receiver.partition("[")[0])[-1:]
    return [".".join([*owner, name]) for name in _name(node)]


def _rust_impl(node: Node) -> list[str]:
    return re.findall(r"\w+", _without_generics(_text(node.child_by_field_name("type"))))[-1:]


def _java_field(node: Node) -> list[str]:
    return [name for declarator in node.children_by_field_name("declarator") for name in _name(declarator)]


def _c_declared(node: Node) -> list[str]:
    """The names at the core of declarators such as `*(*handler)(int)` and `Cache<K>::get(K key) const`."""
    names = []
    for declarator in node.children_by_field_name("declarator"):
        while declarator.type.endswith("declarator") and declarator.named_children:
            declarator = declarator.child_by_field_name("declarator") or declarator.named_children[-1]
        name = _without_generics(_text(declarator))
        if not re.search(r"\boperator\b", name):
            # After an unknown macro, the return type is parsed as part of the name.
            name = re.split(r"(?<=\w)\s+(?=\w)", name)[-1]
        names.append(name if name.endswith("operator()") else name.partition("(")[0])
    return names


def _c_function(node: Node) -> list[str]:
    """A macro that opens a function, like `TEST(Cache, Evicts)`, is told from its siblings by its arguments."""
    names = _c_declared(node)
    declarator = node.child_by_field_name("declarator")
    if declarator and names and names[0].isupper() and not node.child_by_field_name("type"):
        arguments = _text(declarator.child_by_field_name("parameters"))
        if re.fullmatch(r"\(\s*\w+(,\s*\w+)*\s*\)", arguments):
            return [".".join(re.findall(r"\w+", arguments))]
    return names


def _c_type(node: Node) -> list[str]:
    return [_without_generics(name) for name in _name(node)] if node.child_by_field_name("body") else []


def _ruby_constant(node: Node) -> list[str]:
    left = node.child_by_field_name("left")
    return [_text(left)] if _type_of(left) in ("constant", "scope_resolution") else []


def _children(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.named_children if child.type in kinds]


def _first_word(node: Node) -> list[str]:
    """For grammars that give the name no field."""
    return [_text(name) for name in _children(node, "identifier", "name")[:1]]


def _c_sharp_field(node: Node) -> list[str]:
    declarations = _children(node, "variable_declaration")
    return [name for each in declarations for child in _children(each, "variable_declarator") for name in _name(child)]


def _kotlin_property(node: Node) -> list[str]:
    return [name for declaration in _children(node, "variable_declaration") for name in _first_word(declaration)]


def _swift_name(node: Node) -> list[str]:
    """The grammar calls a return type `name` too."""
    return [_without_generics(name).split()[-1] for name in _name(node)[:1] if name.strip()]


_JAVASCRIPT = Grammar(
    _named(
        "function_declaration generator_function_declaration function_signature class_declaration method_definition"
        " abstract_class_declaration abstract_method_signature method_signature public_field_definition"
        " interface_declaration type_alias_declaration enum_declaration internal_module module"
    )
    | dict.fromkeys(_JS_CALLABLE, _js_expression)
    | {
        "variable_declarator": _js_variable,
        "assignment_expression": _js_assignment,
        "pair": _js_pair,
        "field_definition": lambda node: [_text(node.child_by_field_name("property"))],
    },
    weak=("assignment_expression",),
    wrappers=("export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"),
    decorators=("decorator",),
)
_C_TYPES = ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier")
_C = Grammar(
    _named("preproc_def preproc_function_def namespace_definition alias_declaration concept_definition enumerator")
    | dict.fromkeys(_C_TYPES, _c_type)
    | dict.fromkeys(("declaration", "field_declaration", "type_definition"), _c_declared)
    | {"function_definition": _c_function},
    functions=("function_definition", "lambda_expression"),
    classes=_C_TYPES,
    variables=("declaration",),
    weak=("declaration", "field_declaration", "type_definition"),
    no_scope=("declaration", "field_declaration", "type_definition"),
    wrappers=("template_declaration", "type_definition"),
)
_JAVA_FUNCTIONS = "method_declaration constructor_declaration compact_constructor_declaration"

GRAMMARS = {
    "python": Grammar(
        _named("function_definition class_definition")
        | {"assignment": _python_assignment, "type_alias_statement": _python_alias},
        functions=("function_definition",),
        classes=("class_definition",),
        variables=("assignment",),
        weak=("assignment",),
        no_scope=("assignment",),
        wrappers=("decorated_definition",),
    ),
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "tsx": _JAVASCRIPT,
    "go": Grammar(
        _named("function_declaration type_spec type_alias const_spec var_spec method_elem field_declaration")
        | {"method_declaration": _go_method},
        functions=("function_declaration", "method_declaration", "func_literal"),
        variables=("const_spec", "var_spec", "field_declaration"),
    ),
    "rust": Grammar(
        _named(
            "function_item function_signature_item struct_item enum_item enum_variant union_item trait_item"
            " type_item const_item static_item mod_item macro_definition"
        )
        | {"impl_item": _rust_impl},
        weak=("impl_item",),
        decorators=("attribute_item",),
    ),
    "java": Grammar(
        _named(
            f"{_JAVA_FUNCTIONS} class_declaration interface_declaration enum_declaration enum_constant"
            " record_declaration annotation_type_declaration annotation_type_element_declaration"
        )
        | dict.fromkeys(("field_declaration", "constant_declaration"), _java_field),
        weak=("field_declaration",),
    ),
    "c": _C,
    "cpp": _C,
    "ruby": Grammar(_named("method singleton_method class module") | {"assignment": _ruby_constant}),
    "c_sharp": Grammar(
        _named(
            "class_declaration struct_declaration interface_declaration record_declaration enum_declaration"
            " enum_member_declaration delegate_declaration method_declaration constructor_declaration"
            " property_declaration event_declaration local_function_statement"
        )
        | dict.fromkeys(("field_declaration", "event_field_declaration"), _c_sharp_field),
    ),
    "kotlin": Grammar(
        _named("class_declaration object_declaration function_declaration")
        | dict.fromkeys(("enum_entry", "class_parameter", "type_alias"), _first_word)
        | {"property_declaration": _kotlin_property},
        functions=("function_body", "lambda_literal", "anonymous_initializer", "secondary_constructor"),
        classes=("class_body",),
        variables=("property_declaration",),
        weak=("property_declaration", "class_parameter"),
    ),
    "php": Grammar(
        _named(
            "class_declaration interface_declaration trait_declaration enum_declaration enum_case"
            " function_definition method_declaration"
        )
        | {"const_element": _first_word, "property_element": lambda node: [name[1:] for name in _name(node)]},
        weak=("property_element",),
        wrappers=("const_declaration", "property_declaration"),
    ),
    "swift": Grammar(
        dict.fromkeys(
            "class_declaration protocol_declaration function_declaration protocol_function_declaration"
            " property_declaration protocol_property_declaration typealias_declaration".split(),
            _swift_name,
        )
        | {"enum_entry": _name, "init_declaration": lambda _: ["init"], "deinit_declaration": lambda _: ["deinit"]},
        functions=("function_body", "lambda_literal", "computed_property"),
        classes=("class_body",),
        variables=("property_declaration",),
        weak=("property_declaration",),
    ),
    "bash": Grammar(
        _named("function_definition variable_assignment"),
        functions=("function_definition", "command"),
        variables=("variable_assignment",),
        weak=("variable_assignment",),
        wrappers=("redirected_statement",),
    ),
}
