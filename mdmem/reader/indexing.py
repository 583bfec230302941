"""`index`: bringing the keyword index, and on request the vectors, up to date."""

from dataclasses import replace

from mdmem.index.worktree import open_index
from mdmem.model.results import IndexReport
from mdmem.reader.reader import Reader


def update_index(reader: Reader, *, rebuild: bool, embed: bool) -> IndexReport:
    if rebuild:
        reader.snapshot = open_index(reader.workspace, rebuild=True)
    own, reader = reader.snapshot, reader.with_stores()
    report = replace(own.report, warnings=reader.warnings())
    if (pulls := reader.pulls()) and not pulls.rows:
        report.warnings += [each for each in pulls.notices if each not in report.warnings]
    if embed:
        from mdmem.reader.vectors import embed_store

        report.embedded, warnings = embed_store(reader.workspace, reader.snapshot, keep_spare=not rebuild)
        report.warnings += warnings
    return report
