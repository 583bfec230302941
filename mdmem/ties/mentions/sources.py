"""Which files are code, and what is left of one without its comments."""

import posixpath
import re
from functools import cache, cached_property

from mdmem.code.paths import is_test

_NOT_CODE = frozenset(
    ".md .markdown .mdx .mdc .rst .txt .text .adoc .asciidoc .org .pod .rdoc .tex .texi .man .1 .3 .5 .7 .8 .po .pot "
    ".ipynb .csv .tsv .jsonl .log .patch .diff .lock .sum .map .snap .svg .png .jpg .jpeg .gif .ico .webp .pdf .zip "
    ".gz .jar .woff .woff2 .ttf .mp4 .pem .crt".split()
)
_CODE_AS_TEXT = re.compile(r"CMakeLists\.txt|meson_options\.txt|(?:requirements|constraints).*\.txt")
_PROSE_OR_FOREIGN = re.compile(
    r"(?:^|/)(?:README|CHANGE|NEWS|HISTORY|RELEASE|TODO|FAQ|LICEN[CS]E|COPYING|AUTHORS|THANKS|NOTICE|ChangeLog)[^/a-z]*$"
    r"|(?:^|/)docs?/(?:.*/)?(?:(?!\w+file$)[^/.]+|[^/]+\.(?:html?|d))$|[-.]lock\.\w+$|\.min\.\w+$"
    r"|(?:^|/)(?:node_modules|vendor|third_party|\.yarn|\.changeset|changelogs?(?:\.d)?|releasenotes)/"
    r"|(?:^|/)\.(?:cursor|windsurf|cline)rules$"
)
_TOOL_SETTINGS = re.compile(r"\.[\w.-]+\.(?:jsonc?|ya?ml|toml)|\.\w+rc|[tj]sconfig(?:\.[\w.-]+)?\.json")

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TRIPLE = r'''"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)'''
_BLOCK = r"/\*[\s\S]*?(?:\*/|\Z)"
_HASH = r"(?<!\S)#.*"
_MARKUP = r"<!--[\s\S]*?(?:-->|\Z)"
_SLASHES = rf"(?<![:\\])//.*|(?<![\w\\*]){_BLOCK}"
# For each family of languages, its comments and its strings.
_SYNTAX = {
    ".py .pyi .pyw .pyx .bzl": (rf"#.*|(?:\A|(?<![(,=\[])\n)[ \t]*[rRuU]?(?:{_TRIPLE})", f"{_TRIPLE}|{_QUOTED}"),
    ".c .h .cc .cpp .cxx .hh .hpp .m .mm .cu .java .kt .kts .cs .swift .scala .dart .groovy .gradle .proto .zig .css "
    ".scss .less .json .jsonc .json5 .sol": (_SLASHES, f"{_TRIPLE}|{_QUOTED}"),
    ".js .jsx .mjs .cjs .ts .tsx .mts .cts .go": (_SLASHES, rf"{_QUOTED}|`[^`]*+`"),
    ".rs": (_SLASHES, r""""(?:[^"\\]|\\[\s\S])*+"|'\\?.'"""),
    ".php .tf .hcl .nix": (rf"{_SLASHES}|(?<!\S)#(?!\[).*", _QUOTED),
    ".vue .svelte .astro .html .htm .xml .csproj .props .plist .xaml": (rf"{_MARKUP}|(?<!\S)//.*", _QUOTED),
    ".sql .lua .hs .elm": (rf"--\[\[[\s\S]*?(?:\]\]|\Z)|--.*|{_BLOCK}", _QUOTED),
    ".rb .rake .pl .pm": (rf"{_HASH}|^=(?:begin|pod|head\d)[\s\S]*?(?:^=(?:end|cut)|\Z)", _QUOTED),
    ".ex .exs": (rf"{_HASH}|@\w*doc (?:{_TRIPLE})", _QUOTED),
    ".ini .cfg .el .lisp .clj .asm": (rf"{_HASH}|(?<!\S);.*", _QUOTED),
    ".m4 .ac": (r"(?<!\S)(?:# |dnl\b).*", _QUOTED),
}
_BY_SUFFIX = {suffix: syntax for suffixes, syntax in _SYNTAX.items() for suffix in suffixes.split()}


def is_code(path: str) -> bool:
    # The commonest case by far, in a repository with many notes.
    if path.endswith(".md"):
        return False
    name = path.rpartition("/")[2]
    if posixpath.splitext(name)[1].lower() in _NOT_CODE and not _CODE_AS_TEXT.fullmatch(name):
        return False
    return not _PROSE_OR_FOREIGN.search(path)


class SourceText:
    """Comments are found by pattern, not by a parser: it has to be quick, and to work for any language."""

    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self.name = posixpath.basename(path)
        self.is_test = is_test(path)
        self.configures_a_tool = bool(_TOOL_SETTINGS.fullmatch(self.name))
        self._content = content

    @cached_property
    def code(self) -> str:
        """Without comments and docstrings."""
        text = self._content.decode(errors="replace").replace("\r\n", "\n")
        return "".join(_patterns(self._syntax)[0].findall(text))

    @cached_property
    def bare(self) -> str:
        """Also without the strings that hold sentences."""
        return _patterns(self._syntax)[1].sub(lambda match: '""' if " " in match[0] else match[0], self.code)

    @property
    def _syntax(self) -> tuple[str, str]:
        return _BY_SUFFIX.get(posixpath.splitext(self.name.removesuffix(".in"))[1].lower(), (_HASH, _QUOTED))


@cache
def _patterns(syntax: tuple[str, str]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One for a stretch of code with the comment that ends it, and one for a string."""
    comments, strings = syntax
    # Passing over ordinary characters in bulk is several times quicker than trying each for a comment.
    marks = {"<!--": "<", "--": "-", ";": ";", "^=": "=", "@": "@", "dnl": "d", "rRuU": "\n"}
    openers = re.escape("/#\"'`" + "".join(first for mark, first in marks.items() if mark in comments))
    code = rf"(?:(?!\A)[^{openers}]++|(?!{comments})(?:{strings}|[\s\S]))*+"
    return re.compile(f"({code})(?:{comments})?", re.MULTILINE), re.compile(strings)
