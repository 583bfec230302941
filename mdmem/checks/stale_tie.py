"""Ties whose code has changed, moved or gone, and those that could not tell."""

from collections.abc import Iterator

from mdmem.alerts.engine import alerts_of
from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.code.code_file import pins_code
from mdmem.model.alerts import Alert
from mdmem.model.remedies import Argument, Command, Message
from mdmem.reader.reader import Reader
from mdmem.ties.lookalikes import retie_command


def find(scan: Scan) -> Iterator[Finding]:
    reader = scan.reader
    for doc, alert in scan.alerts("stale-tie"):
        yield Finding.of_alert(reader.rows[doc].path, alert, _remedy(reader, doc, alert), label="stale tie: ")
    for doc in scan.current:
        for status in () if reader.is_included(doc) else alerts_of(reader).ties(doc):
            tie, row = status.tie, reader.rows[doc]
            if (status.state == "unchanged" or status.cosmetic) and pins_code(tie) and not tie.hash:
                cause = f"stale tie: {tie.label} has no hash, so a change would go unseen. Run "
                line = reader.texts.line_of(doc, "files", tie.symbol, tie.start, tie.path)
                yield Finding(row.path, line, "warning", Message(cause, Command("confirm", row.id), "."), tie.label)


def _remedy(reader: Reader, doc: int, alert: Alert) -> str:
    if reader.is_included(doc):
        return "Correct the tie in your editor, or supersede the memory."
    memory_id = reader.rows[doc].id
    status = next((each for each in alerts_of(reader).ties(doc) if each.tie.label == alert.subject), None)
    if status and status.state == "moved":
        return Message("Run ", Command("check", arguments=(Argument("fix"),)), ".")
    if status and status.state == "missing" and alert.replacement:
        return Message(
            "If the memory holds for that, run ", retie_command(memory_id, status.tie, alert.replacement), "."
        )
    if status and status.state == "missing":
        return "Tie the memory to other code, supersede it or archive it."
    return Message("If the memory still holds, run ", Command("confirm", memory_id), ".")
