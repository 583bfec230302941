"""Code as HTML, coloured by Pygments."""

import posixpath
from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Generic, Keyword, Literal, Name, Operator, String, _TokenType
from pygments.util import ClassNotFound

_MOST_CHARACTERS = 300_000
_LONGEST_LINE = 2000
_CLASSES = (
    (Comment, "comment"),
    (String, "string"),
    (Literal, "value"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Function, "name"),
    (Name.Class, "name"),
    (Name.Tag, "name"),
    (Name.Decorator, "value"),
    (Generic.Heading, "name"),
    (Generic.Subheading, "name"),
    (Generic.Inserted, "string"),
    (Generic.Deleted, "keyword"),
)


def highlighted(lines: Sequence[str], *, path: str = "", language: str = "") -> list[Markup]:
    """One piece of HTML for each line."""
    text = "\n".join(lines)
    # The lexers' patterns can take very long on generated code.
    if len(text) > _MOST_CHARACTERS or any(len(line) > _LONGEST_LINE for line in lines):
        return list(map(escape, lines))
    found: list[list[str]] = [[]]
    for _, token, value in _lexer(posixpath.basename(path), language).get_tokens_unprocessed(f"{text}\n"):
        name = _class_of(token)
        for index, part in enumerate(str(escape(value)).split("\n")):
            if index:
                found.append([])
            found[-1].append(f'<span class="t-{name}">{part}</span>' if name and part else part)
    return [Markup("".join(parts)) for parts in found[: len(lines)]]


@lru_cache(256)
def _lexer(name: str, language: str) -> Lexer:
    try:
        lexer: Lexer = get_lexer_by_name(language) if language else get_lexer_for_filename(name)
    except ClassNotFound:
        lexer = TextLexer()
    return lexer


@lru_cache(256)
def _class_of(token: _TokenType) -> str:
    return next((name for kind, name in _CLASSES if token[: len(kind)] == kind), "")
