"""Writes that are whole or absent, whenever the process dies."""

import contextlib
import errno
import os
import stat
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from mdmem.model.errors import BusyError

TEMPORARY_SUFFIX = ".mdmem-tmp"
LOCK_WAIT_SECONDS = 600
_HELD_SECONDS, _RETRY_SECONDS = 3.0, 0.01
_BEAT_SECONDS = 1.0
_SILENT_SECONDS = 8.0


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
        _when_free(path, partial(temporary.replace, path))
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def remove_file(path: Path) -> None:
    _when_free(path, partial(path.unlink, missing_ok=True))


def remove_folder(folder: Path) -> None:
    """Remove as much as can be removed. Windows refuses to delete a read-only file, as each of git's objects is."""
    import shutil

    for parent, _, names in os.walk(folder) if os.name == "nt" else ():
        for name in names:
            with contextlib.suppress(OSError):
                os.chmod(os.path.join(parent, name), stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)


def _when_free(path: Path, change: Callable[[], object]) -> None:
    """Wait until Windows lets a file be replaced or deleted. It refuses while any program has the file open."""
    deadline = time.monotonic() + _HELD_SECONDS
    while True:
        try:
            change()
            return
        except PermissionError as error:
            if os.name != "nt" or not (os.path.isfile(path) and os.access(path, os.W_OK)):
                raise
            if time.monotonic() > deadline:
                raise BusyError(f"another program has {path} open. Close it there, and try again.") from error
            time.sleep(_RETRY_SECONDS)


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
def locked(
    path: Path, wait: float = LOCK_WAIT_SECONDS, on_waiting: Callable[[float], None] | None = None
) -> Iterator[None]:
    """Hold a lock against other processes and threads.

    The system frees it if the holder dies. A holder that is only suspended is noticed, since it stops writing to a file
    beside the lock. `on_waiting` is called about once a second, with the time waited so far.
    """
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    lock, beat = filelock.FileLock(path), path.with_name(f"{path.name}.beat")
    started = last_sign = time.monotonic()
    heard = _last_beat(beat)
    while True:
        with contextlib.suppress(filelock.Timeout):
            lock.acquire(timeout=min(wait, _BEAT_SECONDS), poll_interval=0.02)
            break
        now, earlier, heard = time.monotonic(), heard, _last_beat(beat)
        last_sign = now if heard != earlier else last_sign
        if now - started >= wait:
            raise BusyError(f"another mdmem process still holds {path}. Try again when it has finished.")
        if now - last_sign >= _SILENT_SECONDS:
            raise BusyError(
                f"another mdmem process holds {path}, and has done nothing for {_SILENT_SECONDS:g} seconds. It may be "
                "suspended, as an agent and its MCP server are after Ctrl+Z. Resume or end it, and try again."
            )
        if on_waiting:
            on_waiting(now - started)
    # Without this, many short turns in a row would look like one suspended holder to whoever waits.
    _beat(beat)
    released = threading.Event()
    threading.Thread(target=_keep_beating, args=(beat, released), daemon=True).start()
    try:
        yield
    finally:
        released.set()
        lock.release()


def _keep_beating(beat: Path, released: threading.Event) -> None:
    while not released.wait(_BEAT_SECONDS):
        _beat(beat)


def _beat(beat: Path) -> None:
    with contextlib.suppress(OSError):
        beat.write_bytes(os.urandom(8))


def _last_beat(beat: Path) -> bytes:
    with contextlib.suppress(OSError):
        return beat.read_bytes()
    return b""
