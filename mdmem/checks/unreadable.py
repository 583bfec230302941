"""Files and folders that the index had to skip, or could not decode."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan


def find(scan: Scan) -> Iterator[Finding]:
    for problem in scan.reader.snapshot.problems:
        if problem.kind in ("unreadable", "folder", "unseen"):
            is_mild = problem.kind != "unreadable" or scan.workspace.is_included(problem.path)
            yield Finding(problem.path, problem.line, "warning" if is_mild else "error", problem.message)
