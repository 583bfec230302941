"""Structural patterns, such as `requests.$METHOD($$$)`. This is the only module that uses ast-grep."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from mdmem.forbidding.grammars import PLACE, Grammar
from mdmem.model.forbidden import Extent

if TYPE_CHECKING:
    from ast_grep_py import Rule, SgNode

METAVARIABLE = re.compile(r"\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$\$?[A-Z_][A-Z0-9_]*")
# YAML, HTML and a shell take almost any text as one of these, which is no reading of it as code.
_PLAIN_TEXT = frozenset({"string_scalar", "text", "word"})
_PATTERNS_KEPT = 4096


def may_match(pattern: str, text: bytes) -> bool:
    """Tell whether the text has all the words of the pattern. One that lacks any need not be parsed."""
    return all(word in text and re.search(rb"%s(?!\w)(?<!\w%s)" % (word, word), text) for word in _words_of(pattern))


@lru_cache(_PATTERNS_KEPT)
def _words_of(pattern: str) -> tuple[bytes, ...]:
    return tuple(word.encode() for word in re.findall(r"\w+", METAVARIABLE.sub(" ", pattern)))


@lru_cache(_PATTERNS_KEPT)
def readings(pattern: str, grammar: Grammar) -> "list[Rule]":
    """Return each way in which the pattern is valid code, by itself or in one of the grammar's contexts."""
    requoted = (pattern.replace('"', "'"), pattern.replace("'", '"')) if grammar.has_two_quotes else ()
    return [rule for spelling in dict.fromkeys((pattern, *requoted)) for rule in _in_contexts(spelling, grammar)]


def parse(text: str, grammar: Grammar) -> "SgNode":
    from ast_grep_py import SgRoot

    return SgRoot(text, grammar.name).root()


def find(root: "SgNode", pattern: str, grammar: Grammar) -> list[Extent]:
    # A statement and its expression can both match, and then end within a semicolon of each other.
    places = {}
    for node in root.find_all(any=readings(pattern, grammar)):
        start, end = (extent := node.range()).start, extent.end
        key = start.index, end.index - (node.kind() == "expression_statement" and node.text().endswith(";"))
        places[key] = Extent(start.line, start.column, end.line, end.column)
    return sorted(places.values())


def _in_contexts(pattern: str, grammar: Grammar) -> "list[Rule]":
    found: dict[tuple[str, ...], Rule] = {}
    for context in (PLACE, *grammar.contexts):
        before, after = context.split(PLACE)
        # Names of the same length take the place of the metavariables, which most languages do not allow.
        code = METAVARIABLE.sub(lambda each: "z" * len(each[0]), pattern)
        root = parse(before + code + after, grammar)
        if (node := _node_of(root, len(before), len(before + code), after.startswith(";"))) is None:
            continue
        selected = {"context": before + pattern + after, "selector": node.kind()}
        rule: Rule = {"pattern": pattern if context == PLACE else selected}  # type: ignore[typeddict-item]
        # A selector takes the first node of its kind, and that may be a part of the context.
        first = root.find(kind=node.kind())
        if (context == PLACE or (first and _bounds(first) == _bounds(node))) and _is_accepted(root, rule):
            found.setdefault(tuple(each.kind() for each in _walk(node)), rule)
    return list(found.values())


def _node_of(root: "SgNode", start: int, end: int, may_take_semicolon: bool) -> "SgNode | None":
    """Return the innermost node that spans the pattern. None if there is none, or if the code has an error."""
    nodes = list(_walk(root))
    if any(map(_is_error, nodes)):
        return None
    # The line break belongs to a preprocessor directive.
    ends = (end, end + 1) if may_take_semicolon or root.text()[end : end + 1] == "\n" else (end,)
    spanning = [each for each in nodes if each.is_named() and _bounds(each)[0] == start and _bounds(each)[1] in ends]
    is_code = spanning and spanning[-1].kind() not in _PLAIN_TEXT and "comment" not in spanning[-1].kind()
    return spanning[-1] if is_code else None


def _is_error(node: "SgNode") -> bool:
    """A metavariable may stand anywhere, and a statement needs no semicolon. Tree-sitter adds a missing token empty."""
    if node.kind() == "ERROR":
        return bool(node.text().strip("z"))
    return not node.text() and node.is_leaf() and node.kind() != ";"


def _is_accepted(root: "SgNode", rule: "Rule") -> bool:
    try:
        root.matches(**rule)
    except RuntimeError:
        return False
    return True


def _walk(node: "SgNode") -> Iterator["SgNode"]:
    """Yield a node before its children."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.children())


def _bounds(node: "SgNode") -> tuple[int, int]:
    return node.range().start.index, node.range().end.index
