"""A team's memory, kept as markdown in its git repository. Start with `Store.open`."""

from mdmem.version import __version__  # isort: skip
from mdmem.errors import (
    BusyError,
    ConfigError,
    GitError,
    InvalidInputError,
    MdmemError,
    NotFoundError,
    StorageError,
)
from mdmem.memory import Changes, Draft, Memory, Tie, TieStatus
from mdmem.query import Query
from mdmem.results import Hit, IndexReport, Passage, Results, Written
from mdmem.store import Store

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
