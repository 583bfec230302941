"""Answers kept between runs. Each is filed with a signature of what it was worked out from."""

import contextlib
import hashlib
from pathlib import Path
from typing import Any

from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.model.version import __version__

_FOLDER = "ties"


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


class Cache:
    """One small file for each subject, so that the cache grows with the ties and not with the edits."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder / _FOLDER if folder else None

    def get(self, subject: str, signature: str) -> dict[str, Any]:
        """What was put under this signature; empty if it is absent, out of date or damaged."""
        kept = read_sealed(self._folder / digest(subject)) if self._folder else None
        return dict(kept[1]) if kept and kept[0] == (__version__, signature) else {}

    def put(self, subject: str, signature: str, answers: dict[str, Any]) -> None:
        if self._folder:
            with contextlib.suppress(OSError):
                write_sealed(self._folder / digest(subject), ((__version__, signature), answers))
