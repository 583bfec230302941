"""Definitions and their literals, found from the lines alone. This tells cheaply when parsing would be in vain."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mdmem.code.code_file import CodeFile
from mdmem.code.roles import is_settings

_LINES_OF_A_DEFINITION, _MOST_DEFINITIONS = 80, 8
_LITERAL = re.compile(
    r"""\b\d[\w.]*|"[^"\n]+"|'[^'\n]+'|`[^`\n]+`|(?i:\b(?:true|false)\b)|(?<=[: ] )[\w./-]+$|(?<==)[\w./-]+$""",
    re.MULTILINE,
)
_DECLARED = re.compile(
    r"\s*(?:[\w<>\[\]*&:,?()]+ +)*(?:#\s*define|def|fn|func(?: \([^()]*\))?"
    r"|fun|function|class|struct|enum|const|static|final)"
    r"(?: +[\w<>\[\]*&:,?]+)* +[*&$]?(?:self\.)?"
)
_TYPE_DECLARER = re.compile(rb"\s*(?:[a-z()]+ ){0,5}(?:class|struct|enum|interface|trait|record|type|object|module) ")
_TYPED = re.compile(r"(?:\t| {0,4})(?:[\w<>\[\]*&:,?]+ +)*[*&$]?")
_NOT_A_TYPE = re.compile(r"\b(?:return|if|else|await|new|in|not|and|or|assert|import|raise|throw|while|for)\b")


def definition_starts(source: CodeFile, name: str) -> Iterator[int]:
    """Yield the offset of each line that looks like a definition of the name, other than of a local variable."""
    content, word = source.utf8, re.escape(name.encode())
    for found in re.finditer(rb"%s\b(?<!\w%s)" % (word, word), content) if not source.is_minified else ():
        start = content.rfind(b"\n", 0, found.start()) + 1
        before = content[start : found.start()][-120:].decode(errors="replace")
        after = content[found.end() : found.end() + 120].partition(b"\n")[0].decode(errors="replace")
        is_assigned = re.match(r"""["']?(?: +[\w.]+)?\s*(?::(?!:)|\??=(?![=>]))""", after)
        if is_settings(source.path) or name.isupper():
            is_bound = bool(is_assigned or after[:1] in "](") and re.fullmatch(r"""[\s"'\[\w<>*&.-]*""", before)
        else:
            is_function = after.startswith("(") and not after.rstrip().endswith((";", ",")) and before.strip()
            is_bound = bool(is_assigned or is_function) and _TYPED.fullmatch(before)
        if (is_bound and not _NOT_A_TYPE.search(before)) or ("=" not in before and _DECLARED.fullmatch(before)):
            yield start


def type_declarations(source: CodeFile, name: str) -> list[str]:
    """Return what follows the name on each line that declares a type of that name."""
    content, found = source.utf8, []
    for match in re.finditer(rb"%s\b(.{0,200})" % re.escape(name.encode()), content):
        if _TYPE_DECLARER.fullmatch(content, content.rfind(b"\n", 0, match.start()) + 1, match.start()):
            found.append(match[1].decode(errors="replace"))
    return found


def literals_of(source: CodeFile, name: str) -> Counter[str]:
    """Count the literals in the lines that define the name, and in those indented below them."""
    found = Counter[str]()
    for _, start in zip(range(_MOST_DEFINITIONS), definition_starts(source, name), strict=False):
        lines = source.utf8[start : start + 100 * _LINES_OF_A_DEFINITION].decode(errors="replace").split("\n")
        found.update(each.strip("\"'`") for each in _LITERAL.findall("\n".join(block_at(lines, 0))))
    return found


def block_at(lines: Sequence[str], index: int) -> list[str]:
    """Return a line with those that are indented below it, or with the keys of the table that it opens."""
    block = list(lines[index : index + 1])
    for line in lines[index + 1 : index + _LINES_OF_A_DEFINITION]:
        is_table = block[0].startswith("[") and not line.startswith("[")
        if _indent(line) <= _indent(block[0]) and line.strip()[:1] not in "{)#-" and not is_table:
            break
        block.append(line)
    return block


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
