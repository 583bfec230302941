"""Answers kept between runs. Each is filed with a stamp of what it was worked out from."""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import Any

from mdmem import __version__

_FOLDER = "ties"


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


class Cache:
    """One small file for each subject, so that the cache grows with the ties and not with the edits."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder / _FOLDER if folder else None

    def get(self, subject: str, stamp: str) -> dict[str, Any]:
        """What was put under this stamp; empty if it is absent, out of date or damaged."""
        if self._folder is None:
            return {}
        try:
            seal, _, content = (self._folder / digest(subject)).read_bytes().partition(b"\n")
        except OSError:
            return {}
        return dict(json.loads(content)) if seal == _seal(stamp, content) else {}

    def put(self, subject: str, stamp: str, answers: dict[str, Any]) -> None:
        if self._folder is None:
            return
        content = json.dumps(answers).encode()
        # The seal exposes a torn or interleaved write, so no lock and no rename is needed.
        with contextlib.suppress(OSError):
            os.makedirs(self._folder, exist_ok=True)
            (self._folder / digest(subject)).write_bytes(_seal(stamp, content) + b"\n" + content)


def _seal(stamp: str, content: bytes) -> bytes:
    return hashlib.sha256(ascii((__version__, stamp)).encode() + content).hexdigest().encode()
