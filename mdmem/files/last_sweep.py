"""The record of the last listing of files that matched the index. While it holds, no folder is listed again.

A command loads this module first, and has the files checked while it imports the rest.
"""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mdmem.files.rechecking import Batch, Recheck, batches_of
from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.files.signatures import is_settled, signature_of

LAST_SWEEP_NAME = "last-sweep"
UNTRUSTED = "untrusted"
_LAYOUT = 1
_COARSE_NS = 10_000_000
_RECORDS_KEPT = 8

_started: list[Recheck] = []


class LastSweep(NamedTuple):
    edition: str
    """The edition of the catalog that has these files."""
    subject: object
    """The settings, and what `include` took in."""
    folders: dict[str, object]
    links: dict[str, object]
    batches: list[Batch]
    problems: list[tuple[Any, ...]]

    def has_same_names(self, root: Path) -> bool:
        """Whether the folders have the same entries, and the links lead to the same places."""
        return _have_states(root, self.folders, folder_state) and _have_states(root, self.links, link_state)

    def has_same_files(self, root: Path) -> bool:
        if _started and (_started[0].root, _started[0].batches) == (str(root), self.batches):
            return _started.pop().finish()
        return Recheck(str(root), self.batches).finish()


def folder_state(path: str) -> object:
    """Return a value that changes with the folder's entries.

    It is `UNTRUSTED` on FAT and some network drives, which are known by their coarse clocks.
    """
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    except OSError:
        return UNTRUSTED
    is_trusted = os.name == "posix" and status.st_ctime_ns % _COARSE_NS and is_settled(status)
    return signature_of(status) if is_trusted else UNTRUSTED


def link_state(path: str) -> object:
    try:
        return os.path.realpath(path), os.stat(path).st_ino
    except OSError:
        return None


def keep_last_sweep(folder: Path, record: LastSweep, signatures: Mapping[str, int]) -> None:
    if UNTRUSTED not in record.folders.values():
        with contextlib.suppress(OSError):
            content = tuple(record._replace(batches=batches_of(signatures)))
            write_sealed(folder / LAST_SWEEP_NAME, (_LAYOUT, content))


def last_sweep(folder: Path) -> LastSweep | None:
    """Return the record, from memory if possible. An old one does no harm, since all that it says is checked."""
    try:
        state = signature_of(os.stat(folder / LAST_SWEEP_NAME))
    except OSError:
        return None
    slot = _slot(folder)
    if (record := slot.get(state)) is None and (kept := read_sealed(folder / LAST_SWEEP_NAME)) and kept[0] == _LAYOUT:
        slot.clear()
        record = slot[state] = LastSweep(*kept[1])
    return record


@contextlib.contextmanager
def rechecked_early(root: Path, folder: Path) -> Iterator[None]:
    """Start checking the files in child processes.

    The first read inside the block takes their result, so nothing in the block may wait or write before that read.
    """
    if hasattr(os, "fork") and (record := last_sweep(folder)):
        _started.append(Recheck(str(root), record.batches))
        _started[0].start()
    try:
        yield
    finally:
        stop_early_recheck()


def stop_early_recheck() -> None:
    while _started:
        _started.pop().stop()


def _have_states(root: Path, states: dict[str, object], state_of: Callable[[str], object]) -> bool:
    return all(state_of(os.path.join(root, path)) == state for path, state in states.items())


@lru_cache(_RECORDS_KEPT)
def _slot(folder: Path) -> dict[int, LastSweep]:
    return {}
