"""Merge conflict markers that were committed."""

import math
import re
from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.text.markdown import Markdown

_CONFLICT = re.compile(r"(<{7}|>{7})(?: |$)")
# Where a memory about merging would quote a conflict. In a block of code or a diagram, markers are a real one.
_QUOTING_FENCES = ("", "text", "txt", "plaintext", "diff", "console")


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    for doc, text in scan.texts.items():
        if "<<<<<<<" in text or ">>>>>>>" in text:
            # People paste conflicts to their agents, so in a session's dialogue they are a quotation.
            end = reader.memory(doc).body_line if reader.rows[doc].type == "session" else math.inf
            for line in (line for line in _conflicts(text) if line < end):
                yield Finding(reader.rows[doc].path, line, "error", "merge conflict markers. Resolve the conflict.")


def _conflicts(text: str) -> Iterator[int]:
    """The first line of each conflict. A row of `=` alone proves nothing: it also underlines a heading."""
    markdown, is_open = Markdown(text, html=False), False
    quoting = (fence for fence in markdown.fences if fence.info.lower().partition(" ")[0] in _QUOTING_FENCES)
    quoted = {index for fence in quoting for index in range(fence.line, fence.end)}
    for index, line in enumerate(markdown.lines):
        if index not in quoted and _CONFLICT.match(line):
            if line[0] == "<" or not is_open:
                yield index + 1
            is_open = line[0] == "<"
