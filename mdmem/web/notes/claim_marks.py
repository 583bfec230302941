"""Marking the sentence that an alert points at, among markdown's tokens."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from markdown_it.token import Token
from markupsafe import Markup

# A sentence may start in lower case, so only what stands before the full stop can tell an abbreviation.
_END = re.compile(r"""(?<!\.\w)(?<!\betc)(?<!\bvs)(?<!\bcf)(?<!\.)[.!?][*_)"'\]]*\s+|[。！？]""")
_TEXTS = ("text", "code_inline", "wiki_link", "math_inline")


def mark_sentences(tokens: list[Token], lines: list[str], places: Sequence[tuple[int, int, str]]) -> None:
    """Each place is a line, a column and a severity."""
    to_mark: dict[int, dict[int, str]] = {}
    blocks = [(at, token, token.map) for at, token in enumerate(tokens) if token.type == "inline" and token.map]
    for line, column, severity in sorted(places, key=lambda place: place[2] == "high"):
        # The cells of a table's row share their line.
        offsets = [
            (at, token, _offset(token.content, line - span[0], lines[line], column))
            for at, token, span in blocks
            if span[0] <= line < min(span[1], len(lines))
        ]
        inside = [each for each in offsets if 0 <= each[2] < len(each[1].content)]
        for at, token, offset in inside[-1:] or offsets[:1]:
            # Inline tokens have no position, but a sentence has the same number in the source and in the text.
            to_mark.setdefault(at, {})[bisect_right(_ends(token.content), offset)] = severity
    for at, severities in to_mark.items():
        tokens[at].children = list(_marked(tokens[at].children or [], severities))


def html_token(html: Markup) -> Token:
    return Token("html_inline", "", 0, content=str(html))


def _offset(content: str, index: int, source: str, column: int) -> int:
    parts = content.split("\n")
    index = min(index, len(parts) - 1)
    return sum(len(part) + 1 for part in parts[:index]) + column - max(source.find(parts[index]), 0)


def _ends(text: str) -> list[int]:
    return [found.end() for found in _END.finditer(text)]


def _marked(children: list[Token], severities: dict[int, str]) -> Iterator[Token]:
    """Each piece has a mark of its own, as a sentence may start inside emphasis or a link and end outside."""
    texts = [_text(token) for token in children]
    ends, start = _ends("".join(texts)), 0
    for token, text in zip(children, texts, strict=True):
        runs = groupby(enumerate(text, start), lambda each: severities.get(bisect_right(ends, each[0])))
        pieces = [(severity, "".join(letter for _, letter in run)) for severity, run in runs]
        if token.type == "text":
            parts = [(severity, Token("text", "", 0, content=piece)) for severity, piece in pieces]
        else:
            parts = [(pieces[0][0] if pieces else None, token)]
        for severity, part in parts:
            opening = html_token(Markup('<mark class="doubt {}">').format(severity))
            yield from (opening, part, html_token(Markup("</mark>"))) if severity else (part,)
        start += len(text)


def _text(token: Token) -> str:
    if token.type == "code_inline":
        return f"`{token.content}`"
    return token.content if token.type in _TEXTS else " " if token.type.endswith("break") else ""
