"""Where a word stands in a file of code, and what it is there: a definition, a use, or part of a string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from mdmem.code.code_file import CodeFile
from mdmem.code.languages.record import Symbols
from mdmem.code.languages.table import LANGUAGES
from mdmem.code.outline import split_name
from mdmem.code.tokens.idle import idle_role
from mdmem.code.tokens.strings import STRINGS

if TYPE_CHECKING:
    from tree_sitter import Node

Role = Literal["definition", "field", "parameter", "local", "use", "string", "sentence"]
"""A `field` may also be a key or the member of an enum. A `sentence` is a string that has spaces in it."""

MAX_PARSED_BYTES = 512 * 1024
"""In a larger file, every occurrence of a word counts as a use."""

_REACH = 200
_COMMENT_LINE = re.compile(r"\s*(?://|/\*|<!--|(?:#+|--|;+|\*|dnl)\s)")
_COMMENT_START = re.compile(r"\s(?:#|//)\s")
_BLOCK_COMMENT = re.compile(rb"(?<![\w*/\"'])/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_DECLARER = re.compile(
    r"(?:\b(?:defp?|fn|func|function|sub|class|struct|enum|type|trait|object|module|message|va[lr]|let|const|local|define)"
    r"\s+|(?i:\b(?:option|set|macro|function|AC_DEFINE|AC_DEFUN))\(\[?)[$@%]?$"
)
_ASSIGNED = re.compile(r"[ \t]*(?:[:?+]?=(?![=>~])|:(?!:))")
_TEXT = STRINGS | frozenset("heredoc_body jsx_text string_lit text_block multiline_string_literal".split())
_DATA_PAIRS = ("pair", "block_mapping_pair", "flow_pair", "table", "table_array_element")
_FIELD_CONTAINERS = re.compile(r"field_decl|field_def|property_(?:sig|decl)|enum_(?:body|assign|entry|variant)|^pair$")
_NOT_BINDING = ("value", "type", "right", "default_value", "body", "arguments", "return_type")
_BEFORE_A_USE = re.compile(r"(?:= ?|\b(?:return|new|await|raise|if|in) |\w: |-> )$")
_IMPORTS = ("import ", "from ", "using ", "use ", "#include", "assert")
_LEVELS_TO_A_DEFINITION = 5


class Occurrence(NamedTuple):
    role: Role
    before: str
    """The text before the word on its line. `after` is the text after it."""
    after: str
    offset: int

    @property
    def is_whole_string(self) -> bool:
        return self.role == "string" and self.before[-1:] in tuple("\"'`") and self.after.startswith(self.before[-1])


def occurrences(source: CodeFile, word: str, joined: str = r"\w", *, binding: bool = False) -> Iterator[Occurrence]:
    """Yield the places outside comments where `word` has no `joined` character beside it.

    With `binding`, those that are plainly uses are passed over. The file is parsed only once a place is left.
    """
    for start, before, after in _places(source, word, joined, binding):
        if role := _role(source, word, start, before, after):
            yield Occurrence(role, before, after, start)


def may_define(source: CodeFile, word: str) -> bool:
    """Tell without parsing whether the word stands anywhere that a definition could."""
    return any(_places(source, word, r"\w", binding=True))


def stands_in_code(source: CodeFile, word: str, joined: str = r"\w") -> bool:
    """Tell without parsing whether the word surely stands outside of comments and docstrings."""
    content = source.utf8
    for start, before, _ in _places(source, word, joined, binding=False):
        is_in_comment = _COMMENT_START.search(f" {before}") or content.rfind(b"/*", 0, start) > content.rfind(
            b"*/", 0, start
        )
        if not (is_in_comment or content.count(b'"""', 0, start) % 2 or content.count(b"'''", 0, start) % 2):
            return True
    return False


def _places(source: CodeFile, word: str, joined: str, binding: bool) -> Iterator[tuple[int, str, str]]:
    content, wanted = source.utf8, word.encode()
    start = content.find(wanted)
    is_joined = re.compile(joined.encode()).match
    while start >= 0:
        end = start + len(wanted)
        if not (start and is_joined(content, start - 1)) and not is_joined(content, end):
            before = content[max(start - _REACH, 0) : start].rpartition(b"\n")[2].decode(errors="replace")
            after = content[end : end + _REACH].partition(b"\n")[0].decode(errors="replace")
            if not _COMMENT_LINE.match(before) and not (binding and _is_plainly_used(before, after)):
                yield start, before, after
        start = content.find(wanted, end)


def _is_plainly_used(before: str, after: str) -> bool:
    is_member = before.endswith((".", "->")) and not _ASSIGNED.match(after) and "def " not in before
    is_argument = before.endswith("(") and after.startswith(("(", "."))
    return (
        is_member
        or is_argument
        or _BEFORE_A_USE.search(before[-10:]) is not None
        or before.lstrip().startswith(_IMPORTS)
    )


def is_parsed(source: CodeFile) -> bool:
    has_grammar = bool(source.language and LANGUAGES[source.language].grammar)
    return has_grammar and len(source.content) <= MAX_PARSED_BYTES and not source.is_minified


def _role(source: CodeFile, word: str, start: int, before: str, after: str) -> Role | None:
    """Return None within a comment."""
    if len(source.content) > MAX_PARSED_BYTES or source.is_minified:
        return "use"
    node = source.tree.root.descendant_for_byte_range(start, start + 1) if is_parsed(source) else None
    if node is None or node.parent is None:
        return _role_by_line(source, start, before, after)
    language = source.tree.language
    ancestry = _ancestry(node)
    if any(each.type.endswith("comment") for each in ancestry[:3]):
        return None
    if language.symbols is None:
        pair = next((each for each in ancestry if each.type in _DATA_PAIRS), None)
        return "field" if pair and start < pair.named_children[0].end_byte else _string_role(node)
    is_name = node.type.endswith(("identifier", "name", "constant", "word"))
    if not is_name and (text := next((each for each in ancestry[:3] if each.type in _TEXT), None)):
        ancestor = text.parent
        if ancestor and ancestor.parent and idle_role(ancestor, ancestor.parent, language.dialect) == "comment":
            return None
        return _string_role(text)
    return _name_role(ancestry, word, language.symbols, before, after)


def _name_role(ancestry: list[Node], word: str, symbols: Symbols, before: str, after: str) -> Role:
    node = ancestry[0]
    for ancestor in ancestry[1:]:
        if any(node == child for field in _NOT_BINDING for child in ancestor.children_by_field_name(field)):
            break
        if "parameter" in ancestor.type:
            # Python's grammar calls the brackets of `list[Cart]` a type parameter.
            is_type = ancestry[0].type.endswith("type_identifier") or ancestor.type == "type_parameter"
            return "use" if is_type else "parameter"
        read_names = symbols.names.get(ancestor.type)
        if read_names and any(split_name(name.rstrip("!?"))[-1:] == (word,) for name in read_names(ancestor)):
            return (
                "local" if ancestor.type in symbols.variables and _is_in_function(ancestor, symbols) else "definition"
            )
        if _FIELD_CONTAINERS.search(ancestor.type) and not ancestry[0].type.endswith("type_identifier"):
            return "field"
        node = ancestor
    return "field" if before.endswith(("self.", "this.", "@")) and _ASSIGNED.match(after) else "use"


def _ancestry(node: Node) -> list[Node]:
    nodes = [node]
    while len(nodes) <= _LEVELS_TO_A_DEFINITION and (parent := nodes[-1].parent):
        nodes.append(parent)
    return nodes


def _is_in_function(node: Node, symbols: Symbols) -> bool:
    outer = node.parent
    while outer and outer.type not in (*symbols.functions, *symbols.classes):
        outer = outer.parent
    return bool(outer and outer.type in symbols.functions)


def _string_role(node: Node) -> Role:
    is_long = node.end_byte - node.start_byte > _REACH
    return "sentence" if is_long or b" " in (node.text or b"").strip() else "string"


def _role_by_line(source: CodeFile, start: int, before: str, after: str) -> Role | None:
    """Judge by the usual marks, for a language that has no grammar here."""
    if _COMMENT_START.search(before) or _without_block_comments(source)[start] == 0:
        return None
    for quote in "\"'":
        if before.count(quote) % 2 and quote in after:
            return "sentence" if " " in before.rpartition(quote)[2] + after.partition(quote)[0] else "string"
    if _DECLARER.search(before):
        return "definition"
    return "field" if before.strip() in ("", "export", "ENV", "ARG") and _ASSIGNED.match(after) else "use"


@lru_cache(8)
def _without_block_comments(source: CodeFile) -> bytes:
    return _BLOCK_COMMENT.sub(lambda comment: bytes(len(comment[0])), source.utf8)
