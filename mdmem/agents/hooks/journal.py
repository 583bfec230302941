"""What a session has done, as its hooks saw it. Parallel hooks each append a line, so none needs a lock."""

import contextlib
import json
from pathlib import Path
from typing import Literal, NamedTuple

from mdmem.agents.hooks.seen import Seen, session_folder

Kind = Literal["commit", "headless", "edited", "failed", "passed", "saved"]


class Work(NamedTuple):
    commit: str
    """What was checked out as the session began."""
    is_headless: bool
    edits: list[str]
    """A path for each edit."""
    mended_a_command: bool
    has_saved: bool


class Journal:
    def __init__(self, folder: Path, session: str) -> None:
        self._file = session_folder(folder, session) / "journal"
        self.marks = Seen(folder, session)
        """Unlike what a session was told, these outlast a compaction."""

    def add(self, kind: Kind, *values: str) -> None:
        lines = "".join(json.dumps([kind, value]) + "\n" for value in values or [""])
        with contextlib.suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("ab", buffering=0) as file:
                file.write(lines.encode())

    def read(self) -> Work:
        values: dict[str, list[str]] = {}
        failed, mended = set[str](), False
        with contextlib.suppress(OSError, ValueError), self._file.open("rb") as file:
            for kind, value in map(json.loads, file):
                values.setdefault(kind, []).append(value)
                if kind == "failed":
                    failed.add(value)
                mended = mended or (kind == "passed" and value in failed)
        commit = values.get("commit", [""])[0]
        return Work(commit, "headless" in values, values.get("edited", []), mended, "saved" in values)
