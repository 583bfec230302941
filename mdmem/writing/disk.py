"""The one way in which files are changed. Each change goes into the journal, so that `undo` can reverse it."""

import os
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from mdmem.files.atomic import TEMPORARY_SUFFIX, flush_to_disk, locked, remove_file, write_atomically
from mdmem.model.errors import InvalidInputError, StorageError
from mdmem.model.remedies import Argument, Command, Message
from mdmem.workspace import Workspace, real_path_inside
from mdmem.writing.journal import Journal, content_of


class Disk:
    """Paths are relative to the repository. A file that an editor has open is changed in its buffer."""

    def __init__(self, workspace: Workspace, staging: Path, journal: Journal | None) -> None:
        self._workspace, self._staging, self._journal = workspace, staging, journal

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._workspace.root / path)

    def read(self, path: str) -> bytes:
        if path in self._workspace.buffers:
            return self._workspace.buffers[path].encode()
        return self._located(path).read_bytes()

    def write(self, path: str, content: bytes) -> None:
        if path in self._workspace.buffers:
            with self._recording(self._workspace.root / path, self.read(path), content):
                self._workspace.buffers[path], self._workspace.unsaved[path] = content.decode(), content
        else:
            self.put(self._located(path), content)

    def remove(self, path: str) -> None:
        self._located(path)
        self.put(self._workspace.root / path, None)

    def put(self, file: Path, content: bytes | None, mode: int | None = None) -> None:
        """Writes any file, or removes it if `content` is None. The caller has checked that mdmem may change it.

        mode: the file's type and permissions, if they are not to stay. A symbolic link's content is its target.
        """
        with self._recording(file, content_of(file), content):
            if content is None:
                remove_file(file)
                flush_to_disk(file.parent)
            elif mode and stat.S_ISLNK(mode):
                remove_file(file)
                file.symlink_to(os.fsdecode(content))
            else:
                write_atomically(file, content, staging=self._staging, mode=mode)

    def _recording(self, file: Path, before: bytes | None, after: bytes | None) -> AbstractContextManager[None]:
        return self._journal.recording(file, before, after) if self._journal else nullcontext()

    def _located(self, path: str) -> Path:
        workspace = self._workspace
        if workspace.is_private(path) or workspace.is_personal(path):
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
def writing(workspace: Workspace, *, undoable: bool = True, personal: bool = False) -> Iterator[Disk]:
    """Holds the lock that all writers share, so that read-change-write loses no update. Not re-entrant.

    personal: also hold the lock of the personal store, to which writers in other repositories may write.
    """
    staging = workspace.common_dir("mdmem-staging")
    try:
        with locked(staging / "lock"), _personal_lock(workspace) if personal else nullcontext():
            for left_by_a_killed_writer in staging.glob(f"*{TEMPORARY_SUFFIX}"):
                left_by_a_killed_writer.unlink()
            yield Disk(workspace, staging, Journal(workspace) if undoable else None)
    except OSError as error:
        raise StorageError(
            f"cannot change {error.filename2 or error.filename or workspace.store}: {error.strerror or error}. "
            "Check that there is space and that you may write there; no memory was damaged."
        ) from error


def _personal_lock(workspace: Workspace) -> AbstractContextManager[None]:
    """The lock lies beside the folder, which its owner may have made a git repository."""
    folder = Path(workspace.personal)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return locked(folder.with_name(f".{folder.name}.lock"))
