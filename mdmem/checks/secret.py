"""Secrets that were typed into a file by hand."""

import shlex
from collections.abc import Iterator, Sequence

from mdmem.cache import digest
from mdmem.checks.findings import Finding, Level
from mdmem.checks.scan import Scan
from mdmem.model.remedies import Command, Message
from mdmem.text.secrets import find_secrets
from mdmem.text.secrets.tags import find_open_tags
from mdmem.text.turns import split_body

_PRIVATE = "private text"


def find(scan: Scan) -> Iterator[Finding]:
    patterns = scan.workspace.config.redact_patterns
    clean = scan.reader.checkout.cache.table("notes without secrets", digest(patterns))
    for doc in (doc for doc in scan.read if scan.reader.rows[doc].blob not in clean):
        row, text = scan.reader.rows[doc], scan.reader.texts.unredacted(doc)
        suspects = 0
        line, position, offset = 1, 0, 0
        # A tag in one turn of a session does not reach into another.
        for piece in split_body(text) if row.type == "session" else [text]:
            for start, level, message, subject in sorted(_suspects(piece, patterns)):
                line, position = line + text.count("\n", position, offset + start), offset + start
                suspects += 1
                if subject != _PRIVATE and scan.reader.is_included(doc):
                    dismissing = Command("dismiss", shlex.join([row.path, "secret", subject]))
                    message = Message(message, " If it is an example, run ", dismissing, ".")
                yield Finding(row.path, line, level, message, subject, position - text.rfind("\n", 0, position))
            offset += len(piece)
        if not suspects and row.blob:
            clean[row.blob] = True


def _suspects(text: str, patterns: Sequence[str]) -> Iterator[tuple[int, Level, str, str]]:
    for secret in find_secrets(text, patterns):
        message = f"possible secret ({secret.kind}). Remove it, and revoke it if it was ever pushed."
        yield secret.start, "error", message, secret.kind
    for tag in find_open_tags(text):
        if tag.is_likely:
            message = "unclosed <private>. Remove what it should hide, or put the tag in backticks."
            yield tag.start, "error", message, _PRIVATE
