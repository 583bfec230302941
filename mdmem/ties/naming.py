"""The names that a node of a parse tree defines. `grammars` says which rule reads which node."""

import re
from collections.abc import Callable

from tree_sitter import Node

Rule = Callable[[Node], list[str]]


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def _type_of(node: Node | None) -> str:
    return node.type if node else ""


def own_name(node: Node) -> list[str]:
    names = node.children_by_field_name("name")
    return [text_of(name).strip("\"'") for name in names if name.is_named and name.type != "computed_property_name"]


def by_own_name(kinds: str) -> dict[str, Rule]:
    return dict.fromkeys(kinds.split(), own_name)


def _without_generics(name: str) -> str:
    head, keyword, operator = re.split(r"(\boperator\b|$)", name, maxsplit=1)
    count = 1
    while count:
        head, count = re.subn(r"<[^<>]*>", "", head)
    return head + keyword + operator


def python_assignment(node: Node) -> list[str]:
    left = node.child_by_field_name("left")
    targets = left.named_children if left and left.type in ("pattern_list", "tuple_pattern") else [left]
    return [text_of(target) for target in targets if _type_of(target) == "identifier"]


def python_alias(node: Node) -> list[str]:
    return [text_of(node.child_by_field_name("left")).partition("[")[0]]


_JS_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
JS_CALLABLE = (*_JS_FUNCTION_VALUES, "class")


def js_variable(node: Node) -> list[str]:
    """Any variable of a module. Deeper down, those that hold a function, even a wrapped one: `useCallback(() => …)`."""
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if _type_of(name) != "identifier" or text_of(value).startswith("require("):
        return []
    holder = node.parent.parent if node.parent else None
    arguments = value.child_by_field_name("arguments") if value else None
    values = [value, *(arguments.named_children if arguments else ())]
    shared = _type_of(holder) in ("program", "export_statement", "ambient_declaration")
    return [text_of(name)] if shared or any(_type_of(value) in JS_CALLABLE for value in values) else []


def js_assignment(node: Node) -> list[str]:
    """`exports.a = …`, `A.prototype.b = function …`, `this.c = () => …`."""
    target = text_of(node.child_by_field_name("left"))
    if not re.fullmatch(r"[\w$.]+", target) or target == "module.exports":
        return []
    if target.startswith(("exports.", "module.exports.")):
        return [target.partition("exports.")[2]]
    holds_function = _type_of(node.child_by_field_name("right")) in JS_CALLABLE
    return [target.removeprefix("this.").replace(".prototype.", ".")] if holds_function else []


def js_pair(node: Node) -> list[str]:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    wanted = _type_of(key) in ("property_identifier", "string") and _type_of(value) in (*JS_CALLABLE, "object")
    return [text_of(key).strip("\"'")] if wanted else []


def js_expression(node: Node) -> list[str]:
    """A function or a class that no variable names: `export default () => …`, `module.exports = function a …`."""
    parent = node.parent
    if _type_of(parent) == "export_statement":
        return own_name(node) or ["default"]
    if parent and (parent.type in ("variable_declarator", "pair") or js_assignment(parent)):
        return []
    return own_name(node)


def go_method(node: Node) -> list[str]:
    receiver = text_of(node.child_by_field_name("receiver"))
    owner = re.findall(r"\w+", receiver.partition("[")[0])[-1:]
    return [".".join([*owner, name]) for name in own_name(node)]


def rust_impl(node: Node) -> list[str]:
    return re.findall(r"\w+", _without_generics(text_of(node.child_by_field_name("type"))))[-1:]


def java_field(node: Node) -> list[str]:
    return [name for declarator in node.children_by_field_name("declarator") for name in own_name(declarator)]


def c_declared(node: Node) -> list[str]:
    """The names at the core of declarators such as `*(*handler)(int)` and `Cache<K>::get(K key) const`."""
    names = []
    for declarator in node.children_by_field_name("declarator"):
        while declarator.type.endswith("declarator") and declarator.named_children:
            declarator = declarator.child_by_field_name("declarator") or declarator.named_children[-1]
        name = _without_generics(text_of(declarator))
        if not re.search(r"\boperator\b", name):
            # After an unknown macro, the return type is parsed as part of the name.
            name = re.split(r"(?<=\w)\s+(?=\w)", name)[-1]
        names.append(name if name.endswith("operator()") else name.partition("(")[0])
    return names


def c_function(node: Node) -> list[str]:
    """A macro that opens a function, like `TEST(Cache, Evicts)`, is told from its siblings by its arguments."""
    names = c_declared(node)
    declarator = node.child_by_field_name("declarator")
    if declarator and names and names[0].isupper() and not node.child_by_field_name("type"):
        arguments = text_of(declarator.child_by_field_name("parameters"))
        if re.fullmatch(r"\(\s*\w+(,\s*\w+)*\s*\)", arguments):
            return [".".join(re.findall(r"\w+", arguments))]
    return names


def c_type(node: Node) -> list[str]:
    return [_without_generics(name) for name in own_name(node)] if node.child_by_field_name("body") else []


def ruby_constant(node: Node) -> list[str]:
    left = node.child_by_field_name("left")
    return [text_of(left)] if _type_of(left) in ("constant", "scope_resolution") else []


def _children(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.named_children if child.type in kinds]


def first_word(node: Node) -> list[str]:
    """For grammars that give the name no field."""
    return [text_of(name) for name in _children(node, "identifier", "name")[:1]]


def c_sharp_field(node: Node) -> list[str]:
    declarations = _children(node, "variable_declaration")
    return [
        name for each in declarations for child in _children(each, "variable_declarator") for name in own_name(child)
    ]


def kotlin_property(node: Node) -> list[str]:
    return [name for declaration in _children(node, "variable_declaration") for name in first_word(declaration)]


def swift_name(node: Node) -> list[str]:
    """The grammar calls a return type `name` too."""
    return [_without_generics(name).split()[-1] for name in own_name(node)[:1] if name.strip()]
