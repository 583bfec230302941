"""What the store answers with. `to_dict` gives the object that `--json` prints."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mdmem.model.alerts import Alert
from mdmem.model.memory import Memory, TieStatus, estimate_tokens
from mdmem.model.sections import NoteSection
from mdmem.model.validity import Replacement, state_of

ProblemKind = Literal["unreadable", "folder", "frontmatter", "conflict", "date", "reference", "unseen"]


class Passage(NamedTuple):
    """A piece of a memory, its line in the file, and where in `text` the query's words are."""

    text: str
    line: int
    highlights: tuple[tuple[int, int], ...] = ()


class Problem(NamedTuple):
    """Something wrong with a file that mdmem read or had to skip."""

    path: str
    line: int
    message: str
    kind: ProblemKind = "unreadable"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"

    def to_dict(self) -> dict[str, Any]:
        return {"path": self.path, "line": self.line, "message": self.message}


@dataclass(frozen=True)
class Hit:
    """A memory with all that a reader should know before trusting it."""

    memory: Memory
    passages: tuple[Passage, ...]
    review: str
    ties: tuple[TieStatus, ...] = ()
    expired: bool = False
    superseded: bool = False
    succeeded_by: tuple[str, ...] = ()
    collapsed: tuple[str, ...] = ()
    score: float | None = None
    match_source: str | None = None
    breakdown: Mapping[str, float] | None = None
    explanation: Mapping[str, Any] | None = None
    project: str = ""
    repo: str = ""
    commit: str = ""
    origin: str = ""
    """For a hit from `commit`: `deleted`, `earlier wording` or the branch that holds it."""
    alerts: tuple[Alert, ...] = ()
    replaces: tuple[str, ...] = ()
    """The paths of the memories that this one supersedes directly."""
    included: bool = False
    """Whether its file is one that mdmem reads and never writes."""
    replacements: tuple[Replacement, ...] = ()
    """Those that would replace it and do not hold in its place. `succeeded_by` has those that do."""
    not_pushed: bool = False
    """Whether its `review` is `branch` only because the local default branch is ahead of the remote's."""
    section: NoteSection | None = None
    """The part of a long note that was found or asked for. The passages and the alerts are that part's."""
    superseded_sections: tuple[tuple[NoteSection, tuple[str, ...]], ...] = ()
    """The sections within what is shown that are superseded, each with the ids of what holds in its place."""
    record: bool = False
    """Whether the note tells of a moment, as a plan or a changelog does, and gives no guidance."""

    @property
    def state(self) -> str:
        """`current`, `superseded`, `in conflict`, `contradicted`, or a status such as `proposed` or `deprecated`."""
        return state_of(self.memory, superseded=self.superseded)

    @property
    def store(self) -> str:
        """For a hit from outside the repository: `personal`, `pulls`, or the name of the link."""
        return self.memory.store

    @property
    def stale(self) -> bool:
        """Whether there is a reason to think that the memory has become wrong."""
        return any(alert.makes_stale for alert in self.alerts)

    @property
    def is_commit(self) -> bool:
        """Whether this is a commit itself, and not a memory. If it is `superseded`, `succeeded_by` has its revert."""
        return self.commit == self.memory.path

    @property
    def points(self) -> float | None:
        return None if self.breakdown is None else round(sum(self.breakdown.values()), 2)

    @property
    def title(self) -> str:
        """The note's, followed by those of the headings that lead to the section."""
        return " > ".join(self.section.titles(self.memory.title)) if self.section else self.memory.title

    @property
    def fragment(self) -> str:
        """What follows the note's id or path to name the section: `#` and its anchor. Empty for a whole note."""
        return f"#{self.section.anchor}" if self.section else ""

    @property
    def text(self) -> str:
        """The section with its heading, or else the body."""
        return self.memory.text_of(self.section.line, self.section.end) if self.section else self.memory.body

    @property
    def est_tokens(self) -> int:
        """What reading the section, or else the whole memory, would cost."""
        if self.section:
            return estimate_tokens(self.text)
        return estimate_tokens(f"{self.memory.title}\n{self.memory.description}\n{self.memory.body}")

    def to_dict(self, *, full: bool = False) -> dict[str, Any]:
        memory, best = self.memory, self.passages[0]
        always = {
            **memory.to_dict(),
            "project": self.project,
            "score": self.score,
            "match_source": self.match_source,
            "snippet": best.text,
            "line": best.line,
            "est_tokens": self.est_tokens,
            "superseded": self.superseded,
            "succeeded_by": list(self.succeeded_by),
            "state": self.state,
            "replacements": [each._asdict() for each in self.replacements],
            "collapsed": list(self.collapsed),
            "review": self.review,
            "files": [tie.to_dict() for tie in self.ties],
            "stale": self.stale,
            "expired": self.expired,
            "alerts": [alert.to_dict() for alert in self.alerts],
        }
        where_set: dict[str, Any] = {
            "points": self.points,
            "breakdown": self.breakdown and dict(self.breakdown),
            "explain": self.explanation and dict(self.explanation),
            "not_pushed": self.not_pushed or None,
            "repo": self.repo or None,
            "commit": self.commit or None,
            "origin": self.origin or None,
            "section": self.section and self.section.to_dict(),
            "record": self.record or None,
            "superseded_sections": [
                section.to_dict() | {"succeeded_by": list(ids)} for section, ids in self.superseded_sections
            ]
            or None,
        }
        if memory.type == "session":
            where_set["branch"] = memory.extra.get("branch")
            where_set["passages"] = [{"snippet": each.text, "line": each.line} for each in self.passages]
        if self.is_commit:
            always |= {"author": memory.extra["author"], "reverted_by": next(iter(self.succeeded_by), None)}
        whole = (
            {**({} if self.section else memory.sections), "body": self.text, "extra": dict(memory.extra)}
            if full
            else {}
        )
        return always | {key: value for key, value in where_set.items() if value is not None} | whole


@dataclass(frozen=True)
class Results:
    """One page of hits. `hints` say what to try when there are none."""

    hits: tuple[Hit, ...]
    total: int
    offset: int = 0
    searched: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    weak: bool = False
    """Whether there are hits, and even the best of them, on any page, is a weak match."""

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)

    @property
    def next_offset(self) -> int | None:
        end = self.offset + len(self.hits)
        return end if end < self.total else None

    def to_dict(self, *, full: bool = False) -> dict[str, Any]:
        return {
            "results": [hit.to_dict(full=full) for hit in self.hits],
            "total": self.total,
            "next_offset": self.next_offset,
            "est_tokens": sum(hit.est_tokens for hit in self.hits),
            "searched": list(self.searched),
            "warnings": list(self.warnings),
            "hints": list(self.hints),
            "weak": self.weak,
        }


class PullsReport(NamedTuple):
    """What one reading of pull requests did. `error` says why it stopped before the end."""

    repository: str
    read: int
    """How many were new or had changed."""
    total: int
    by_bots: int
    """How many were left out this time."""
    error: str | None = None


@dataclass
class IndexReport:
    """What one update of the index did, in files."""

    added: int = 0
    modified: int = 0
    deleted: int = 0
    renamed: int = 0
    unchanged: int = 0
    from_commit: str | None = None
    to_commit: str | None = None
    rebuilt: bool = False
    warnings: list[str] = field(default_factory=list)
    embedded: int | None = None
    """How many memories were added to the semantic index, if that was asked for."""
    pulls: PullsReport | None = None

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"pulls": self.pulls and self.pulls._asdict()}
