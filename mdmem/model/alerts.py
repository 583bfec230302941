"""An alert: a reason to doubt a memory. One type serves hits, checks, reviews, triage and every front end."""

from typing import Any, Literal, NamedTuple

from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import TieStatus

AlertRule = Literal["dead-mention", "changed-value", "stale-tie", "expired", "possible-conflict"]
Severity = Literal["high", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "low")


class Alert(NamedTuple):
    """`line` and `column` are in the memory's file, count from 1, and point at what the alert doubts."""

    rule: AlertRule
    severity: Severity
    line: int
    column: int
    subject: str
    """The name, path, value or tie in question."""
    message: str
    """What happened. It names no command, since each front end offers its own remedy."""
    commit: str | None = None
    """The full id of the commit that caused it; None if that is unknown or not committed yet."""
    replacement: str = ""
    """What `subject` is now called, where git or a lookalike shows it."""
    path: str = ""
    """The file of code that the alert is about, if there is one."""
    certain: bool = False
    """Whether git saw `subject` become `replacement`. Otherwise that is a guess."""

    @property
    def makes_stale(self) -> bool:
        """A conflict does not say which of two memories is the wrong one."""
        return self.rule != "possible-conflict"

    def is_about(self, status: TieStatus) -> bool:
        """Whether what happened to this tie's code may have raised it."""
        if self.rule not in ("stale-tie", "changed-value") or status.state in ("unchanged", "not checked"):
            return False
        tie = status.tie
        # A doubted sentence has its own subject, and its message names the code.
        is_named = f"`{tie.symbol}`" in self.message if tie.symbol else tie.label in self.message
        return self.subject == tie.label or (is_named and self.path == (status.moved_to or tie.path))

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"replacement": self.replacement or None, "path": self.path or None}


def is_severe_enough(severity: Severity, least: Severity) -> bool:
    return severity == "high" or least == "low"


def checked_severity(given: str) -> Severity:
    for severity in SEVERITIES:
        if given == severity:
            return severity
    raise InvalidInputError(f"unknown severity {given!r}. Use one of: {', '.join(SEVERITIES)}.")
