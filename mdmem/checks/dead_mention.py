"""Paths, names, flags and scripts that a note mentions and the repository has lost."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.model.remedies import Argument, Command, Message
from mdmem.writing.fixing import is_renamed_path


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    for doc, alert in scan.alerts("dead-mention"):
        if reader.is_included(doc):
            remedy = "Correct the text."
        elif is_renamed_path(alert):
            remedy = Message("Run ", Command("check", arguments=(Argument("fix"),)), ".")
        else:
            remedy = "Correct the text, supersede the memory or archive it."
        yield Finding.of_alert(reader.rows[doc].path, alert, remedy)
    for path, alert in scan.alerts_outside("dead-mention"):
        yield Finding.of_alert(path, alert, "Correct the text.")
