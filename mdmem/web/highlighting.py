"""Code, diffs and passages as HTML."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Generic, Keyword, Literal, Name, Operator, String, _TokenType
from pygments.util import ClassNotFound

from mdmem.reader.link_table import ANCHORED_CITATION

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
_CODE_SPAN = re.compile(r"`([^`]+)`")
# A passage has its lines joined, so a fence stands in one line too.
_CODE = re.compile(r"(?:```[\w+-]* |(?P<ticks>`{1,2}))(?P<code>[^`]+)(?(ticks)(?P=ticks)|(?:```|$))")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)|\{/\*.*?(?:\*/\}|$)")
_MARKUP = re.compile(
    r"(!?\[)[^\[\]]*(\]\([^()\s]*(?:\)|…$))|(!?\[\[(?:[^\[\]|]+\|)?)[^\[\]]+(\]\])|((?<![\w*])\*\*(?=\S)|(?<=\S)\*\*(?![\w*]))"
    r"|(?<![\w*])(\*)(?=\w)[^*]{1,200}(?<=\S)(\*)(?![\w*])|^(#+ |[-*>] )|(?<=\] )(> )"
)
_CALLOUT = re.compile(r"\[!(\w+)\][+-]?(?!\()|(?<!\S)(?:!!! |\?\?\?\+? |:::)([a-z]+)\b")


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


def passage(text: str, highlights: Sequence[tuple[int, int]], title_of: Callable[[str], str]) -> Markup:
    """A line cut from markdown, without the commonest markup. `title_of` gives the title that a citation names."""
    marked = {index for span in highlights for index in range(*span)}
    spans = list(_CODE.finditer(text))
    code = {index for span in spans for index in range(*span.span("code"))}
    hidden = {index for span in spans for index in range(*span.span())} - code
    for found in _MARKUP.finditer(text):
        hidden |= {index for group in range(1, _MARKUP.groups + 1) for index in range(*found.span(group))} - code
    for found in _COMMENT.finditer(text):
        hidden |= set() if found.start() in code else set(range(*found.span())) - marked
    letters = list(text)
    for found in ANCHORED_CITATION.finditer(text):
        if found.start() not in code | hidden:
            letters[found.start() : found.end()] = [title_of(found[0]), *[""] * (len(found[0]) - 1)]
    for found in _CALLOUT.finditer(text):
        label = f"{(found[1] or found[2]).capitalize()}:"
        letters[found.start() : found.end()] = (
            found[0] if found.start() in code else [label, *[""] * (len(found[0]) - 1)]
        )
    html = Markup()
    for is_code, run in groupby((index for index in range(len(text)) if index not in hidden), code.__contains__):
        words = _with_marks(letters, run, marked)
        html += Markup("<code>{}</code>").format(words) if is_code else words
    return html


def plain_passage(text: str, highlights: Sequence[tuple[int, int]] = ()) -> Markup:
    """A line of a commit's message, which has no markup."""
    return _with_marks(text, range(len(text)), {index for span in highlights for index in range(*span)})


def _with_marks(letters: Sequence[str], shown: Iterable[int], marked: set[int]) -> Markup:
    parts = ((is_marked, "".join(letters[at] for at in run)) for is_marked, run in groupby(shown, marked.__contains__))
    return Markup().join(Markup("<mark>{}</mark>").format(part) if is_marked else part for is_marked, part in parts)


def with_code_spans(text: str) -> Markup:
    """A title or a message, in which only backticks mean anything."""
    parts = _CODE_SPAN.split(text)
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts))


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
