"""What `review` tells a reviewer."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.checks.findings import Finding
from mdmem.ties.diffs import CodeDiff


class Brief(NamedTuple):
    """Enough of a memory to judge it by. Secrets are redacted and long text is cut."""

    id: str
    path: str
    type: str
    title: str
    what: str
    why: str


class Outdated(NamedTuple):
    """A memory whose code the change alters or removes."""

    memory: Brief
    code: tuple[CodeDiff, ...]

    def to_dict(self) -> dict[str, Any]:
        return {**self.memory._asdict(), "files": [each.to_dict() for each in self.code]}


class Reversal(NamedTuple):
    old: Brief
    new: Brief

    def to_dict(self) -> dict[str, Any]:
        return {"old": self.old._asdict(), "new": self.new._asdict()}


class MemoryChange(NamedTuple):
    """`author` is None until the change is committed. `similar` are standing memories that a new one resembles."""

    memory: Brief
    action: str
    author: str | None
    similar: tuple[Brief, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        similar = [each._asdict() for each in self.similar]
        return {**self.memory._asdict(), "action": self.action, "author": self.author, "similar": similar}


class Relevant(NamedTuple):
    """A standing decision or pitfall, and the touched files that it covers."""

    memory: Brief
    touched: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {**self.memory._asdict(), "touched": list(self.touched)}


@dataclass(frozen=True)
class Review:
    """Five groups, the most urgent first."""

    base: str
    merge_base: str
    stale: tuple[Outdated, ...]
    reversals: tuple[Reversal, ...]
    changes: tuple[MemoryChange, ...]
    standing: tuple[Relevant, ...]
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "base": self.base,
            "merge_base": self.merge_base,
            "stale": [each.to_dict() for each in self.stale],
            "reversals": [each.to_dict() for each in self.reversals],
            "changes": [each.to_dict() for each in self.changes],
            "standing": [each.to_dict() for each in self.standing],
            "findings": [each.to_dict() for each in self.findings],
            "warnings": list(self.warnings),
        }
