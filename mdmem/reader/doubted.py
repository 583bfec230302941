"""The alerts of all the current memories. A process keeps them for as long as no file and no commit changes."""

from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from mdmem.code.listing import stat_signature
from mdmem.code.paths import inside_path
from mdmem.index.rows import Rows
from mdmem.model.alerts import Alert
from mdmem.ties.states import history_signature

if TYPE_CHECKING:
    from mdmem.reader.reader import Reader


class _KeptAlerts(NamedTuple):
    state: object
    alerts: dict[int, tuple[Alert, ...]]
    notices: list[str]


class _Latest:
    """Lives as long as the rows."""

    def __init__(self, _: Rows) -> None:
        self.found: _KeptAlerts | None = None


def doubted(reader: "Reader") -> dict[int, tuple[Alert, ...]]:
    if (kept := kept_doubted(reader)) is not None:
        return kept
    state = _state(reader)
    reader.load_alerts(reader.current)
    found = {doc: alerts for doc in reader.current if (alerts := reader.alerts(doc))}
    if not reader.has_pending_alerts:
        reader.rows.derived(_Latest).found = _KeptAlerts(state, found, reader.alert_gaps)
    return found


def kept_doubted(reader: "Reader") -> dict[int, tuple[Alert, ...]] | None:
    """None if they would have to be worked out."""
    kept = reader.rows.derived(_Latest).found
    if kept is None or kept.state != _state(reader):
        return None
    reader.notices += kept.notices
    return dict(kept.alerts)


def _state(reader: "Reader") -> object:
    """All that alerts rest on, but for the memories."""
    checkout, notes = reader.checkout, reader.by_path
    code = [path for path in checkout.files if path not in notes]
    files = stat_signature(checkout.root, [*code, *reader.rows.derived(_tied_paths)])
    return reader.workspace.config, date.today(), history_signature(checkout), files


def _tied_paths(rows: Rows) -> list[str]:
    """Git may ignore some of them."""
    return sorted({plain for row in rows.values() for path in row.files if (plain := inside_path(path))})
