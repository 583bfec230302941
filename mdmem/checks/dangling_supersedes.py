"""Reversals that name no shared memory."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.reader.unfetched import dangling_links


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    for doc, reference in dangling_links(reader):
        # Skip adopted records, since an old plan is not kept up to date.
        if reader.is_included(doc) and doc in reader.records:
            continue
        row, line = reader.rows[doc], reader.texts.line_of(doc, "supersedes", reference)
        key = "supersedes" if reference in row.supersedes else "is superseded by"
        message = f"{key} {reference}, which is no shared memory (a dangling link). Correct it or remove it."
        yield Finding(row.path, line, "warning" if reader.is_included(doc) else "error", message, reference)
    for old, links in reader.lineage.section_links.items():
        for link in (each for each in links if reader.superseded.anchor_now(old, each) is None):
            line = reader.texts.line_of(link.by, "supersedes", link.reference)
            message = (
                f"supersedes {link.reference}, but {reader.rows[old].path} has no such heading, and the history here "
                "does not show what became of it. Name its present anchor, or remove the link."
            )
            yield Finding(reader.rows[link.by].path, line, "warning", message, link.reference)
