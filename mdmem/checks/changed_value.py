"""Values that a memory states and that its code no longer has."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.model.remedies import Command, Message


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    for doc, alert in scan.alerts("changed-value"):
        row = reader.rows[doc]
        confirm = Message(", then run ", Command("confirm", row.id)) if alert.path in row.files else ""
        remedy = Message("Correct the memory", confirm, ".")
        yield Finding.of_alert(row.path, alert, "Correct it in your editor." if reader.is_included(doc) else remedy)
    for path, alert in scan.alerts_outside("changed-value"):
        yield Finding.of_alert(path, alert, "Correct the text.")
