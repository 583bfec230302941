"""A memory that two branches replaced, each in its own way."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan


def find(scan: Scan) -> Iterator[Finding]:
    reader, rows, lineage = scan.reader, scan.reader.rows, scan.reader.lineage
    forks: dict[tuple[int, ...], int] = {}
    for old, successors in lineage.successors.items():
        if len(successors) > 1 and old not in lineage.later(old):
            forks.setdefault(tuple(new for new in lineage.current(old) if new in reader.current), old)
    for live, old in forks.items():
        ids = ", ".join(sorted(rows[each].id for each in live))
        message = f"{rows[old].id} has {len(live)} live successors: {ids}. Let one supersede the rest, or archive them."
        # A decision record may well be split in two.
        for new in (new for new in live if len(live) > 1 and not reader.is_included(new)):
            yield Finding(rows[new].path, reader.texts.line_of(new, "supersedes"), "error", message, rows[old].id)
