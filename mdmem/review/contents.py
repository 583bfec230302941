"""Checks of one file by itself."""

import math
import re
from collections.abc import Iterator

from mdmem.review.findings import Finding
from mdmem.review.shared import Shared
from mdmem.text.secrets import find_secrets

_CONFLICT = re.compile(r"(<{7}|>{7})(?: |$)")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})\s*(\w*)")
# Where a memory about merging would quote a conflict. In a block of code or a diagram, markers are a real one.
_QUOTING_FENCES = ("", "text", "txt", "plaintext", "diff", "console")
_MILD_KINDS = ("date", "folder")
_FRONTMATTER_KINDS = ("frontmatter", "date")


def reading_findings(shared: Shared) -> Iterator[Finding]:
    """What the index could not read in full."""
    workspace = shared.workspace
    for problem in shared.snapshot.problems:
        # `text_findings` reports a conflict, wherever in the file it is.
        if not workspace.is_private(problem.path) and problem.kind != "conflict":
            mild = workspace.is_included(problem.path) or problem.kind in _MILD_KINDS
            rule = "frontmatter" if problem.kind in _FRONTMATTER_KINDS else "unreadable"
            yield Finding(problem.path, problem.line, "warning" if mild else "error", rule, problem.message)


def text_findings(shared: Shared, doc: int) -> Iterator[Finding]:
    path, text = shared.rows[doc].path, shared.text(doc)
    if "<<<<<<<" in text or ">>>>>>>" in text:
        # People paste conflicts to their agents, so in a session's dialogue they are a quotation.
        end = shared.snapshot.memory(doc).body_line if shared.rows[doc].type == "session" else math.inf
        for line in (line for line in _conflicts(text) if line < end):
            yield Finding(path, line, "error", "conflict", "merge conflict markers. Resolve the conflict.")
    line, position = 1, 0
    for secret in find_secrets(text, shared.workspace.config.redact_patterns):
        line, position = line + text.count("\n", position, secret.start), secret.start
        message = f"possible secret ({secret.kind}). Remove it, and revoke it if it was ever pushed."
        yield Finding(path, line, "error", "secret", message)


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
