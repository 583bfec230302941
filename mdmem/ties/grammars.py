"""For each language, which nodes of the parse tree define a symbol, and under what name."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from mdmem.ties import naming


class Grammar(NamedTuple):
    """Every field but `rules` is a set of node types."""

    rules: Mapping[str, naming.Rule]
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


_JAVASCRIPT = Grammar(
    naming.by_own_name(
        "function_declaration generator_function_declaration function_signature class_declaration method_definition"
        " abstract_class_declaration abstract_method_signature method_signature public_field_definition"
        " interface_declaration type_alias_declaration enum_declaration internal_module module"
    )
    | dict.fromkeys(naming.JS_CALLABLE, naming.js_expression)
    | {
        "variable_declarator": naming.js_variable,
        "assignment_expression": naming.js_assignment,
        "pair": naming.js_pair,
        "field_definition": lambda node: [naming.text_of(node.child_by_field_name("property"))],
    },
    weak=("assignment_expression",),
    wrappers=("export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"),
    decorators=("decorator",),
)
_C_TYPES = ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier")
_C = Grammar(
    naming.by_own_name(
        "preproc_def preproc_function_def namespace_definition alias_declaration concept_definition enumerator"
    )
    | dict.fromkeys(_C_TYPES, naming.c_type)
    | dict.fromkeys(("declaration", "field_declaration", "type_definition"), naming.c_declared)
    | {"function_definition": naming.c_function},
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
        naming.by_own_name("function_definition class_definition")
        | {"assignment": naming.python_assignment, "type_alias_statement": naming.python_alias},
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
        naming.by_own_name(
            "function_declaration type_spec type_alias const_spec var_spec method_elem field_declaration"
        )
        | {"method_declaration": naming.go_method},
        functions=("function_declaration", "method_declaration", "func_literal"),
        variables=("const_spec", "var_spec", "field_declaration"),
    ),
    "rust": Grammar(
        naming.by_own_name(
            "function_item function_signature_item struct_item enum_item enum_variant union_item trait_item"
            " type_item const_item static_item mod_item macro_definition"
        )
        | {"impl_item": naming.rust_impl},
        weak=("impl_item",),
        decorators=("attribute_item",),
    ),
    "java": Grammar(
        naming.by_own_name(
            f"{_JAVA_FUNCTIONS} class_declaration interface_declaration enum_declaration enum_constant"
            " record_declaration annotation_type_declaration annotation_type_element_declaration"
        )
        | dict.fromkeys(("field_declaration", "constant_declaration"), naming.java_field),
        weak=("field_declaration",),
    ),
    "c": _C,
    "cpp": _C,
    "ruby": Grammar(naming.by_own_name("method singleton_method class module") | {"assignment": naming.ruby_constant}),
    "c_sharp": Grammar(
        naming.by_own_name(
            "class_declaration struct_declaration interface_declaration record_declaration enum_declaration"
            " enum_member_declaration delegate_declaration method_declaration constructor_declaration"
            " property_declaration event_declaration local_function_statement"
        )
        | dict.fromkeys(("field_declaration", "event_field_declaration"), naming.c_sharp_field),
    ),
    "kotlin": Grammar(
        naming.by_own_name("class_declaration object_declaration function_declaration")
        | dict.fromkeys(("enum_entry", "class_parameter", "type_alias"), naming.first_word)
        | {"property_declaration": naming.kotlin_property},
        functions=("function_body", "lambda_literal", "anonymous_initializer", "secondary_constructor"),
        classes=("class_body",),
        variables=("property_declaration",),
        weak=("property_declaration", "class_parameter"),
    ),
    "php": Grammar(
        naming.by_own_name(
            "class_declaration interface_declaration trait_declaration enum_declaration enum_case"
            " function_definition method_declaration"
        )
        | {
            "const_element": naming.first_word,
            "property_element": lambda node: [name[1:] for name in naming.own_name(node)],
        },
        weak=("property_element",),
        wrappers=("const_declaration", "property_declaration"),
    ),
    "swift": Grammar(
        dict.fromkeys(
            "class_declaration protocol_declaration function_declaration protocol_function_declaration"
            " property_declaration protocol_property_declaration typealias_declaration".split(),
            naming.swift_name,
        )
        | {
            "enum_entry": naming.own_name,
            "init_declaration": lambda _: ["init"],
            "deinit_declaration": lambda _: ["deinit"],
        },
        functions=("function_body", "lambda_literal", "computed_property"),
        classes=("class_body",),
        variables=("property_declaration",),
        weak=("property_declaration",),
    ),
    "bash": Grammar(
        naming.by_own_name("function_definition variable_assignment"),
        functions=("function_definition", "command"),
        variables=("variable_assignment",),
        weak=("variable_assignment",),
        wrappers=("redirected_statement",),
    ),
}
