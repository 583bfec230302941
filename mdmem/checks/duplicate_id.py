"""Memories that share an id, as after copying a file."""

from collections import defaultdict
from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan


def find(scan: Scan) -> Iterator[Finding]:
    reader, by_id = scan.reader, defaultdict(list)
    for doc in reader.by_path.values():
        by_id[reader.rows[doc].id.lower()].append(doc)
    for docs in by_id.values():
        for doc in docs if len(docs) > 1 else ():
            if not reader.is_included(doc):
                row, other = reader.rows[doc], reader.rows[docs[1] if doc == docs[0] else docs[0]]
                message = f"duplicate id {row.id}: {other.path} has it too. Delete the copy, or its `id` line."
                yield Finding(row.path, reader.texts.line_of(doc, "id"), "error", message, row.id)
