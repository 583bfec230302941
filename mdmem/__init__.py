"""A team's memory, kept as markdown in its git repository. Start with `Store.open`."""

from typing import TYPE_CHECKING

from mdmem.errors import (
    BusyError,
    ConfigError,
    GitError,
    InvalidInputError,
    MdmemError,
    NotFoundError,
    StorageError,
)
from mdmem.memory import Memory, Tie, TieStatus
from mdmem.query import Query
from mdmem.results import Hit, IndexReport, Passage, Results
from mdmem.store import Store
from mdmem.version import __version__

if TYPE_CHECKING:
    from mdmem.drafts import Changes, Draft, Written
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'mdmem' has no attribute {name!r}")
        from mdmem import drafts

        return getattr(drafts, name)


__all__ = [
    "BusyError",
    "Changes",
    "ConfigError",
    "Draft",
    "GitError",
    "Hit",
    "IndexReport",
    "InvalidInputError",
    "MdmemError",
    "Memory",
    "NotFoundError",
    "Passage",
    "Query",
    "Results",
    "StorageError",
    "Store",
    "Tie",
    "TieStatus",
    "Written",
    "__version__",
]
