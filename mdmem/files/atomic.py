"""Writes that are whole or absent, whenever the process dies."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from mdmem.model.errors import BusyError

TEMPORARY_SUFFIX = ".mdmem-tmp"
LOCK_WAIT_SECONDS = 600


def write_atomically(
    path: Path, content: bytes, *, staging: Path | None = None, durable: bool = True, mode: int | None = None
) -> None:
    """Replace `path` with `content`. It keeps its permissions, unless `mode` gives others.

    The content is first written in `staging`, so that a killed process leaves nothing for `git add` to find.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _write_through(staging or path.parent, path, content, durable, mode)
    except OSError as error:
        # A worktree can be on another file system than its git dir.
        if error.errno != errno.EXDEV:
            raise
        _write_through(path.parent, path, content, durable, mode)
    if durable:
        flush_to_disk(path.parent)


def _write_through(folder: Path, path: Path, content: bytes, durable: bool, mode: int | None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    temporary = folder / f".{os.urandom(8).hex()}{TEMPORARY_SUFFIX}"
    try:
        with temporary.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(path.stat().st_mode if mode is None else mode))
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def flush_to_disk(path: Path) -> None:
    """Make a file's content, or a folder's entries, survive a power cut. Windows cannot open a folder."""
    is_folder = path.is_dir()
    with contextlib.suppress(OSError) if is_folder else contextlib.nullcontext():
        descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextlib.contextmanager
def locked(path: Path, wait: float = LOCK_WAIT_SECONDS) -> Iterator[None]:
    """Hold a lock against other processes and threads. The system frees it if the holder dies."""
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path)
    try:
        lock.acquire(timeout=wait, poll_interval=0.02)
    except filelock.Timeout as error:
        raise BusyError(f"another mdmem process still holds {path}. Try again when it has finished.") from error
    try:
        yield
    finally:
        lock.release()
