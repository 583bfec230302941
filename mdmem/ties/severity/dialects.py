"""For each language, what in its parse tree is only spelling, and which names are local."""

from collections.abc import Collection, Mapping
from typing import NamedTuple


class Dialect(NamedTuple):
    functions: Collection[str]
    """The nodes that have locals."""
    binders: Mapping[str, str]
    """The nodes that bind locals, each with the field that names them; empty for any child.

    Parameters are among them only where a caller cannot name them.
    """
    erased: Collection[str] = ()
    """Nodes that say nothing of what runs."""
    inert: str = ""
    """A pattern for the attributes that only speak to a compiler or a linter."""
    bare: Collection[str] = ()
    """Nodes whose parentheses may be left out."""
    raw_quotes: str = ""
    """The quotes within which a backslash is a backslash."""
    placeholder: str = ""
    """A pattern for a variable in a string, where the grammar gives it no node."""
    octal: bool = False
    """Whether a leading zero makes a number octal."""


def _fields(text: str) -> dict[str, str]:
    return {kind: field for kind, _, field in (each.partition(".") for each in text.split())}


_JAVASCRIPT = Dialect(
    "function_declaration function_expression generator_function generator_function_declaration arrow_function"
    " method_definition".split(),
    _fields(
        "variable_declarator.name formal_parameters required_parameter.pattern optional_parameter.pattern"
        " arrow_function.parameter for_in_statement.left catch_clause.parameter"
    ),
    erased="type_annotation type_parameters type_arguments type_predicate_annotation asserts_annotation"
    " override_modifier implements_clause".split(),
    bare=("formal_parameters",),
)
_C = Dialect(
    ("function_definition", "lambda_expression"),
    _fields(
        "declaration.declarator parameter_declaration.declarator optional_parameter_declaration.declarator"
        " for_range_loop.declarator"
    ),
    inert=r"\[\[(nodiscard|maybe_unused|fallthrough)",
    octal=True,
)

DIALECTS = {
    "python": Dialect(
        "function_definition lambda list_comprehension set_comprehension dictionary_comprehension"
        " generator_expression".split(),
        _fields(
            "assignment.left for_statement.left for_in_clause.left as_pattern.alias named_expression.name"
            " lambda_parameters list_splat_pattern dictionary_splat_pattern"
        ),
        erased=("type", "type_parameter"),
        bare=("tuple", "tuple_pattern", "with_clause", "import_from_statement"),
    ),
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "tsx": _JAVASCRIPT,
    "go": Dialect(
        ("function_declaration", "method_declaration", "func_literal"),
        _fields(
            "short_var_declaration.left var_spec.name const_spec.name range_clause.left parameter_declaration.name"
            " variadic_parameter_declaration.name type_switch_statement.alias"
        ),
        raw_quotes="`",
        octal=True,
    ),
    "rust": Dialect(
        ("function_item", "closure_expression"),
        _fields(
            "let_declaration.pattern let_condition.pattern parameter.pattern for_expression.pattern"
            " closure_parameters match_arm.pattern"
        ),
        inert=r"#\[(allow|warn|deny|expect|doc|must_use|inline|rustfmt)\b",
        placeholder=r"(?<=\{)([a-z_]\w*)(?=[:}])",
    ),
    "java": Dialect(
        ("method_declaration", "constructor_declaration", "lambda_expression"),
        _fields(
            "variable_declarator.name formal_parameter.name catch_formal_parameter.name resource.name"
            " enhanced_for_statement.name lambda_expression.parameters"
        ),
        inert=r"@(Override|SuppressWarnings|FunctionalInterface|SafeVarargs)\b",
        bare=("inferred_parameters",),
        octal=True,
    ),
    "c": _C,
    "cpp": _C,
    "ruby": Dialect(
        ("method", "singleton_method", "block", "do_block", "lambda"),
        _fields(
            "assignment.left method_parameters optional_parameter.name splat_parameter.name block_parameters"
            " lambda_parameters exception_variable for.pattern"
        ),
        bare=("argument_list", "method_parameters", "parenthesized_statements"),
        raw_quotes="'",
        octal=True,
    ),
    "bash": Dialect(("function_definition",), _fields("declaration_command"), raw_quotes="'"),
    "c_sharp": Dialect(
        "method_declaration constructor_declaration accessor_declaration lambda_expression".split(),
        _fields(
            "variable_declarator.name foreach_statement.left catch_declaration.name declaration_expression.name"
            " declaration_pattern.name lambda_expression.parameters"
        ),
        erased=("preproc_region", "preproc_endregion", "preproc_pragma"),
        inert=r"\[SuppressMessage\([^\]]*\]$",
    ),
    "kotlin": Dialect(
        ("function_declaration", "lambda_literal", "secondary_constructor", "anonymous_initializer"),
        _fields("variable_declaration catch_block"),
        inert=r"@Suppress\b",
        placeholder=r"\$([A-Za-z_]\w*)",
    ),
    "php": Dialect(
        ("function_definition", "method_declaration", "anonymous_function", "arrow_function"),
        _fields("assignment_expression.left foreach_statement catch_clause.name"),
        inert=r"#\[\\?Override\]$",
        raw_quotes="'",
        octal=True,
    ),
    "swift": Dialect(
        ("function_declaration", "init_declaration", "lambda_literal", "computed_property"),
        _fields("property_declaration.name for_statement.item if_statement.bound_identifier lambda_parameter.name")
        | _fields("guard_statement.bound_identifier"),
        inert=r"@discardableResult\b",
    ),
}
