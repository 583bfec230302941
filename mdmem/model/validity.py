"""The only definitions of when a memory holds, when it replaces another, and when it has expired."""

from datetime import date
from typing import Literal, NamedTuple, Protocol

from mdmem.model.query import SESSION_TYPES

WITHDRAWN_STATUSES = ("archived", "rejected", "deprecated")
FINISHED_STATUSES = (
    *("done", "closed", "complete", "completed", "cancelled", "canceled", "resolved"),
    *("finished", "implemented", "shipped", "merged"),
)
UNDECIDED_STATUSES = ("proposed", "draft", "pending", "on hold")
IN_CONFLICT, IN_FORCE = "in conflict", "in force"

Effect = Literal["replaces", "proposes", "private"]


class Labelled(Protocol):
    """A memory, or its row in the index."""

    @property
    def type(self) -> str: ...

    @property
    def status(self) -> str: ...

    @property
    def confidence(self) -> str: ...

    @property
    def private(self) -> bool: ...

    @property
    def in_conflict(self) -> bool: ...


class Replacement(NamedTuple):
    """A memory that would replace another, but is not what holds in its place."""

    id: str
    path: str
    state: str
    """`proposed` or `private`, and the other still holds. Or why it no longer holds itself, such as `deprecated`."""

    def remark(self, name: str) -> str:
        """What to say beside the other memory. `name` is how the front end names this one."""
        if self.state == "private":
            return f"you replaced this privately: {name}"
        if self.state == "proposed":
            return f"a replacement is proposed: {name}"
        return f"its successor {name} is {self.state}"


def effect_of(new: Labelled, old: Labelled) -> Effect:
    """What it means that `new` says that it supersedes `old`."""
    if new.private and not old.private and new.type not in SESSION_TYPES:
        return "private"
    is_proposal = new.status in UNDECIDED_STATUSES and old.status not in UNDECIDED_STATUSES
    return "proposes" if is_proposal else "replaces"


def lapse_of(memory: Labelled) -> str:
    """Return why the memory's own file says that it does not hold, or "" if it does not say so."""
    if memory.in_conflict:
        return IN_CONFLICT
    if memory.status in (*WITHDRAWN_STATUSES, "superseded"):
        return memory.status
    return "contradicted" if memory.confidence == "contradicted" else ""


def is_current(memory: Labelled, *, superseded: bool) -> bool:
    """Whether the memory still claims to be true. The others are a record of the past, and are not checked."""
    return not (superseded or memory.type in SESSION_TYPES or lapse_of(memory))


def state_of(memory: Labelled, *, superseded: bool) -> str:
    """In a word or two: `current`, `superseded`, `in conflict`, `contradicted`, or a status such as `proposed`."""
    if superseded and not memory.in_conflict:
        return "superseded"
    return lapse_of(memory) or (memory.status if memory.status in UNDECIDED_STATUSES else "current")


def statuses_of(memory: Labelled, *, superseded: bool) -> tuple[str, ...]:
    """The values of the status filter that find it. A proposal is `current`, but is not `in force`."""
    if superseded:
        return ("superseded", "archived") if memory.status == "archived" else ("superseded",)
    holding = ("current",) if memory.status in UNDECIDED_STATUSES else ("current", IN_FORCE)
    derived = holding if is_current(memory, superseded=False) else ()
    return tuple(dict.fromkeys((memory.status, *derived)))


def is_expired(stale_after: date | str | None) -> bool:
    """`stale_after` is a day, or its ISO form."""
    return bool(stale_after) and str(stale_after) <= date.today().isoformat()
