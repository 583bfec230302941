"""Answers that are kept between runs. Any of them may be deleted, and is then worked out again."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.model.version import __version__

_FOLDER = "answers"
_RULES = 24
"""Raise this with any change to how a kept answer is worked out."""
_LARGEST_TABLE = 300_000

_T = TypeVar("_T")


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


class Table(dict[Any, Any]):
    """Many small answers in one file. Each key names all that its answer depends on, such as a blob id."""

    is_changed = False

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key, value)
        self.is_changed = True

    def remember(self, key: Any, work_out: Callable[[], _T]) -> _T:
        """Return the kept answer, or work it out and keep it. It must be made of built-in types."""
        if key not in self:
            self[key] = work_out()
        answer: _T = self[key]
        return answer


class Cache:
    """One file for each subject. Its answer is filed with a signature of what it was worked out from."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder / _FOLDER if folder else None
        self._tables: dict[tuple[str, str], Table] = {}
        self._views: dict[object, Any] = {}

    def get(self, subject: str, signature: str) -> dict[Any, Any]:
        """Return what was put under this signature. The result is empty if that is absent, out of date or damaged."""
        kept = read_sealed(self._folder / digest(subject)) if self._folder else None
        return dict(kept[1]) if kept and kept[0] == (__version__, _RULES, signature) else {}

    def put(self, subject: str, signature: str, answers: dict[Any, Any]) -> None:
        if self._folder:
            with contextlib.suppress(OSError):
                write_sealed(self._folder / digest(subject), ((__version__, _RULES, signature), answers))

    def table(self, subject: str, signature: str = "") -> Table:
        """Return a table that `save` writes back. One that has grown too large starts again empty."""
        if (subject, signature) not in self._tables:
            kept = self.get(subject, signature)
            self._tables[subject, signature] = Table(kept if len(kept) <= _LARGEST_TABLE else {})
        return self._tables[subject, signature]

    def view(self, make: Callable[["Cache"], _T]) -> _T:
        """Return the one object that `make` builds over this cache's tables."""
        if make not in self._views:
            self._views[make] = make(self)
        view: _T = self._views[make]
        return view

    def save(self) -> None:
        for (subject, signature), table in self._tables.items():
            if table.is_changed:
                self.put(subject, signature, dict(table))
                table.is_changed = False
