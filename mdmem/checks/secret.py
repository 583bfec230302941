"""Secrets that were typed into a file by hand."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.text.secrets import find_secrets


def find(scan: Scan) -> Iterator[Finding]:
    for doc, text in scan.texts.items():
        line, position = 1, 0
        for secret in find_secrets(text, scan.workspace.config.redact_patterns):
            line, position = line + text.count("\n", position, secret.start), secret.start
            message = f"possible secret ({secret.kind}). Remove it, and revoke it if it was ever pushed."
            column = position - text.rfind("\n", 0, position)
            yield Finding(scan.reader.rows[doc].path, line, "error", message, secret.kind, column)
