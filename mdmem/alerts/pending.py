"""The alerts that wait for an answer, and where in the tree each belongs. The queue and the code map count these."""

import hashlib
import os
from collections.abc import Iterable, Mapping

from mdmem.alerts.engine import alerts_of
from mdmem.code.paths import inside_path, is_glob, split_glob
from mdmem.history.renames import renames_of
from mdmem.model.alerts import Alert
from mdmem.reader.reader import Reader


def pending_alerts(reader: Reader, memory: str = "") -> dict[str, tuple[int, Alert]]:
    """The items of the queue, or those of one memory, by their keys."""
    docs = filter(reader.snapshot.is_current, [reader.locate(memory)[0]]) if memory else None
    by_doc = alerts_of(reader).all if docs is None else {doc: alerts_of(reader).of(doc) for doc in docs}
    return distinct_alerts(reader, by_doc)


def distinct_alerts(reader: Reader, by_doc: Mapping[int, Iterable[Alert]]) -> dict[str, tuple[int, Alert]]:
    """A name that a memory repeats is one item, and so is a pair of memories that disagree."""
    found: dict[str, tuple[int, Alert]] = {}
    for doc, alerts in by_doc.items():
        row = reader.rows[doc]
        for alert in alerts:
            about = (row.path, alert.subject) if alert.makes_stale else sorted((row.id, alert.subject))
            found.setdefault(hashlib.sha256(ascii((alert.rule, *about)).encode()).hexdigest()[:12], (doc, alert))
    return found


def places_of(reader: Reader, doc: int, alert: Alert) -> list[str]:
    """Return the code that raised it, under its present name or else its last one.

    An alert that no code raised, such as an expiry, belongs to the memory's tied code, or else to its own file.
    """
    statuses = alerts_of(reader).ties(doc)
    raising = [each for each in statuses if alert.is_about(each)]
    if alert.path and not raising:
        is_gone = not reader.checkout.holds(alert.path)
        paths = [(is_gone and renames_of(reader.checkout).trace(alert.path).path) or alert.path]
    else:
        tied = (each.moved_to or each.tie.path for each in raising or statuses)
        paths = [split_glob(path)[0] if is_glob(path) else path for path in tied]
    plain = {path for path in map(inside_path, paths) if path and path != "."}
    return sorted(path for path in plain if not _is_hidden(reader, path)) or [reader.rows[doc].path]


def _is_hidden(reader: Reader, path: str) -> bool:
    """Whether the path is on disk but no part of the tree, as an ignored file or one behind a link is."""
    listed = reader.checkout.visible.listed
    if path in listed or not os.path.lexists(reader.workspace.root / path):
        return False
    return not any(file.startswith(f"{path}/") for file in listed)
