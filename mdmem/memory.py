"""What a memory is, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

TYPES = (
    "note",
    "decision",
    "bugfix",
    "feature",
    "refactor",
    "change",
    "discovery",
    "pattern",
    "anti_pattern",
    "context",
    "reasoning",
    "checkpoint",
    "task",
    "handoff",
    "diagram",
    "session",
)
TYPE_ALIASES = {"bug": "bugfix", "learning": "discovery", "antipattern": "anti_pattern"}
CONFIDENCES = ("unverified", "confirmed", "contradicted")
CITATION_PREFIX = "mdmem://"
MAX_MEMORY_BYTES = 1024 * 1024


def canonical_type(name: str) -> str:
    """The one spelling of a type: `Anti-Pattern` is `anti_pattern`, `bug` is `bugfix`."""
    spelling = "_".join(name.casefold().replace("-", " ").split())
    return TYPE_ALIASES.get(spelling, spelling)


def estimate_tokens(text: str) -> int:
    """Roughly what `text` costs a language model. Bytes, not characters, so that CJK text is not undercounted."""
    return -(-len(text.encode("utf-8", "replace")) // 4)


class Tie(NamedTuple):
    """An entry of `files`: where a memory applies and, for a symbol or a span, what the code said."""

    path: str
    symbol: str | None = None
    # A span is kept by its content: its first and last line, and how many non-blank lines it has.
    start: str | None = None
    end: str | None = None
    length: int | None = None
    hash: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}


class TieStatus(NamedTuple):
    """A tie, compared with the code as it is now."""

    tie: Tie
    state: Literal["unchanged", "changed", "moved", "missing"]
    moved_to: str | None = None

    def to_dict(self) -> dict[str, Any]:
        moved = {"moved_to": self.moved_to} if self.moved_to else {}
        return {**self.tie.to_dict(), "state": self.state, **moved}


@dataclass(frozen=True)
class Memory:
    """One markdown file, as read. `path` is relative to the repository, with forward slashes."""

    id: str
    path: str
    title: str
    created: datetime
    type: str = "note"
    description: str = ""
    tags: tuple[str, ...] = ()
    domain: str = ""
    project: str = ""
    source: str = ""
    session: str = ""
    confidence: str = "unverified"
    status: str = ""
    pinned: bool = False
    stale_after: date | None = None
    supersedes: tuple[str, ...] = ()
    files: tuple[Tie, ...] = ()
    body: str = ""
    body_line: int = 1
    private: bool = False
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The frontmatter keys that mdmem gives no meaning to, as strings, lists and dicts."""

    @property
    def uri(self) -> str:
        return CITATION_PREFIX + self.id

    @property
    def archived(self) -> bool:
        return self.status == "archived"

    def to_dict(self) -> dict[str, Any]:
        """Everything but the body and the extra keys."""
        return {
            "id": self.id,
            "path": self.path,
            "uri": self.uri,
            "title": self.title,
            "type": self.type,
            "created": self.created.isoformat(),
            "description": self.description,
            "tags": list(self.tags),
            "domain": self.domain,
            "project": self.project,
            "source": self.source,
            "session": self.session,
            "confidence": self.confidence,
            "status": self.status,
            "pinned": self.pinned,
            "private": self.private,
            "stale_after": self.stale_after.isoformat() if self.stale_after else None,
            "supersedes": list(self.supersedes),
            "files": [tie.to_dict() for tie in self.files],
        }


@dataclass(frozen=True)
class Draft:
    """A memory about to be written.

    A string in `files` is what a user types (`src/a.py#Symbol`) and is checked against the code; a `Tie` is stored
    as it is. `id` and `created` default to a random id and the present time.
    """

    title: str
    body: str = ""
    why: str = ""
    impact: str = ""
    type: str = "note"
    description: str = ""
    tags: Sequence[str] = ()
    domain: str = ""
    project: str = ""
    source: str = ""
    session: str = ""
    confidence: str = "unverified"
    status: str = ""
    pinned: bool = False
    stale_after: date | str | None = None
    supersedes: Sequence[str] = ()
    files: Sequence[str | Tie] = ()
    private: bool = False
    id: str = ""
    created: datetime | str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Changes:
    """An edit. None leaves a field alone, and an empty value removes it."""

    title: str | None = None
    body: str | None = None
    append: str | None = None
    why: str | None = None
    impact: str | None = None
    type: str | None = None
    description: str | None = None
    tags: Sequence[str] | None = None
    add_tags: Sequence[str] = ()
    remove_tags: Sequence[str] = ()
    domain: str | None = None
    project: str | None = None
    source: str | None = None
    session: str | None = None
    confidence: str | None = None
    status: str | None = None
    pinned: bool | None = None
    stale_after: date | str | None = None
    created: datetime | str | None = None
    supersedes: Sequence[str] | None = None
    files: Sequence[str | Tie] | None = None
    add_files: Sequence[str | Tie] = ()
    remove_files: Sequence[str] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)
