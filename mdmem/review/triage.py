"""`triage`: the queue of alerts, worst first, and the ways to settle them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.alerts.pending import pending_alerts, places_of
from mdmem.cache import digest
from mdmem.code.code_file import pins_code
from mdmem.model.alerts import Alert, Severity, is_severe_enough
from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader
from mdmem.review.evidence import ExplainedAlert, Explainer
from mdmem.workspace import is_under
from mdmem.writing.batches import Batch, for_each
from mdmem.writing.confirming import confirm_one
from mdmem.writing.dismissing import dismiss, dismiss_in_memory, private_rival
from mdmem.writing.editing import edit, set_archived
from mdmem.writing.fixing import follow_renames, is_renamed_path

SETTLING_ACTIONS = ("confirm", "archive", "follow", "dismiss")
"""Those that need no new text. `edit` and `supersede` are the others."""


class NoSuchAlertError(InvalidInputError):
    """The alerts are settled already, or the action does not fit them."""


class AlertChangedError(InvalidInputError):
    """The code behind an alert has changed again since it was shown."""


class QueueItem(NamedTuple):
    key: str
    """Names this alert of this memory, for as long as it stands."""
    explained: ExplainedAlert
    actions: tuple[str, ...]
    cause: str
    same_cause: tuple[str, ...]
    """The keys of all the alerts with this cause, this one included."""
    seen: str = ""
    """Names the code that is shown. `settle` refuses it once that code has changed."""
    all_seen: str = ""
    """The same, for all of `same_cause`."""

    def to_dict(self) -> dict[str, Any]:
        memory, about = self.explained.memory, self.explained.to_dict()
        named = {"key": self.key, "id": memory.id, "path": memory.path, "title": memory.title, "type": memory.type}
        return about | named | {"file": about["path"], "actions": list(self.actions), "cause": self.cause}


@dataclass(frozen=True)
class Queue:
    """`total` and `high` count the whole queue, of which `items` may be one page."""

    items: tuple[QueueItem, ...]
    total: int
    high: int
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        alerts = [item.to_dict() for item in self.items]
        return {"alerts": alerts, "total": self.total, "high": self.high, "warnings": list(self.warnings)}


def queue(
    reader: Reader,
    severity: Severity,
    skip: Collection[str],
    limit: int | None,
    offset: int,
    memory: str = "",
    path: str = "",
) -> Queue:
    pending = {
        key: (doc, alert)
        for key, (doc, alert) in pending_alerts(reader, memory).items()
        if key not in skip and is_severe_enough(alert.severity, severity)
        if not path or any(is_under(place, path.rstrip("/")) for place in places_of(reader, doc, alert))
    }
    by_cause = defaultdict(list)
    for key, (_, alert) in pending.items():
        by_cause[_cause(alert)].append(key)
    causes = {cause: tuple(keys) for cause, keys in by_cause.items()}

    def order(key: str) -> tuple[object, ...]:
        doc, alert = pending[key]
        row, cause = reader.rows[doc], _cause(alert)
        return alert.severity != "high", not alert.makes_stale, -len(causes[cause]), cause, row.path, alert.line

    explainer, items = Explainer(reader), []
    all_seen = cache(lambda cause: _version(reader, [pending[key] for key in causes[cause]]))
    for key in sorted(pending, key=order)[offset:][:limit]:
        doc, alert = pending[key]
        actions, cause = tuple(actions_for(reader, doc, alert)), _cause(alert)
        item = QueueItem(key, explainer.explained(doc, alert), actions, explainer.redacted(cause), causes[cause])
        items.append(item._replace(seen=_version(reader, [(doc, alert)]), all_seen=all_seen(cause)))
    high = sum(alert.severity == "high" for _, alert in pending.values())
    return Queue(tuple(items), len(pending), high, tuple(reader.warnings()))


def settle(reader: Reader, action: str, keys: Collection[str], seen: str = "") -> Batch:
    """Alerts that are gone by now, or that the action does not fit, are passed over, unless all are."""
    if action not in SETTLING_ACTIONS:
        raise InvalidInputError(f"unknown action {action!r}. Use one of: {', '.join(SETTLING_ACTIONS)}.")
    chosen: dict[int, list[Alert]] = {}
    standing = list(filter(None, map(pending_alerts(reader).get, keys)))
    if standing and seen and action != "archive" and seen != _version(reader, standing):
        raise AlertChangedError("nothing was done: the alert or its code changed after it was shown. Look at it again.")
    for doc, alert in standing:
        if action in actions_for(reader, doc, alert):
            chosen.setdefault(doc, []).append(alert)
    if not chosen:
        raise NoSuchAlertError(
            f"there is no such alert to {action}. It may have been settled: look at the queue again."
        )

    def write(doc: int) -> Written:
        if action == "confirm":
            return confirm_one(reader, doc, {alert.tie for alert in chosen[doc]})
        if action == "archive":
            return set_archived(reader, reader.rows[doc].path, True)
        return (follow if action == "follow" else _dismiss)(reader, doc, chosen[doc])

    return for_each(reader, [reader.rows[doc].path for doc in chosen], write)


def confirm_edit(reader: Reader, reference: str, seen: str) -> Batch:
    """Confirm the low alerts whose code the user saw while editing. High ones remain, as the text still disagrees."""
    keys = [
        key
        for key, (doc, alert) in pending_alerts(reader, reference).items()
        if alert.severity == "low" and "confirm" in actions_for(reader, doc, alert)
        if _version(reader, [(doc, alert)]) == seen
    ]
    return settle(reader, "confirm", keys) if keys else Batch(())


def _version(reader: Reader, alerts: list[tuple[int, Alert]]) -> str:
    """Return a digest of the code behind these alerts.

    For one alert it covers the tied lines. For many it covers whole files, which needs no parsing.
    """

    def of(doc: int, alert: Alert) -> object:
        status = next(filter(alert.is_about, alerts_of(reader).ties(doc)), None)
        source = status and reader.checkout.source(status.moved_to or status.tie.path)
        if not (status and source) or status.state == "missing":
            return alert.severity, alert.replacement, alert.new
        found = source.find(status.tie) if len(alerts) == 1 and pins_code(status.tie) else None
        return source.path, [source.lines[first:stop] for first, stop in found.blocks] if found else source.id

    return digest(sorted(ascii(of(*each)) for each in alerts))


def _cause(alert: Alert) -> str:
    """The commit or, for an uncommitted change, its file."""
    return alert.commit or alert.path or f"{alert.rule} {alert.subject}"


def actions_for(reader: Reader, doc: int, alert: Alert) -> Iterator[str]:
    if not reader.is_included(doc):
        if any(alert.is_about(each) and each.state != "missing" for each in alerts_of(reader).ties(doc)):
            yield "confirm"
        if is_renamed_path(alert) or (alert.replacement and alert.rule in ("dead-mention", "stale-tie")):
            yield "follow"
        yield from ("edit", "archive")
    yield from ("supersede", "dismiss")


def follow(reader: Reader, doc: int, alerts: list[Alert]) -> Written:
    path, subjects = reader.rows[doc].path, {alert.subject for alert in alerts}
    mentions = [
        each
        for each in alerts_of(reader).of(doc)
        if each.subject in subjects and (each.rule == "dead-mention" or is_renamed_path(each))
    ]
    renamed = {alert.subject: alert.replacement for alert in alerts if alert.rule == "stale-tie"}
    moved = {
        each.tie: each.moved_to for each in alerts_of(reader).ties(doc) if each.moved_to and each.tie.label in renamed
    }

    def retied(memory: Memory) -> Changes:
        # A tie that moved keeps its hash, so that a change to its code is still noticed.
        ties = (
            tie._replace(path=moved[tie]) if tie in moved else renamed.get(tie.label, tie)
            for tie in memory.listed_files
        )
        return Changes(files=list(ties))

    written = follow_renames(reader, path, mentions) if mentions else None
    return edit(reader, path, retied) if renamed or not written else written


def _dismiss(reader: Reader, doc: int, alerts: list[Alert]) -> Written:
    path, findings = reader.rows[doc].path, [(alert.rule, alert.subject) for alert in alerts]
    if not reader.is_included(doc) and not any(private_rival(reader, path, *each) for each in findings):
        return dismiss_in_memory(reader, doc, findings)
    for rule, subject in findings:
        dismiss(reader, path, rule, subject)
    return Written(reader.memory(doc))
