"""The markers that git leaves in a markdown file that it could not merge."""

import re
from collections.abc import Iterator

from mdmem.text.markdown import Markdown

_MARKER = r"(<{7}|>{7})(?: |$)"
# Where a memory about merging would quote a conflict. In a block of code or a diagram, markers are a real one.
_QUOTING_FENCES = ("", "text", "txt", "plaintext", "diff", "console")


def conflict_lines(text: str) -> Iterator[int]:
    """The first line of each conflict, from 1. A row of `=` alone proves nothing: it also underlines a heading."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    markdown, is_open = Markdown(text, html=False), False
    quoting = (fence for fence in markdown.fences if fence.info.lower().partition(" ")[0] in _QUOTING_FENCES)
    quoted = {index for fence in quoting for index in range(fence.line, fence.end)}
    for index, line in enumerate(markdown.lines):
        if index not in quoted and re.match(_MARKER, line):
            if line[0] == "<" or not is_open:
                yield index + 1
            is_open = line[0] == "<"
