"""The query language. Whatever does not parse is searched as words, so any pasted text is a valid query."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from mdmem.index.analysis import WORD, is_unspaced
from mdmem.model.errors import InvalidInputError

MAX_DEPTH = 20
TEXT_FIELDS = ("title", "body")
FILTER_FIELDS = ("tag", "type", "domain", "file", "source", "path")

_TOKEN = re.compile(
    rf"""(?P<open>\()
       | (?P<close>\))
       | (?:(?P<field>{"|".join(TEXT_FIELDS + FILTER_FIELDS)}):(?=[^\s:/)]))?
         (?: ["“”](?P<phrase>[^"“”]*)["“”]
           | (?P<group>\()
           | (?P<text>(?:[^\s()]|\([^\s()]*+\))++) )""",
    re.VERBOSE,
)
# Words that make a neighbouring NOT part of a message or of SQL, as in `NOT NULL` and `DO NOT EDIT`.
_AFTER_NOT = "NULL FOUND EXISTS EXIST IN LIKE BETWEEN ALLOWED IMPLEMENTED SUPPORTED VALID SET READY".split()
_BEFORE_NOT = "IS IF DO DOES DID MUST SHOULD COULD CAN WILL WAS ARE SHALL".split()


class Text(NamedTuple):
    """A run of characters without a space (a word, a path, a URL), the start of a word, or a phrase."""

    text: str
    field: str = ""
    is_prefix: bool = False
    is_phrase: bool = False


class Filter(NamedTuple):
    field: str
    value: str


class Not(NamedTuple):
    operand: "Node"


class Group(NamedTuple):
    """`joint` is AND, OR, or empty for clauses that merely stand side by side."""

    joint: str
    operands: "tuple[Node, ...]"


Node = Text | Filter | Not | Group


class _NotAQueryError(Exception):
    pass


def parse_query(text: str, *, literal: bool = False) -> Node:
    if not literal:
        try:
            node = _QueryParser(text).query()
            asks = any(isinstance(leaf, Filter) or WORD.search(leaf.text) for leaf in leaves(node))
            # By itself `NOT tag:wip` can only be a query, whereas `NOT AUTHORIZED` is a message.
            if asks or any(isinstance(leaf, Filter) for leaf in leaves(node, negated=True)):
                return node
        except _NotAQueryError:
            pass
    return Group("", tuple(map(Text, text.split())))


def leaves(node: Node, *, negated: bool = False) -> Iterator[Text | Filter]:
    """What the query asks for or, with `negated`, what it rules out."""
    if isinstance(node, Group):
        for operand in node.operands:
            yield from leaves(operand, negated=negated)
    elif isinstance(node, Not):
        yield from leaves(node.operand, negated=not negated)
    elif not negated:
        yield node


def with_words_for(node: Node, clauses: Container[Filter]) -> Node:
    """`node`, with these clauses searched as the text that they are."""
    if isinstance(node, Group):
        return Group(node.joint, tuple(with_words_for(operand, clauses) for operand in node.operands))
    if isinstance(node, Not):
        return Not(with_words_for(node.operand, clauses))
    return Text(f"{node.field}:{node.value}") if isinstance(node, Filter) and node in clauses else node


class _QueryParser:
    """NOT binds tightest, then AND, then OR; clauses side by side come last."""

    def __init__(self, text: str) -> None:
        self.tokens = list(_TOKEN.finditer(text))
        self.position = 0

    def query(self) -> Node:
        node = self.clauses("", 0)
        if self.position < len(self.tokens):
            raise _NotAQueryError
        return node

    def clauses(self, field: str, depth: int) -> Node:
        operands = []
        while self.peek() not in ("", ")"):
            operands.append(self.joined("OR", field, depth))
        return Group("", tuple(operands))

    def joined(self, joint: str, field: str, depth: int) -> Node:
        operands: list[Node] = []
        while not operands or self.take(joint):
            operands.append(self.joined("AND", field, depth) if joint == "OR" else self.operand(field, depth))
        return Group(joint, tuple(operands)) if len(operands) > 1 else operands[0]

    def operand(self, field: str, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise InvalidInputError(f"the query is nested more than {MAX_DEPTH} levels deep. Use fewer parentheses.")
        if self.peek() in ("", ")", "AND", "OR"):
            raise _NotAQueryError
        if self.peek(1).rstrip(".,:;!'\"`") not in _AFTER_NOT and self.peek(-1) not in _BEFORE_NOT and self.take("NOT"):
            return Not(self.operand(field, depth + 1))
        token = self.tokens[self.position]
        self.position += 1
        field = token["field"] or field
        if token["open"] or token["group"]:
            inner = self.clauses(field, depth + 1)
            if not self.take(")"):
                raise _NotAQueryError
            return inner
        return _leaf(field, token["text"] or token["phrase"], quoted=token["phrase"] is not None)

    def peek(self, ahead: int = 0) -> str:
        index = self.position + ahead
        return self.tokens[index][0] if 0 <= index < len(self.tokens) else ""

    def take(self, token: str) -> bool:
        found = self.peek() == token
        self.position += found
        return found


def _leaf(field: str, text: str, *, quoted: bool) -> Node:
    if field in FILTER_FIELDS:
        return Filter(field, text)
    words = WORD.findall(text)
    if quoted and words:
        return Text(text, field, is_phrase=True)
    if len(words) == 1 and text == f"{words[0]}*":
        # Without spaces a word has no marked start, and any run of it is found as a phrase.
        as_phrase = is_unspaced(words[0][-1])
        return Text(words[0], field, is_prefix=not as_phrase, is_phrase=as_phrase)
    return Text(text, field)
