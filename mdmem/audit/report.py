"""What `audit` reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.cache import digest


class Evidence(NamedTuple):
    """A line of code that bears on a claim. `line` counts from 1, and `text` has no secrets."""

    path: str
    line: int
    text: str


def evidence_version(evidence: Iterable[Evidence]) -> str:
    return digest(sorted((each.path, each.text) for each in evidence))


class AuditedClaim(NamedTuple):
    """One line of a note. `id` names it for confirming, and stays the same while its words do."""

    id: str
    path: str
    line: int
    text: str
    reasons: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    has_alert: bool = False
    """Whether `check` flags the line. Then only a correction or a dismissal takes it out of the queue."""

    @property
    def seen(self) -> str:
        """Names the evidence that is shown. `confirm_claims` refuses it once that has changed."""
        return evidence_version(self.evidence)

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"reasons": list(self.reasons), "evidence": [each._asdict() for each in self.evidence]}


@dataclass(frozen=True)
class Audit:
    claims: tuple[AuditedClaim, ...]
    """The likeliest to be wrong comes first."""
    total: int
    """How many there are, whatever the limit."""
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "claims": [each.to_dict() for each in self.claims],
            "total": self.total,
            "warnings": list(self.warnings),
        }
