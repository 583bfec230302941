"""Checks of ids, file names and reversals, which depend on the other files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from mdmem.review.findings import Finding, Level
from mdmem.review.shared import Shared

_ILLEGAL = re.compile(r'[<>:"\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)", re.IGNORECASE)
# Windows allows 259 characters, and the clone's own folder needs some of them.
_LONGEST_PATH = 240


def id_findings(shared: Shared) -> Iterator[Finding]:
    by_id = defaultdict(list)
    for doc, row in shared.rows.items():
        by_id[row.id.lower()].append(doc)
    for docs in by_id.values():
        for doc in docs if len(docs) > 1 else ():
            if not shared.is_included(doc):
                row, other = shared.rows[doc], shared.rows[docs[1] if doc == docs[0] else docs[0]]
                message = f"duplicate id {row.id}: {other.path} has it too. Delete the copy, or its `id` line."
                yield Finding(row.path, shared.line_of(doc, "id"), "error", "duplicate-id", message)


def name_findings(shared: Shared) -> Iterator[Finding]:
    spellings: dict[str, str] = {}
    for path in (row.path for doc, row in shared.rows.items() if not shared.is_included(doc)):
        fault = next(filter(None, map(_windows_fault, path.split("/"))), None)
        first = spellings.setdefault(unicodedata.normalize("NFC", path).lower(), path)
        if first != path:
            fault = f"it differs from {first} only in letter case or accent encoding"
        elif len(path) > _LONGEST_PATH:
            fault = f"its path is longer than {_LONGEST_PATH} characters"
        if fault:
            yield Finding(path, 1, "error", "name", f"this name breaks a checkout on Windows: {fault}. Rename it.")


def reversal_findings(shared: Shared) -> Iterator[Finding]:
    rows, lineage = shared.rows, shared.lineage

    def finding(doc: int, rule: str, message: str, reference: str = "") -> Finding:
        level: Level = "warning" if shared.is_included(doc) else "error"
        return Finding(rows[doc].path, shared.line_of(doc, "supersedes", reference), level, rule, message)

    for doc, reference in lineage.dangling:
        key = "supersedes" if reference in rows[doc].supersedes else "is superseded by"
        message = f"{key} {reference}, which is no shared memory (a dangling link). Correct it or remove it."
        yield finding(doc, "dangling-supersedes", message, reference)
    forks: dict[tuple[int, ...], int] = {}
    for old, successors in lineage.successors.items():
        if old in lineage.later(old):
            message = "`supersedes` forms a cycle that leads back to this memory. Remove one of the links."
            yield finding(old, "cyclic-supersedes", message)
        elif len(successors) > 1:
            forks.setdefault(tuple(new for new in lineage.current(old) if new in shared.standing), old)
    for live, old in forks.items():
        # A decision history may well be split in two.
        for new in (new for new in live if len(live) > 1 and not shared.is_included(new)):
            ids = ", ".join(sorted(rows[each].id for each in live))
            message = (
                f"{rows[old].id} has {len(live)} live successors: {ids}. Let one supersede the rest, or archive them."
            )
            yield finding(new, "forked-supersedes", message)


def _windows_fault(name: str) -> str | None:
    if illegal := _ILLEGAL.search(name):
        return f"it contains {illegal[0]!r}"
    if device := _DEVICE.match(name):
        return f"{device[1]!r} is a reserved name"
    return f"{name!r} ends in a dot or a space" if name.endswith((".", " ")) else None
