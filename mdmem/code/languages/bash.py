"""Shell scripts."""

from mdmem.code.languages.naming import own_name, read_by
from mdmem.code.languages.record import Dialect, Language, Symbols

BASH = Language(
    "bash",
    ".sh .bash .zsh .ksh",
    "tree_sitter_bash",
    Symbols(
        read_by(own_name, "function_definition variable_assignment"),
        functions=("function_definition", "command"),
        variables=("variable_assignment",),
        weak=("variable_assignment",),
        wrappers=("redirected_statement",),
    ),
    Dialect(("function_definition",), "declaration_command", raw_quotes="'"),
    file_names=".bashrc .zshrc .profile",
    interpreters="sh bash dash ksh zsh",
)
