"""Merge conflict markers that were committed."""

import math
import re
from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan

_CONFLICT = re.compile(r"(<{7}|>{7})(?: |$)")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})\s*(\w*)")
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
    fence, quoting, is_open = "", False, False
    for number, line in enumerate(text.split("\n"), 1):
        if found := _FENCE.match(line):
            if not fence:
                fence, quoting = found[1], found[2].lower() in _QUOTING_FENCES
            elif found[1].startswith(fence):
                fence, quoting = "", False
        elif not quoting and _CONFLICT.match(line):
            if line[0] == "<" or not is_open:
                yield number
            is_open = line[0] == "<"
