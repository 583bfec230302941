"""`triage`: the queue of alerts, worst first, and the ways to settle them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.model.alerts import Alert, Severity, is_severe_enough
from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader
from mdmem.review.evidence import ExplainedAlert, Explainer
from mdmem.writing.batches import Batch, for_each
from mdmem.writing.confirming import confirm_one
from mdmem.writing.dismissing import dismiss, dismiss_in_memory, private_rival
from mdmem.writing.editing import edit, set_archived
from mdmem.writing.fixing import follow_renames

SETTLING_ACTIONS = ("confirm", "archive", "follow", "dismiss")
"""Those that need no new text. `edit` and `supersede` are the others."""


class QueueItem(NamedTuple):
    key: str
    """Names this alert of this memory, for as long as it stands."""
    explained: ExplainedAlert
    actions: tuple[str, ...]
    cause: str
    same_cause: tuple[str, ...]
    """The keys of all the alerts with this cause, this one included."""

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
    reader: Reader, severity: Severity, skip: Collection[str], limit: int | None, offset: int, memory: str = ""
) -> Queue:
    pending = {
        key: (doc, alert)
        for key, (doc, alert) in _pending(reader, memory).items()
        if key not in skip and is_severe_enough(alert.severity, severity)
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
    for key in sorted(pending, key=order)[offset:][:limit]:
        doc, alert = pending[key]
        actions, cause = tuple(actions_for(reader, doc, alert)), _cause(alert)
        items.append(QueueItem(key, explainer.explained(doc, alert), actions, explainer.redacted(cause), causes[cause]))
    high = sum(alert.severity == "high" for _, alert in pending.values())
    return Queue(tuple(items), len(pending), high, tuple(reader.warnings()))


def settle(reader: Reader, action: str, keys: Collection[str]) -> Batch:
    """Alerts that are gone by now, or that the action does not fit, are passed over, unless all are."""
    if action not in SETTLING_ACTIONS:
        raise InvalidInputError(f"unknown action {action!r}. Use one of: {', '.join(SETTLING_ACTIONS)}.")
    chosen: dict[int, list[Alert]] = {}
    for doc, alert in filter(None, map(_pending(reader).get, keys)):
        if action in actions_for(reader, doc, alert):
            chosen.setdefault(doc, []).append(alert)
    if not chosen:
        raise InvalidInputError(
            f"there is no such alert to {action}. It may have been settled: look at the queue again."
        )

    def write(doc: int) -> Written:
        if action == "confirm":
            return confirm_one(reader, doc)
        if action == "archive":
            return set_archived(reader, reader.rows[doc].path, True)
        return (follow if action == "follow" else _dismiss)(reader, doc, chosen[doc])

    return for_each(reader, [reader.rows[doc].path for doc in chosen], write)


def _pending(reader: Reader, memory: str = "") -> dict[str, tuple[int, Alert]]:
    """A name that a memory repeats is one item, and so is a pair of memories that disagree."""
    docs = filter(reader.snapshot.is_current, [reader.locate(memory)[0]]) if memory else None
    doubted = alerts_of(reader).all if docs is None else {doc: alerts_of(reader).of(doc) for doc in docs}
    found: dict[str, tuple[int, Alert]] = {}
    for doc, alerts in doubted.items():
        row = reader.rows[doc]
        for alert in alerts:
            about = (row.path, alert.subject) if alert.makes_stale else sorted((row.id, alert.subject))
            found.setdefault(hashlib.sha256(ascii((alert.rule, *about)).encode()).hexdigest()[:12], (doc, alert))
    return found


def _cause(alert: Alert) -> str:
    """The commit or, for an uncommitted change, its file."""
    return alert.commit or alert.path or f"{alert.rule} {alert.subject}"


def actions_for(reader: Reader, doc: int, alert: Alert) -> Iterator[str]:
    if not reader.is_included(doc):
        if any(alert.is_about(each) and each.state != "missing" for each in alerts_of(reader).ties(doc)):
            yield "confirm"
        if alert.replacement and alert.rule in ("dead-mention", "stale-tie"):
            yield "follow"
        yield from ("edit", "archive")
    yield from ("supersede", "dismiss")


def follow(reader: Reader, doc: int, alerts: list[Alert]) -> Written:
    path, subjects = reader.rows[doc].path, {alert.subject for alert in alerts}
    mentions = [each for each in alerts_of(reader).of(doc) if each.rule == "dead-mention" and each.subject in subjects]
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
