"""The repairs that are certain in named files outside the store, such as AGENTS.md."""

import os
from collections import defaultdict
from collections.abc import Sequence
from difflib import unified_diff
from typing import NamedTuple

from mdmem.checks.scan import Scan
from mdmem.checks.targets import Targets, find_targets
from mdmem.files.redacted import redacted_text
from mdmem.model.alerts import Alert
from mdmem.model.errors import InvalidInputError
from mdmem.reader.reader import Reader
from mdmem.writing.fixing import Fix, fixes_of, is_renamed_path, with_replacements


class Repair(NamedTuple):
    """What `check --fix` would change in a file. `diff` is in the unified form, without secrets."""

    path: str
    fixes: tuple[Fix, ...]
    diff: str


def renamed_in_pages(reader: Reader, targets: Targets) -> dict[str, list[Alert]]:
    scan, found = Scan(reader, read=(), followed=targets.memories, others=targets.others), defaultdict(list)
    for rule in ("dead-mention", "changed-list"):
        included = ((reader.rows[doc].path, alert) for doc, alert in scan.alerts(rule) if reader.is_included(doc))
        for path, alert in (*included, *scan.alerts_outside(rule)):
            if is_renamed_path(alert) and not scan.is_dismissed(path, rule, alert.subject, alert.line, alert.severity):
                found[path].append(alert)
    return {path: sorted(alerts, key=lambda each: (each.line, each.column)) for path, alerts in found.items()}


def repairs(reader: Reader, paths: Sequence[str | os.PathLike[str]]) -> list[Repair]:
    targets, found = find_targets(reader, paths), []
    for path, alerts in renamed_in_pages(reader, targets).items():
        if path in targets.others:
            old = redacted_text(targets.others[path], reader.workspace.config.redact_patterns)
        else:
            old = reader.texts.of(reader.by_path[path])
        try:
            new = with_replacements(old, alerts)
        except InvalidInputError:
            continue
        diff = unified_diff(old.split("\n"), new.split("\n"), n=1, lineterm="")
        found.append(Repair(path, tuple(fixes_of(path, alerts)), "\n".join(list(diff)[2:])))
    return found
