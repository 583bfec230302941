"""An alert: a reason to doubt a memory. One type serves hits, checks, reviews, triage and every front end."""

from typing import Any, Literal, NamedTuple

from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import TieStatus

AlertRule = Literal[
    "dead-mention",
    "changed-value",
    "changed-list",
    "broken-link",
    "unknown-mention",
    "stale-tie",
    "expired",
    "possible-conflict",
    "broken-rule",
]
Severity = Literal["high", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "low")
Event = Literal[
    "gone",
    "gone uncommitted",
    "value changed",
    "value lost",
    "name lost",
    "word lost",
    "missing",
    "moved",
    "changed",
    "rewritten",
    "not compared",
    "expired",
    "conflict",
    "forbidden",
    "no target",
    "no anchor",
    "no line",
    "not in folder",
    "left folder",
    "left collection",
    "members lacking",
    "source differs",
    "count differs",
    "dependency gone",
    "heading gone",
    "nowhere",
    "not a member",
    "not a parameter",
    "unlike its siblings",
]

_JSON_KEYS = ("rule", "severity", "line", "column", "subject", "message", "commit", "certain", "event")
_OPTIONAL_JSON_KEYS = ("replacement", "path", "old", "new")


class Alert(NamedTuple):
    """`line` and `column` are in the memory's file, count from 1, and point at the claim."""

    rule: AlertRule
    severity: Severity
    line: int
    column: int
    subject: str
    """The name, path, value or tie in question."""
    event: Event
    """What happened to it."""
    commit: str | None = None
    """The full id of the commit that caused it. It is None if that is unknown or not committed yet."""
    replacement: str = ""
    """What `subject` is now called, where git or a lookalike shows it."""
    path: str = ""
    """The file of code that the alert is about, if there is one."""
    certain: bool = False
    """Whether git saw `subject` become `replacement`. Otherwise that is a guess."""
    old: str = ""
    """What the note says, as it may be shown."""
    new: str = ""
    """What the code has now, as it may be shown."""
    label: str = ""
    """The code's own name for the value or the word, such as the parameter that holds it."""
    symbol: str = ""
    """The definition that was compared."""
    tie: str = ""
    """The label of the tie whose code raised the alert."""
    commit_title: str = ""
    commit_day: str = ""
    path_line: int = 0
    """The line of `path` that shows the evidence, counted from 1. It is 0 if no line does."""

    @property
    def message(self) -> str:
        """What happened, in words for people. It names no command, since each front end offers its own remedy."""
        from mdmem.render.alert_messages import alert_message

        return alert_message(self)

    @property
    def makes_stale(self) -> bool:
        """False for a conflict, which does not say which of two memories is the wrong one."""
        return self.rule != "possible-conflict"

    def is_about(self, status: TieStatus) -> bool:
        """Tell whether what happened to this tie's code raised the alert."""
        return self.tie == status.tie.label

    def to_dict(self) -> dict[str, Any]:
        optional = {key: getattr(self, key) or None for key in _OPTIONAL_JSON_KEYS}
        return {key: getattr(self, key) for key in _JSON_KEYS} | optional


class ClaimCounts(NamedTuple):
    checked: int = 0
    """The names, paths and other claims that a rule settled, as right or as wrong."""
    unchecked: int = 0
    """The lines that say more than a rule can settle."""


def is_severe_enough(severity: Severity, least: Severity) -> bool:
    return severity == "high" or least == "low"


def checked_severity(given: str) -> Severity:
    for severity in SEVERITIES:
        if given == severity:
            return severity
    raise InvalidInputError(f"unknown severity {given!r}. Use one of: {', '.join(SEVERITIES)}.")
