"""Which language a file is written in."""

import posixpath

MARKDOWN = "markdown"
DATA_FORMATS = ("yaml", "toml", "json")

_SUFFIXES = {
    "python": (".py", ".pyi", ".pyw"),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
    "typescript": (".ts", ".mts", ".cts"),
    "tsx": (".tsx",),
    "go": (".go",),
    "rust": (".rs",),
    "java": (".java",),
    "c": (".c",),
    "cpp": (".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".cu", ".cuh"),
    "ruby": (".rb", ".rake", ".gemspec"),
    "bash": (".sh", ".bash", ".zsh", ".ksh"),
    "c_sharp": (".cs", ".csx"),
    "kotlin": (".kt", ".kts"),
    "php": (".php", ".phtml"),
    "swift": (".swift",),
    "yaml": (".yml", ".yaml"),
    "toml": (".toml",),
    "json": (".json", ".jsonc"),
    MARKDOWN: (".md", ".markdown", ".mdx", ".mdc"),
}
_BY_SUFFIX = {suffix: language for language, suffixes in _SUFFIXES.items() for suffix in suffixes}
_BY_NAME = {"Rakefile": "ruby", "Gemfile": "ruby", ".bashrc": "bash", ".zshrc": "bash", ".profile": "bash"}
_BY_INTERPRETER = {"python": "python", "node": "javascript", "ruby": "ruby", "php": "php"} | dict.fromkeys(
    ("sh", "bash", "dash", "ksh", "zsh"), "bash"
)
_FAMILIES = (
    *(suffixes for language, suffixes in _SUFFIXES.items() if language in ("python", "ruby", "bash", MARKDOWN)),
    _SUFFIXES["javascript"] + _SUFFIXES["typescript"] + _SUFFIXES["tsx"],
    _SUFFIXES["c"] + _SUFFIXES["cpp"],
    *(_SUFFIXES[language] for language in ("kotlin", "yaml", "json")),
)


def language_of(path: str, first_line: str) -> str | None:
    if language := _BY_SUFFIX.get(_suffix(path)) or _BY_NAME.get(posixpath.basename(path)):
        return language
    words = first_line.replace("/", " ").split() if first_line.startswith("#!") else []
    return next(filter(None, (_BY_INTERPRETER.get(word.rstrip("0123456789.")) for word in words)), None)


def related_suffixes(path: str) -> tuple[str, ...]:
    """The suffixes of the files that code from `path` could move to as it is."""
    suffix = _suffix(path)
    return next((family for family in _FAMILIES if suffix in family), (suffix,))


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
