"""Merge conflict markers that were committed."""

import math
from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.text.merge_conflicts import conflict_lines


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    for doc in scan.read:
        if reader.rows[doc].in_conflict:
            # People paste conflicts to their agents, so in a session's dialogue they are a quotation.
            end = reader.memory(doc).body_line if reader.rows[doc].type == "session" else math.inf
            for line in (line for line in conflict_lines(reader.texts.of(doc)) if line < end):
                yield Finding(reader.rows[doc].path, line, "error", "merge conflict markers. Resolve the conflict.")
