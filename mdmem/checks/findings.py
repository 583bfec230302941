"""What `check` reports."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from mdmem.model.alerts import Alert, ClaimCounts, Severity
from mdmem.model.remedies import Message
from mdmem.model.rule_matches import RuleMatches
from mdmem.writing.fixing import Fix

Level = Literal["error", "warning"]


class Finding(NamedTuple):
    """An error fails a check, and a warning only a strict one. `rule` is filled in from the table of rules."""

    path: str
    line: int
    level: Level
    message: str
    subject: str = ""
    """What the finding is about. A dismissal can name it."""
    column: int = 1
    alert: Alert | None = None
    rule: str = ""

    @classmethod
    def of_alert(cls, path: str, alert: Alert, remedy: str, *, label: str = "") -> Self:
        message = Message(f"{label}{alert.message}. ", remedy)
        return cls(path, alert.line, "warning", message, alert.subject, alert.column, alert)

    @property
    def severity(self) -> Severity:
        if self.alert:
            return self.alert.severity
        return "high" if self.level == "error" else "low"

    @property
    def identity(self) -> tuple[str, ...]:
        """What tells this finding from the others of its file, wherever in the file it stands."""
        return self.rule, self.subject, self.level, self.alert.event if self.alert else ""

    def to_dict(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "line": self.line,
            "column": self.column,
            "level": self.level,
            "severity": self.severity,
            "rule": self.rule,
            "subject": self.subject or None,
            "commit": self.alert.commit if self.alert else None,
            "message": self.message,
        }


@dataclass(frozen=True)
class CheckReport:
    """`warnings` are about the run, such as an ignored setting. Those about memories are findings."""

    checked: int
    findings: tuple[Finding, ...]
    strict: bool = False
    fixed: tuple[Fix, ...] = ()
    warnings: tuple[str, ...] = ()
    of_files: bool = False
    """Whether `checked` counts files that were named, and not the store's memories."""
    records: int = 0
    """How many of them are records, such as plans and changelogs, whose claims were passed over."""
    rules: tuple[RuleMatches, ...] = ()
    """What each rule matches in the code as it is. That never fails a check."""
    claims: ClaimCounts = ClaimCounts()  # noqa: RUF009

    @property
    def ok(self) -> bool:
        failing = (each for each in self.findings if not each.alert or each.alert.makes_stale)
        return not any(self.strict or each.level == "error" for each in failing)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "checked": self.checked,
            "records": self.records,
            "claims": self.claims._asdict(),
            "findings": [finding.to_dict() for finding in self.findings],
            "rules": [rule.to_dict() for rule in self.rules],
            "fixed": [fix._asdict() for fix in self.fixed],
            "warnings": list(self.warnings),
        }
