"""What is reported of rules: their matches, and the files that could not be checked."""

from typing import Any, NamedTuple

from mdmem.model.alerts import Alert
from mdmem.model.forbidden import Extent, Forbidden
from mdmem.model.memory import Memory

_LONGEST_REASON = 400


class RuleMatch(NamedTuple):
    """A place in the code that has what a memory forbids."""

    memory: Memory
    entry: Forbidden
    path: str
    place: Extent
    text: str = ""
    """Its first line, as it may be shown. Only reports have it."""

    @property
    def line(self) -> int:
        """Counted from 1."""
        return self.place.line + 1

    @property
    def alert(self) -> Alert:
        """Unlike other alerts, this one has its line and column in the code."""
        memory, sections = self.memory, self.memory.sections
        reason = " ".join((sections.get("why") or sections.get("what") or memory.description).split())
        reason = reason if len(reason) <= _LONGEST_REASON else f"{reason[:_LONGEST_REASON].rstrip()}…"
        alert = Alert("broken-rule", "high", self.line, self.place.column + 1, self.entry.pattern, "forbidden")
        return alert._replace(path=self.path, label=memory.title, old=reason, new=self.text)

    def to_dict(self) -> dict[str, Any]:
        alert, memory = self.alert, self.memory
        return {
            **{key: getattr(alert, key) for key in ("rule", "severity", "path", "line", "column", "message")},
            "pattern": self.entry.pattern,
            "text": self.text,
            "memory": {"id": memory.id, "path": memory.path, "title": memory.title, "why": alert.old},
            "private": memory.private,
        }


class Unchecked(NamedTuple):
    """A file that a rule covers, and that its pattern could not be tried on."""

    path: str
    reason: str
    may_match: bool = True
    """False if the file lacks the words of the pattern."""

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class RuleMatches(NamedTuple):
    """Where the code has what one memory forbids, today."""

    memory: Memory
    total: int
    matches: tuple[RuleMatch, ...]
    """The first of them, in the order of the files."""
    files: int
    """How many files the rule covers."""
    not_checked: tuple[Unchecked, ...] = ()
    state: str = "current"
    """Anything else, such as `proposed`, means that the rule is not enforced."""

    def to_dict(self) -> dict[str, Any]:
        return {
            **{key: getattr(self.memory, key) for key in ("id", "path", "title")},
            "enforced": self.state == "current",
            "total": self.total,
            "matches": [each.to_dict() for each in self.matches],
            "files": self.files,
            "not_checked": list(map(str, self.not_checked)),
        }
