"""Text that its author marked with `<private>` or `<redacted>`. Only a closed pair hides anything."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from mdmem.text.markdown import Markdown
from mdmem.text.secrets.found import Secret

_TAG = r"(?i)<(/?)(private|redacted)(?:\s[^<>\n]{0,100})?(?<!/)>"
_CONTEXT = 16

_Tag = re.Match[str]


class OpenTag(NamedTuple):
    """A `<private>` that may be meant to hide what follows, though it is not clear how far."""

    start: int
    is_likely: bool
    """It starts a line or touches the next word, which a mention of the tag seldom does."""


def find_pairs(text: str, was: str = "") -> list[Secret]:
    """If `text` is an edit of `was`, only the pairs of which it added both tags."""
    pairs, _ = _match_tags(text)
    is_old = _stood_in(was if pairs else "")
    return [
        Secret("private text", opening.start(), closing.end())
        for opening, closing in pairs
        if not (is_old(opening) or is_old(closing))
    ]


def find_open_tags(text: str, was: str = "") -> list[OpenTag]:
    """Each `<private>` that nothing closes, unless it is code or a placeholder.

    If `text` is an edit of `was`, only those that it added, and each pair of which it added just one tag.
    """
    pairs, unclosed = _match_tags(text)
    if not (pairs or unclosed):
        return []
    is_old, end = _stood_in(was), len(text.rstrip())
    tags = [tag for tag in unclosed if tag.end() < end and not is_old(tag) and not _only_resembles_a_tag(tag)]
    if tags and ("```" in text or "~~~" in text):
        is_fenced = _fenced(text)
        tags = [tag for tag in tags if _touches_a_word(tag) or not is_fenced(tag.start())]
    tags += [opening for opening, closing in pairs if is_old(opening) != is_old(closing)]
    return sorted(OpenTag(tag.start(), _touches_a_word(tag) or _before(tag)[-1:] in ("", "\n")) for tag in tags)


def _match_tags(text: str) -> tuple[list[tuple[_Tag, _Tag]], list[_Tag]]:
    """The closed pairs, and each `<private>` outside backticks that is left open."""
    tags = list(re.finditer(_TAG, text))
    if not tags:
        return [], []
    # Not CommonMark's code spans, with which one stray backtick would unmark the rest of a paragraph.
    code_spans = re.finditer(r"`[^`\n]+`", text)
    span = next(code_spans, None)
    opened: dict[str, list[tuple[_Tag, bool]]] = {"private": [], "redacted": []}
    pairs = []
    for tag in tags:
        while span and span.end() <= tag.start():
            span = next(code_spans, None)
        if span and span.span() == (tag.start() - 1, tag.end() + 1):
            continue
        stack = opened["private" if tag[2][0] in "pP" else "redacted"]
        if not tag[1]:
            stack.append((tag, span is not None and span.start() < tag.start()))
        elif stack:
            opening, _ = stack.pop()
            if not re.compile(r"[\s.…]*").fullmatch(text, opening.end(), tag.start()):
                pairs.append((opening, tag))
    return pairs, [tag for tag, in_code in opened["private"] if not in_code]


def _only_resembles_a_tag(tag: _Tag) -> bool:
    """`PKey<Private>` is a type. `<private key>`, `https://<private>.host` and `user=<private>` are placeholders."""
    before, after = _before(tag), _after(tag)
    if tag[2].istitle() and re.search(r"\w\Z", before):
        return True
    if tag[0][len(tag[2]) + 1 : -1].strip() and "=" not in tag[0]:
        return True
    if before[-1:] in ("'", '"'):
        return after[:1] == before[-1]
    return bool(re.search(r"\S[=/@]\Z", before)) and not _touches_a_word(tag)


def _stood_in(was: str) -> Callable[[_Tag], bool]:
    """Whether a tag was there before an edit, judged by the text on either side of it."""
    old = list(re.finditer(_TAG, was))
    befores, afters = {(_before(tag), tag[0]) for tag in old}, {(tag[0], _after(tag)) for tag in old}

    def is_old(tag: _Tag) -> bool:
        before, after = _before(tag), _after(tag)
        matches = (before, tag[0]) in befores, (tag[0], after) in afters
        # The start or the end of the text is no evidence by itself.
        return all(matches) or bool(matches[0] and before.strip()) or bool(matches[1] and after.strip())

    return is_old


def _fenced(text: str) -> Callable[[int], bool]:
    markdown = Markdown(text, html=False)
    offsets = list(accumulate((len(line) + 1 for line in markdown.lines), initial=0))
    edges = [offsets[line] for fence in markdown.fences for line in (fence.line, fence.end)]
    return lambda offset: bisect_right(edges, offset) % 2 == 1


def _touches_a_word(tag: _Tag) -> bool:
    return _after(tag)[:1].isalnum()


def _before(tag: _Tag) -> str:
    return tag.string[max(tag.start() - _CONTEXT, 0) : tag.start()]


def _after(tag: _Tag) -> str:
    return tag.string[tag.end() : tag.end() + _CONTEXT]
