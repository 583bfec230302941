"""Reversals that name no shared memory."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    for doc, reference in reader.lineage.dangling:
        row, line = reader.rows[doc], reader.texts.line_of(doc, "supersedes", reference)
        key = "supersedes" if reference in row.supersedes else "is superseded by"
        message = f"{key} {reference}, which is no shared memory (a dangling link). Correct it or remove it."
        yield Finding(row.path, line, "warning" if reader.is_included(doc) else "error", message, reference)
