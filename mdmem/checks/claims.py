"""The alerts on what a note's text says, as findings with their remedies."""

from collections.abc import Callable, Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.model.alerts import Alert, AlertRule
from mdmem.model.remedies import Argument, Command, Message
from mdmem.writing.fixing import is_renamed_path


def finder_of(rule: AlertRule) -> Callable[[Scan], Iterator[Finding]]:
    def find(scan: Scan) -> Iterator[Finding]:
        for doc, alert in scan.alerts(rule):
            row = scan.reader.rows[doc]
            if scan.reader.is_included(doc):
                remedy = _remedy_for_a_page(row.path, alert)
            elif is_renamed_path(alert):
                remedy = Message("Run ", Command("check", arguments=(Argument("fix"),)), ".")
            elif rule == "changed-value":
                confirm = Message(", then run ", Command("confirm", row.id)) if alert.path in row.files else ""
                remedy = Message("Correct the memory", confirm, ".")
            else:
                remedy = "Correct the text, supersede the memory or archive it."
            yield Finding.of_alert(row.path, alert, remedy)
        for path, alert in scan.alerts_outside(rule):
            yield Finding.of_alert(path, alert, _remedy_for_a_page(path, alert))

    return find


def _remedy_for_a_page(path: str, alert: Alert) -> str:
    if is_renamed_path(alert):
        return Message("Run ", Command("check", path, (Argument("fix"),)), ".")
    return "Correct the text."
