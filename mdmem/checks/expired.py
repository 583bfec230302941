"""Memories whose `stale_after` has passed."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan

_REMEDY = "Set a later `stale_after`, supersede it or archive it."


def find(scan: Scan) -> Iterator[Finding]:
    for doc, alert in scan.alerts("expired"):
        yield Finding.of_alert(scan.reader.rows[doc].path, alert, _REMEDY)
