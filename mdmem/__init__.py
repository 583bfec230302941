"""A team's memory, kept as markdown in its git repository. Start with `Store.open`."""

from mdmem.model.version import __version__

TYPE_CHECKING = False  # Importing `typing` would cost a hook a tenth of its time.
if TYPE_CHECKING:
    from mdmem.model.alerts import Alert
    from mdmem.model.drafts import Changes, Draft, Written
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
    from mdmem.store import Store
else:

    def __getattr__(name: str) -> object:
        """Each name is imported on first use, since a hook that a server answers needs none of them."""
        from importlib import import_module

        for module in _HOMES if name in __all__ else ():
            if name in (found := vars(import_module(f"mdmem.{module}"))):
                return found[name]
        raise AttributeError(f"module 'mdmem' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


_HOMES = ("model.errors", "model.memory", "model.query", "model.alerts", "model.results", "store", "model.drafts")

__all__ = [
    "Alert",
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
