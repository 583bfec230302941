"""Files that are not Unicode, and whose letters may therefore be read as others."""

from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan
from mdmem.text.encoding import decode


def find(scan: Scan) -> Iterator[Finding]:
    for doc in scan.read:
        if (source := decode(scan.reader.texts.raw(doc))).is_unicode or (text := scan.reader.texts.of(doc)).isascii():
            continue
        first = next(index for index, character in enumerate(text) if not character.isascii())
        message = (
            f"it is not Unicode, and was read as {source.encoding_name}. Other tools may show other letters. "
            "Open it in the encoding that it was written in, and save it as UTF-8."
        )
        line, column = text.count("\n", 0, first) + 1, first - text.rfind("\n", 0, first)
        yield Finding(scan.reader.rows[doc].path, line, "warning", message, column=column)
