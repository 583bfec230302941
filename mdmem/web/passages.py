"""Titles, messages and the passages of hits as HTML: single lines that were cut from markdown."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from markupsafe import Markup

from mdmem.reader.link_table import ANCHORED_CITATION

_CODE_SPAN = re.compile(r"`([^`]+)`")
# A passage has its lines joined, so a fence stands in one line too.
_CODE = re.compile(r"(?:```[\w+-]* |(?P<ticks>`{1,2}))(?P<code>[^`]+)(?(ticks)(?P=ticks)|(?:```|$))")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)|\{/\*.*?(?:\*/\}|$)")
_MARKUP = re.compile(
    r"(!?\[)[^\[\]]*(\]\([^()\s]*(?:\)|…$))|(!?\[\[(?:[^\[\]|]+\|)?)[^\[\]]+(\]\])|((?<![\w*])\*\*(?=\S)|(?<=\S)\*\*(?![\w*]))"
    r"|(?<![\w*])(\*)(?=\w)[^*]{1,200}(?<=\S)(\*)(?![\w*])|^(#+ |[-*>] )|(?<=\] )(> )"
    # The passage may have been cut inside a link's words.
    r"|(?<![\w\]\[])(!?\[)(?=[^\[\]]*…$)|(?<![\]\s])(\]\([^()\s]*[./#][^()\s]*\))"
)
_CALLOUT = re.compile(r"\[!(\w+)\][+-]?(?!\()|(?<!\S)(?:!!! |\?\?\?\+? |:::)([a-z]+)\b")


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
