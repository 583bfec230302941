"""A note that is to be checked, and what was found out about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mdmem.model.alerts import Alert, ClaimCounts
from mdmem.model.memory import Memory, TieStatus

Gap = Literal["shallow", "partial"]


class NoteFile(NamedTuple):
    """Any markdown, saved or not. `path` is relative to the repository."""

    path: str
    version: str
    """This differs whenever the text does."""
    read: Callable[[], str]
    """Returns the whole file, with line feeds. It is not called while the kept result holds."""
    memory: Memory | None = None
    ties: tuple[TieStatus, ...] = ()
    has_claims: bool = True
    """If this is false, only the ties are checked."""

    def __hash__(self) -> int:
        return hash(self.path)


@dataclass
class NoteResult:
    """A note's alerts, and what must stay as it is for them to hold."""

    ties: list[TieStatus]
    alerts: list[Alert] = field(default_factory=list)
    """A tie's alerts stand together, the most telling first."""
    files: set[str] = field(default_factory=set)
    """The files whose text the result rests on."""
    paths: set[str] = field(default_factory=set)
    """The files and folders that must only go on existing."""
    needs_history: bool = False
    needs_tree: bool = False
    """Whether a change to any file can end one of the alerts."""
    gaps: set[Gap] = field(default_factory=set)
    claims: ClaimCounts = ClaimCounts()  # noqa: RUF009
