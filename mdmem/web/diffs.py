"""A unified diff as HTML, with the words that changed picked out of each line."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from markupsafe import Markup, escape

_CLASSES = {"+": "added", "-": "removed", " ": ""}
_WORD = re.compile(r"\w+|.")


def diff_lines(diff: str) -> Iterator[tuple[str, Markup]]:
    """Yield each line's class and its HTML."""
    for is_change, run in groupby(diff.split("\n"), lambda line: line.startswith(("+", "-"))):
        lines = list(run)
        html, half = list(map(escape, lines)), len(lines) // 2
        # Only where as many lines came as went is it clear which became which.
        if is_change and [line[0] for line in lines] == ["-"] * half + ["+"] * half:
            for old in range(half):
                html[old], html[half + old] = _with_changed_words(lines[old], lines[half + old])
        yield from ((_CLASSES.get(line[:1], "hunk"), each) for line, each in zip(lines, html, strict=True))


def _with_changed_words(removed: str, added: str) -> tuple[Markup, Markup]:
    old, new = _WORD.findall(removed[1:]), _WORD.findall(added[1:])
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])

    def marked(sign: str, words: list[str], tag: str) -> Markup:
        stop = len(words) - end
        before, changed, after = map("".join, (words[:start], words[start:stop], words[stop:]))
        return escape(sign + before) + (Markup("<{0}>{1}</{0}>").format(tag, changed) if changed else "") + after

    return marked("-", old, "del"), marked("+", new, "ins")


def _shared_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))
