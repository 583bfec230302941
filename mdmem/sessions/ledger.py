"""What earlier syncs read and wrote. It lies beside the extracts, and losing it only costs a second reading."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mdmem.files.atomic import locked, write_atomically
from mdmem.workspace import Workspace

SUBFOLDER = "sessions"


class LastRead(NamedTuple):
    """A transcript as it was when it was read, and the extracts that it gave."""

    signature: str
    extracts: list[str]


class LastWritten(NamedTuple):
    """An extract as it was generated. The digests tell a person's edits from what may be replaced."""

    id: str
    title: str
    body: str
    begun: Sequence[str] = ()
    """The digests of a later title and body, noted before they are written: a kill may come before the next save."""

    def is_generated(self, text: str) -> bool:
        return digest(text) in (self.title, self.body, *self.begun)


@dataclass
class Ledger:
    transcripts: dict[str, LastRead] = field(default_factory=dict)
    extracts: dict[str, LastWritten] = field(default_factory=dict)


@contextmanager
def open_ledger(workspace: Workspace, *, save: bool = True) -> Iterator[Ledger]:
    """Holds a lock, since sessions that end together start several syncs."""
    path = _path(workspace)
    with locked(workspace.common_dir("mdmem-staging") / "ledger-lock"):
        ledger = _load(path) if path else Ledger()
        before = json.dumps(vars(ledger))
        try:
            yield ledger
        finally:
            if save and json.dumps(vars(ledger)) != before:
                save_ledger(workspace, ledger)


def save_ledger(workspace: Workspace, ledger: Ledger) -> None:
    if path := _path(workspace):
        write_atomically(path, json.dumps(vars(ledger)).encode())


def _path(workspace: Workspace) -> Path | None:
    return workspace.root / workspace.private / SUBFOLDER / "ledger.json" if workspace.private else None


def digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode("utf-8", "replace")).hexdigest()[:16]


def _load(path: Path) -> Ledger:
    try:
        saved = json.loads(path.read_bytes())
        return Ledger(
            {name: LastRead(*entry) for name, entry in saved["transcripts"].items()},
            {name: LastWritten(*entry) for name, entry in saved["extracts"].items()},
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return Ledger()
