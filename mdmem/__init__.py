"""A team's memory, kept as markdown in its git repository. Start with `Store.open`."""

from typing import TYPE_CHECKING

from mdmem.model.errors import (
    BusyError,
    ConfigError,
    GitError,
    InvalidInputError,
    MdmemError,
    NotFoundError,
    StorageError,
)
from mdmem.model.memory import Memory, Tie, TieStatus
from mdmem.model.query import Query
from mdmem.model.results import Hit, IndexReport, Passage, Results
from mdmem.model.version import __version__
from mdmem.store import Store

if TYPE_CHECKING:
    from mdmem.model.drafts import Changes, Draft, Written
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'mdmem' has no attribute {name!r}")
        from mdmem.model import drafts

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
