"""What `review` tells a reviewer."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.checks.findings import Finding
from mdmem.model.alerts import Alert
from mdmem.model.rule_matches import RuleMatch
from mdmem.review.evidence import Brief, ExplainedAlert
from mdmem.ties.diffs import CodeDiff


class Outdated(NamedTuple):
    """A memory that the change gives an alert, with its ties that the change alters or removes."""

    memory: Brief
    code: tuple[CodeDiff, ...]


class Reversal(NamedTuple):
    old: Brief
    new: Brief

    def to_dict(self) -> dict[str, Any]:
        return {"old": self.old._asdict(), "new": self.new._asdict()}


class MemoryChange(NamedTuple):
    """`author` is None until the change is committed."""

    memory: Brief
    action: str
    author: str | None
    similar: tuple[Brief, ...] = ()
    """Current memories that a new one resembles."""
    conflicts: tuple[Brief, ...] = ()
    """Current memories that a new or reworded one seems to disagree with."""
    accepted: tuple[CodeDiff, ...] = ()
    """The changes to its code that a `confirm` has accepted."""
    superseded_by: tuple[Brief, ...] = ()
    """Set if the edit went to a memory that was already superseded, where no reader will look for it."""
    confirmed_by: str | None = None
    """The agent that confirmed it in this change. `author` is then only who committed that."""

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.memory._asdict(),
            "action": self.action,
            "author": self.author,
            "confirmed_by": self.confirmed_by,
            "similar": [each._asdict() for each in self.similar],
            "conflicts": [each._asdict() for each in self.conflicts],
            "accepted": [each.to_dict() for each in self.accepted],
            "superseded_by": [each._asdict() for each in self.superseded_by],
        }


class Relevant(NamedTuple):
    """A standing decision or pitfall, the touched files that it covers, and the alerts that it already had."""

    memory: Brief
    touched: tuple[str, ...]
    alerts: tuple[Alert, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        alerts = [alert.to_dict() for alert in self.alerts]
        return {**self.memory._asdict(), "touched": list(self.touched), "stale": bool(alerts), "alerts": alerts}


class WeakenedRule(NamedTuple):
    """A pattern that was forbidden before the change, and is allowed after it."""

    memory: Brief
    pattern: str
    """Empty for a link that was removed, whose rules may never have been fetched here."""
    cause: str
    """What happened to the memory, such as `edited`, `deleted`, `archived` or `superseded`."""
    places: tuple[str, ...] = ()
    """Where it is allowed, if it is still forbidden elsewhere."""

    def to_dict(self) -> dict[str, Any]:
        return {**self.memory._asdict(), "pattern": self.pattern, "cause": self.cause, "places": list(self.places)}


@dataclass(frozen=True)
class Review:
    """What a reviewer is told, in groups."""

    base: str
    merge_base: str
    stale: tuple[Outdated, ...]
    reversals: tuple[Reversal, ...]
    changes: tuple[MemoryChange, ...]
    standing: tuple[Relevant, ...]
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...] = ()
    alerts: tuple[ExplainedAlert, ...] = ()
    """Those of the memories in `stale`. The high ones come first, and those with one cause stand together."""
    not_checked: tuple[str, ...] = ()
    """What the change touches and this checkout does not show, each with what would help."""
    broken_rules: tuple[RuleMatch, ...] = ()
    """The matches of forbidden patterns that the change adds."""
    weakened_rules: tuple[WeakenedRule, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether a strict review passes. A private rule has no say, so that the verdict is the same everywhere."""
        return not (self.stale or self.not_checked or any(not each.memory.private for each in self.broken_rules))

    def to_dict(self) -> dict[str, Any]:
        alerts: dict[str, list[dict[str, Any]]] = {}
        for each in self.alerts:
            alerts.setdefault(each.memory.path, []).append(each.to_dict())
        return {
            "ok": self.ok,
            "base": self.base,
            "merge_base": self.merge_base,
            "stale": [
                {
                    **memory._asdict(),
                    "severity": alerts[memory.path][0]["severity"],
                    "alerts": alerts[memory.path],
                    "files": [each.to_dict() for each in code],
                }
                for memory, code in self.stale
            ],
            "broken_rules": [each.to_dict() for each in self.broken_rules],
            "weakened_rules": [each.to_dict() for each in self.weakened_rules],
            "reversals": [each.to_dict() for each in self.reversals],
            "changes": [each.to_dict() for each in self.changes],
            "standing": [each.to_dict() for each in self.standing],
            "findings": [each.to_dict() for each in self.findings],
            "not_checked": list(self.not_checked),
            "warnings": list(self.warnings),
        }
