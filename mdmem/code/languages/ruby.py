"""Ruby."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mdmem.code.languages.naming import own_name, read_by, text_of, type_of
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _constant(node: Node) -> list[str]:
    left = node.child_by_field_name("left")
    return [text_of(left)] if type_of(left) in ("constant", "scope_resolution") else []


RUBY = Language(
    "ruby",
    ".rb .rake .gemspec",
    "tree_sitter_ruby",
    Symbols(read_by(own_name, "method singleton_method class module") | {"assignment": _constant}),
    Dialect(
        ("method", "singleton_method", "block", "do_block", "lambda"),
        "assignment.left method_parameters optional_parameter.name splat_parameter.name block_parameters"
        " lambda_parameters exception_variable for.pattern",
        bare=("argument_list", "method_parameters", "parenthesized_statements"),
        raw_quotes="'",
        octal=True,
        returns_last_value=True,
    ),
    file_names="Rakefile Gemfile",
    interpreters="ruby",
)
