"""File names that break a checkout on Windows or macOS."""

import re
import unicodedata
from collections.abc import Iterator

from mdmem.checks.findings import Finding
from mdmem.checks.scan import Scan

_ILLEGAL = re.compile(r'[<>:"\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)", re.IGNORECASE)
# Windows allows 259 characters, and the clone's own folder needs some of them.
_LONGEST_PATH = 240


def find(scan: Scan) -> Iterator[Finding]:
    spellings: dict[str, str] = {}
    for path, doc in scan.reader.by_path.items():
        first = spellings.setdefault(unicodedata.normalize("NFC", path).lower(), path)
        if (first == path and not scan.is_read(doc)) or scan.workspace.is_included(path):
            continue
        fault = next(filter(None, map(_windows_fault, path.split("/"))), None)
        if first != path:
            fault = f"it differs from {first} only in letter case or accent encoding"
        elif len(path) > _LONGEST_PATH:
            fault = f"its path is longer than {_LONGEST_PATH} characters"
        if fault:
            yield Finding(path, 1, "error", f"this name breaks a checkout on Windows: {fault}. Rename it.")


def _windows_fault(name: str) -> str | None:
    if illegal := _ILLEGAL.search(name):
        return f"it contains {illegal[0]!r}"
    if device := _DEVICE.match(name):
        return f"{device[1]!r} is a reserved name"
    return f"{name!r} ends in a dot or a space" if name.endswith((".", " ")) else None
