"""The languages in which ast-grep matches patterns. They are more than those in which `code/` finds symbols."""

import posixpath
from typing import NamedTuple

from mdmem.code.code_file import CodeFile

PLACE = "…"


class Grammar(NamedTuple):
    name: str
    """As ast-grep spells it."""
    contexts: tuple[str, ...] = ()
    """Code with a `PLACE` for a pattern. By itself, Go's `time.Sleep(x)` parses as a conversion and not as a call."""
    suffixes: str = ""
    """Only for a language that `code/` does not know."""
    is_data: bool = False
    has_two_quotes: bool = False
    """Whether single and double quotes mean the same."""


_C = ("void f() {\n…\n}", "void f() { return\n…\n; }", "void f() {\n…;\n}")
_CATCH = "void f() { try {}\n…\n}"
_CLASSES = ("class C {\n…\n}", *(f"class C {{ {each} }}" for each in (*_C, _CATCH)))
_JAVASCRIPT = ("class C {\n…\n}", "x = {\n…\n}", "try {}\n…")

_BY_LANGUAGE = {
    "bash": Grammar("bash"),
    "c": Grammar("c", (*_C, "(…);")),
    "cpp": Grammar("cpp", (*_C, "(…);", _CATCH)),
    "c_sharp": Grammar("csharp", _CLASSES),
    "css": Grammar("css", ("a {\n…\n}", "a {\n…;\n}"), ".css", is_data=True),
    "dart": Grammar("dart", _C, ".dart"),
    "elixir": Grammar("elixir", (), ".ex .exs"),
    "go": Grammar("go", ("func f() {\n…\n}", "…\n", "type t = …\n", "import (\n…\n)\n")),
    "haskell": Grammar("haskell", ("x = …\n",), ".hs"),
    "html": Grammar("html", (), ".html .htm", is_data=True),
    "java": Grammar("java", (*_CLASSES, "…\nclass C {}", "…;")),
    "javascript": Grammar("javascript", (*_JAVASCRIPT, "<a … />"), has_two_quotes=True),
    "json": Grammar("json", ("{…}",), is_data=True),
    "kotlin": Grammar("kotlin", ("fun f() {\n…\n}", "fun f() { try {} …\n}")),
    "lua": Grammar("lua", ("x = …",), ".lua"),
    "nix": Grammar("nix", ("{ … }",), ".nix"),
    "php": Grammar("php", ("<?php\n…", "<?php\n…;", "<?php try {}\n…"), has_two_quotes=True),
    "python": Grammar("python", ("try: pass\n…", "…\ndef f(): pass", "f(…)"), has_two_quotes=True),
    "ruby": Grammar("ruby", ("begin\n…\nend",), has_two_quotes=True),
    "rust": Grammar("rust", ("fn f() {\n…\n}", "fn f() {\n…;\n}", "…\nfn f() {}", "type T = …;")),
    "scala": Grammar("scala", ("def f = {\n…\n}",), ".scala .sc .sbt"),
    "solidity": Grammar("solidity", ("function f() {\n…\n}", "function f() {\n…;\n}"), ".sol"),
    "swift": Grammar("swift"),
    "terraform": Grammar("hcl", ("x = …\n",), is_data=True),
    "tsx": Grammar("tsx", (*_JAVASCRIPT, "<a … />", "let x: …"), has_two_quotes=True),
    "typescript": Grammar("typescript", (*_JAVASCRIPT, "let x: …"), has_two_quotes=True),
    "yaml": Grammar("yaml", is_data=True),
}
GRAMMARS = tuple(_BY_LANGUAGE.values())
_BY_SUFFIX = {suffix: grammar for grammar in GRAMMARS for suffix in grammar.suffixes.split()}


def grammar_of(source: CodeFile) -> Grammar | None:
    return _BY_SUFFIX.get(posixpath.splitext(source.path)[1].lower()) or _BY_LANGUAGE.get(source.language or "")
