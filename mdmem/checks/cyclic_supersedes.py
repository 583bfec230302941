"""Reversals that lead back to where they started."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding, Level
from mdmem.checks.scan import Scan

_MESSAGE = "`supersedes` forms a cycle that leads back to this memory. Remove one of the links."


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    for doc in reader.lineage.later_links:
        if doc in reader.lineage.later(doc):
            level: Level = "warning" if reader.is_included(doc) else "error"
            yield Finding(reader.rows[doc].path, reader.texts.line_of(doc, "supersedes"), level, _MESSAGE)
