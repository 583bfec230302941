"""Entries of `forbid` that cannot be used, and so enforce nothing."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.forbidding.problems import problems_of
from mdmem.model.forbidden import FORBID_KEY


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    docs = (doc for doc in reader.rows.table.forbidding if doc in reader.rows and scan.is_read(doc))
    for doc in filter(reader.snapshot.is_current, docs):
        memory = reader.memory(doc)
        header = scan.reader.texts.of(doc).split("\n")[: memory.body_line]
        key = next((index for index, line in enumerate(header) if line.lower().startswith(FORBID_KEY)), 0)
        for entry, problem in problems_of(reader.checkout, memory):
            line = next((index for index in range(key, len(header)) if entry.pattern in header[index]), key)
            yield Finding(memory.path, line + 1, "warning", problem, entry.pattern[:80])
