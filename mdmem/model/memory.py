"""What a memory is, as plain data."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from mdmem.model.forbidden import FORBID_KEY, Forbidden
from mdmem.model.sections import NoteSection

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
DISMISSED_KEY = "dismissed"
DOMAIN_PIN_KEY = "pinned_in_domain"
CITATION_PREFIX = "mdmem://"
MAX_MEMORY_BYTES = 1024 * 1024
_PUBLISHING_KEYS = ("publish", "published", "dg-publish", "share", "public")
_HIDING_KEYS = ("draft", "private")
_LOGSEQ_PRIVATE = "public:: false"

Part = tuple[str, int, int]
"""The name of a part of a body, such as `why`, and its start and end as offsets."""


def canonical_type(name: str) -> str:
    """The one spelling of a type: `Anti-Pattern` is `anti_pattern`, `bug` is `bugfix`."""
    spelling = "_".join(unicodedata.normalize("NFKC", name).casefold().rstrip(". ").replace("-", " ").split())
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

    @property
    def label(self) -> str:
        if self.symbol:
            return f"{self.path}#{self.symbol}"
        return f'{self.path} at "{self.start}"' if self.start else self.path

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}


class TieStatus(NamedTuple):
    """A tie, compared with the code as it is now."""

    tie: Tie
    state: Literal["unchanged", "changed", "moved", "missing", "not checked"]
    moved_to: str | None = None
    cosmetic: bool = False
    """Whether it is `changed` in a way that cannot alter what the code does."""

    @property
    def needs_judging(self) -> bool:
        """False where the state says it all: for a hash that matches, a glob, or code that was not checked."""
        tie = self.tie
        if self.state == "unchanged":
            return not tie.hash if tie.symbol or tie.start else "*" not in tie.path
        return self.state != "not checked"

    def to_dict(self) -> dict[str, Any]:
        moved = {"moved_to": self.moved_to} if self.moved_to else {}
        return {**self.tie.to_dict(), "state": self.state, **moved, **({"cosmetic": True} if self.cosmetic else {})}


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
    parts: tuple[Part, ...] = field(default=(), compare=False, repr=False)
    """Found when the file is read and kept in the index, like `opening_line`, so that a search parses no markdown."""
    opening_line: int | None = field(default=None, compare=False, repr=False)
    """The index of the first line of the body that is prose, and more than a record's date or status."""
    aliases: tuple[str, ...] = ()
    """Other names, which wiki links may use."""
    text_tags: tuple[str, ...] = field(default=(), repr=False)
    """Those of `tags` that stand in the body, and not under the key."""
    scope: tuple[str, ...] = field(default=(), repr=False)
    """The paths of those of `files` that say where an agent's rule applies. They need not match anything."""
    has_secrets: bool = False
    """Whether the file has secrets or private text, for which `[REDACTED]` stands here."""
    in_conflict: bool = False
    """Whether the file has a merge conflict."""
    imports: tuple[str, ...] = field(default=(), repr=False)
    """The paths of the notes that it pulls in with `@path`, as an agent's rule file does."""
    headings: tuple[NoteSection, ...] = field(default=(), compare=False, repr=False)
    """Each heading, with the lines of its text and of its subsections."""
    pieces: tuple[NoteSection, ...] = field(default=(), compare=False, repr=False)
    """What a long note is searched by: the text between its headings, cut at paragraphs where that is long."""
    store: str = ""
    """For a memory from outside the repository: `personal`, `pulls`, or the name of the link."""

    @property
    def sections(self) -> dict[str, str]:
        """`what`, which is the opening paragraph, and each of `why`, `impact`, `facts` and `details` that it has."""
        return {name: text for name, start, end in self.parts if (text := self.body[start:end].strip())}

    @property
    def listed_files(self) -> tuple[Tie, ...]:
        """The ties under the `files` key. Only these are checked and edited."""
        return self.files[: len(self.files) - len(self.scope)]

    @property
    def forbid(self) -> tuple[Forbidden, ...]:
        """The patterns that it forbids in its `files`. They are kept in `extra` as they are written."""
        value = next((value for key, value in self.extra.items() if key.casefold() == FORBID_KEY), None)
        return tuple(map(Forbidden.read, value if isinstance(value, list) else [value] if value else []))

    def text_of(self, first: int, last: int) -> str:
        """The body's text from one line of the file to another."""
        return "\n".join(self.body.split("\n")[max(first - self.body_line, 0) : last - self.body_line + 1])

    def section_named(self, anchor: str) -> NoteSection | None:
        """By its anchor in any case, or else by its title."""
        wanted = anchor.casefold()
        by_anchor = (each for each in self.headings if each.anchor.casefold() == wanted)
        by_title = (each for each in self.headings if each.title.casefold() == wanted)
        return (next(by_anchor, None) or next(by_title, None)) if wanted else None

    def piece_at(self, line: int) -> NoteSection | None:
        return next((piece for piece in self.pieces if piece.holds(line)), None)

    @property
    def uri(self) -> str:
        return CITATION_PREFIX + self.id

    @property
    def archived(self) -> bool:
        return self.status == "archived"

    @property
    def is_publishable(self) -> bool:
        """False for a session, and for a note that has a key by which site generators and vaults leave it out."""
        keys = {key.casefold().replace("_", "-"): str(value).casefold() for key, value in self.extra.items()}
        is_withheld = any(keys.get(key) in ("false", "no", "off", "0") for key in _PUBLISHING_KEYS)
        is_hidden = any(keys.get(key) in ("true", "yes", "on", "1") for key in _HIDING_KEYS)
        return not (self.type == "session" or is_withheld or is_hidden or _LOGSEQ_PRIVATE in self.body[:2000])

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
            **({"store": self.store} if self.store else {}),
            "stale_after": self.stale_after.isoformat() if self.stale_after else None,
            "supersedes": list(self.supersedes),
            "files": [tie.to_dict() for tie in self.files],
            **({FORBID_KEY: [entry.to_dict() for entry in entries]} if (entries := self.forbid) else {}),
        }
