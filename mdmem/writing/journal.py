"""What each write replaced, kept for `undo`.

All the writes of one command form a step. A step is a folder that holds a log, with one line of JSON for each write,
and the old bytes of each file. Only the owner can read them. Paths in the log are relative to the journal's folder, so
they still hold when the repository is moved or copied. A personal memory stays where it is, so its path is absolute.
"""

import contextlib
import hashlib
import json
import os
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mdmem.files.atomic import flush_to_disk, write_atomically
from mdmem.workspace import Workspace

KEPT_DAYS = 30
ABSENT = ""
"""The digest of a file that does not exist."""

_DAY_SECONDS = 24 * 3600
_LOG, _UNDOES, _LAST_PRUNED = "log.jsonl", "undoes", "last-pruned"


class Write(NamedTuple):
    """One line of a step's log. `before` and `after` are digests of the file."""

    path: str
    before: str
    after: str
    mode: int
    """The file's type and permissions before the write."""
    new_folders: int
    """How many of the folders above the file had to be created."""
    worktree: str
    """Where the command ran. It is empty for a private or a personal memory, which belongs to every worktree."""
    time_ns: int


class Step(NamedTuple):
    folder: Path
    writes: tuple[Write, ...]
    undoes: str
    """If `undo` made this step, the id of the step that it reversed."""

    @property
    def id(self) -> str:
        return self.folder.name

    def file(self, write: Write) -> Path:
        return Path(os.path.normpath(self.folder.parent / write.path))

    def old_copy(self, write: Write) -> Path:
        return _old_copy(self.folder, write)


class Journal:
    """The journal of a workspace's current step. Change it only while holding the lock of `writing`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, caller = workspace, workspace.caller or workspace
        self._folder = Path(os.path.realpath(caller.undo_dir))
        self._worktree = _relative(caller.root, self._folder)
        self.step = caller.step

    @contextlib.contextmanager
    def recording(self, file: Path, before: bytes | None, after: bytes | None) -> Iterator[None]:
        """Wraps the write itself. The old bytes are safe on disk before it starts, and None stands for no file."""
        file = Path(os.path.realpath(file.parent), file.name)
        place = self._workspace.relative(file)
        is_personal = self._workspace.is_personal(place)
        write = Write(
            place if is_personal else _relative(file, self._folder),
            digest_of(before),
            digest_of(after),
            file.lstat().st_mode if os.path.lexists(file) else stat.S_IFREG | 0o644,
            sum(not folder.exists() for folder in file.parents),
            "" if is_personal or self._workspace.is_private(place) else self._worktree,
            time.time_ns(),
        )
        folder = self._step_folder()
        if before is not None:
            write_atomically(_old_copy(folder, write), before, mode=0o600)
        with open(folder / _LOG, "ab", buffering=0, opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            size = log.tell()
            # The line feed comes first, so that a line that a kill cut short cannot swallow this one.
            log.write(b"\n" + json.dumps(write._asdict()).encode())
            if before is not None:
                flush_to_disk(folder / _LOG)
            try:
                yield
            except OSError:
                if content_of(file) == before:
                    log.truncate(size)
                raise

    def mark_as_undoing(self, step: Step) -> None:
        """Call this last. An undo that was cut short then counts as an ordinary step, which can itself be undone."""
        write_atomically(self._step_folder() / _UNDOES, step.id.encode(), mode=0o600)

    def steps(self) -> list[Step]:
        """This worktree's steps that are in effect, the newest first. One that was undone is left out."""
        kept = (_read_step(folder) for folder in self._folder.glob("*/") if not _is_expired(folder))
        steps, undone = [], set()
        for step in sorted((each for each in kept if each.writes), key=lambda each: -each.writes[-1].time_ns):
            if step.id not in undone:
                undone.add(step.undoes)
                steps.append(step)
        return [step for step in steps if any(write.worktree in ("", self._worktree) for write in step.writes)]

    def _step_folder(self) -> Path:
        folder = self._folder / self.step
        if not folder.is_dir():
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._prune()
            folder.mkdir(mode=0o700)
        return folder

    def _prune(self) -> None:
        """Runs at most once a day, so that a write costs the same however many came before it."""
        marker = self._folder / _LAST_PRUNED
        if not marker.exists() or abs(time.time() - marker.stat().st_mtime) > _DAY_SECONDS:
            for folder in filter(_is_expired, self._folder.glob("*/")):
                shutil.rmtree(folder, ignore_errors=True)
            write_atomically(marker, b"", durable=False, mode=0o600)


def content_of(file: Path) -> bytes | None:
    """The bytes of a file, or the target of a symbolic link. None if there is neither."""
    if file.is_symlink():
        return os.fsencode(os.readlink(file))
    return file.read_bytes() if os.path.lexists(file) else None


def digest_of(content: bytes | None) -> str:
    return ABSENT if content is None else hashlib.sha256(content).hexdigest()[:20]


def _old_copy(folder: Path, write: Write) -> Path:
    return folder / f"{write.before}{Path(write.path).suffix}"


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return path.as_posix()


def _is_expired(folder: Path) -> bool:
    return time.time() - folder.stat().st_mtime > KEPT_DAYS * _DAY_SECONDS


def _read_step(folder: Path) -> Step:
    writes = []
    for line in (content_of(folder / _LOG) or b"").splitlines():
        # A kill may have cut a line short, and then its write never began.
        with contextlib.suppress(ValueError, TypeError):
            writes.append(Write(**json.loads(line)))
    return Step(folder, tuple(writes), (content_of(folder / _UNDOES) or b"").decode(errors="replace"))
