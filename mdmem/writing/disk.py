"""The one way in which memory files are changed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mdmem.files.atomic import TEMPORARY_SUFFIX, flush_to_disk, locked, write_atomically
from mdmem.model.errors import InvalidInputError, StorageError
from mdmem.model.remedies import Argument, Command, Message
from mdmem.workspace import Workspace, real_path_inside


class Disk:
    """Paths are relative to the repository. A file that an editor has open is changed in its buffer."""

    def __init__(self, workspace: Workspace, staging: Path) -> None:
        self._workspace, self._staging = workspace, staging

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._workspace.root / path)

    def read(self, path: str) -> bytes:
        if path in self._workspace.buffers:
            return self._workspace.buffers[path].encode()
        return self._located(path).read_bytes()

    def write(self, path: str, content: bytes) -> None:
        if path in self._workspace.buffers:
            self._workspace.buffers[path], self._workspace.unsaved[path] = content.decode(), content
        else:
            write_atomically(self._located(path), content, staging=self._staging)

    def remove(self, path: str) -> None:
        self._located(path)
        file = self._workspace.root / path
        file.unlink()
        flush_to_disk(file.parent)

    def _located(self, path: str) -> Path:
        workspace = self._workspace
        if workspace.is_private(path):
            return workspace.root / path
        real = real_path_inside(workspace.root, workspace.root / path)
        if real is None:
            raise InvalidInputError(f"{path} leads outside the repository. Replace the link with a real file.")
        if workspace.is_included(workspace.relative(real)):
            cause = (
                f"{path} is in an include folder, which mdmem only reads. Change it in your editor, or replace it with "
            )
            raise InvalidInputError(Message(cause, Command("add", arguments=(Argument("supersedes"),)), "."))
        return real


@contextmanager
def writing(workspace: Workspace) -> Iterator[Disk]:
    """Holds the lock that all writers share, so that read-change-write loses no update. Not re-entrant."""
    staging = workspace.common_dir("mdmem-staging")
    try:
        with locked(staging / "lock"):
            for left_by_a_killed_writer in staging.glob(f"*{TEMPORARY_SUFFIX}"):
                left_by_a_killed_writer.unlink()
            yield Disk(workspace, staging)
    except OSError as error:
        raise StorageError(
            f"cannot change {error.filename2 or error.filename or workspace.store}: {error.strerror or error}. "
            "Check that there is space and that you may write there; no memory was damaged."
        ) from error
