"""What `check` reports."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Level = Literal["error", "warning"]


class Finding(NamedTuple):
    path: str
    line: int
    level: Level
    rule: str
    message: str

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Fix(NamedTuple):
    """A tie of the memory at `path` that now names the code's new place."""

    path: str
    old: str
    new: str


@dataclass(frozen=True)
class CheckReport:
    """`warnings` are about the run, such as an ignored setting. Those about memories are findings."""

    checked: int
    findings: tuple[Finding, ...]
    strict: bool = False
    fixed: tuple[Fix, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not any(self.strict or finding.level == "error" for finding in self.findings)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "checked": self.checked,
            "findings": [finding.to_dict() for finding in self.findings],
            "fixed": [fix._asdict() for fix in self.fixed],
            "warnings": list(self.warnings),
        }
