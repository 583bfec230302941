"""The table of languages, and which of them a file is written in."""

import posixpath

from mdmem.code.languages import (
    bash,
    c,
    c_sharp,
    go,
    java,
    javascript,
    kotlin,
    php,
    python,
    ruby,
    rust,
    swift,
    terraform,
)
from mdmem.code.languages.record import Language

MARKDOWN = "markdown"
DATA_FORMATS = ("yaml", "toml", "json")

LANGUAGES = {
    language.name: language
    for language in (
        bash.BASH,
        c.C,
        c.CPP,
        c_sharp.C_SHARP,
        go.GO,
        java.JAVA,
        javascript.JAVASCRIPT,
        javascript.SVELTE,
        javascript.TSX,
        javascript.TYPESCRIPT,
        javascript.VUE,
        kotlin.KOTLIN,
        php.PHP,
        python.PYTHON,
        ruby.RUBY,
        rust.RUST,
        swift.SWIFT,
        terraform.TERRAFORM,
        Language("json", ".json .jsonc", "tree_sitter_json"),
        Language("toml", ".toml", "tree_sitter_toml"),
        Language("yaml", ".yml .yaml", "tree_sitter_yaml"),
        Language(MARKDOWN, ".md .markdown .mdx .mdc"),
    )
}
_BY_SUFFIX = {suffix: name for name, each in LANGUAGES.items() for suffix in each.suffixes.split()}
_BY_FILE_NAME = {file: name for name, each in LANGUAGES.items() for file in each.file_names.split()}
_BY_INTERPRETER = {program: name for name, each in LANGUAGES.items() for program in each.interpreters.split()}
_FAMILIES = {suffix: LANGUAGES[name].family or name for suffix, name in _BY_SUFFIX.items()}
_RELATED = {suffix: tuple(each for each in _FAMILIES if _FAMILIES[each] == own) for suffix, own in _FAMILIES.items()}


def language_of(path: str, first_line: str = "") -> str | None:
    if language := _BY_SUFFIX.get(_suffix(path)) or _BY_FILE_NAME.get(posixpath.basename(path)):
        return language
    words = first_line.replace("/", " ").split() if first_line.startswith("#!") else []
    return next(filter(None, (_BY_INTERPRETER.get(word.rstrip("0123456789.")) for word in words)), None)


def related_suffixes(path: str) -> tuple[str, ...]:
    """Return the suffixes of the files that code from `path` could move to unchanged."""
    return _RELATED.get(_suffix(path), (_suffix(path),))


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
