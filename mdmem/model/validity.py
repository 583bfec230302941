"""When a memory is current, and when it has expired. Everything that asks either question asks here."""

from datetime import date
from typing import Protocol

from mdmem.model.query import SESSION_TYPES

WITHDRAWN_STATUSES = ("archived", "rejected", "deprecated")
UNDECIDED_STATUSES = ("proposed", "draft", "pending", "on hold")


class Labelled(Protocol):
    """A memory, or its row in the index."""

    @property
    def type(self) -> str: ...

    @property
    def status(self) -> str: ...

    @property
    def confidence(self) -> str: ...


def is_current(memory: Labelled, *, superseded: bool) -> bool:
    """Whether the memory still claims to be true. The others are a record of the past, and are not checked."""
    return not (
        superseded
        or memory.type in SESSION_TYPES
        or memory.status in WITHDRAWN_STATUSES
        or memory.confidence == "contradicted"
    )


def is_expired(stale_after: date | str | None) -> bool:
    """`stale_after` is a day, or its ISO form."""
    return bool(stale_after) and str(stale_after) <= date.today().isoformat()
