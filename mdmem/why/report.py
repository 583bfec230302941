"""What `why` answers with."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from mdmem.model.pulls import PullRequest
from mdmem.model.results import Hit


class ShapingCommit(NamedTuple):
    """A commit that `added` or `changed` the code. Its message has no secrets, and no sign-offs."""

    commit: str
    date: datetime
    author: str
    title: str
    body: str
    effect: str
    moved_from: str
    """The file that had the code before, if it was another."""
    reverted_by: str
    pull_request: PullRequest | None = None
    """The one that brought it in, if that has been read, with only those comments that concern the code."""

    @property
    def reason(self) -> str:
        """The body, but for a squash's bullets that repeat the title or each other."""
        lines = (line.strip().removeprefix("* ") for line in self.body.split("\n"))
        title = re.sub(r" \([#!]\d+\)$", "", self.title)
        return "\n".join(dict.fromkeys(line for line in lines if line and line != title))

    def to_dict(self) -> dict[str, Any]:
        optional = {"moved_from": self.moved_from or None, "reverted_by": self.reverted_by or None}
        pull = self.pull_request and self.pull_request.to_dict()
        return self._asdict() | {"date": self.date.isoformat(), "pull_request": pull} | optional


@dataclass(frozen=True)
class Why:
    """What is known of one piece of code."""

    target: str
    path: str
    lines: tuple[int, int] | None
    """The first and the last, from 1. None for a whole file or a folder."""
    symbol: str
    """The symbol that was asked about, or the innermost that holds the lines."""
    code: str
    """The first of the lines."""
    memories: tuple[Hit, ...]
    commits: tuple[ShapingCommit, ...]
    sessions: tuple[Hit, ...]
    uncommitted: str
    """`added`, `changed` or `moved`, if the work tree has done that to the code."""
    looked_past: int
    """How many commits only reformatted or moved the code."""
    cut: tuple[str, ...]
    """Those of `memories`, `commits` and `sessions` that have more than the limit."""
    warnings: tuple[str, ...]
    hints: tuple[str, ...] = ()
    """Where else the reason may be."""

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "lines": self.lines and list(self.lines),
            "memories": [hit.to_dict() for hit in self.memories],
            "commits": [commit.to_dict() for commit in self.commits],
            "sessions": [hit.to_dict() for hit in self.sessions],
            "cut": list(self.cut),
            "hints": list(self.hints),
            "warnings": list(self.warnings),
        }
