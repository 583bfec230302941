"""What a session has been told already."""

import contextlib
import hashlib
import os
import time
from pathlib import Path

KEEP_SECONDS = 7 * 24 * 3600


class Seen:
    """One empty file for each thing told. Creating one is atomic, so of parallel hooks exactly one tells it."""

    def __init__(self, folder: Path, session: str, subagent: str = "") -> None:
        self._folder = session_folder(folder, session) if session else None
        self._subagent = subagent

    def claim(self, thing: str) -> bool:
        """Whether the caller is the first to tell this session about `thing`."""
        if self._folder is None:
            return True
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            return True
        try:
            (self._folder / self._name(thing)).touch(exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def has(self, thing: str) -> bool:
        """Whether a claim was recorded, which it cannot be on a full disk."""
        return self._folder is not None and os.path.exists(self._folder / self._name(thing))

    def forget(self) -> None:
        if self._folder is not None:
            _delete(self._folder)

    def _name(self, thing: str) -> str:
        """Return the marker's file name. It includes the subagent, which has a context of its own."""
        return _digest(f"{self._subagent}\n{thing}")


def session_folder(folder: Path, session: str) -> Path:
    """Ids come from outside, so they are hashed before they name a file."""
    return folder / _digest(session)


def forget_old_sessions(folder: Path) -> None:
    with contextlib.suppress(OSError):
        for session in folder.iterdir():
            if session.stat().st_mtime < time.time() - KEEP_SECONDS:
                _delete(session)


def _delete(session: Path) -> None:
    with contextlib.suppress(OSError):
        for mark in session.iterdir():
            mark.unlink(missing_ok=True)
        session.rmdir()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]
