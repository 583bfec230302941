"""Current memories on one subject that seem to disagree. This is a guess, so it never fails a check."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan

_REMEDY = "Let one supersede the other, or dismiss this."


def find(scan: Scan) -> Iterator[Finding]:
    reported = set()
    for doc, alert in scan.alerts("possible-conflict"):
        row = scan.reader.rows[doc]
        if (alert.subject, row.id) not in reported:
            reported.add((row.id, alert.subject))
            yield Finding.of_alert(row.path, alert, _REMEDY)
