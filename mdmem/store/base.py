import os
from pathlib import Path
from typing import Self

from mdmem.workspace import Progress, Workspace, open_workspace


class StoreBase:
    def __init__(self, workspace: Workspace) -> None:
        self._opened = workspace

    @classmethod
    def open(cls, path: str | os.PathLike[str] = ".", *, progress: Progress | None = None, wait: bool = True) -> Self:
        """The store of the repository, or plain folder, around `path`.

        `progress` is told of long work. Without `wait`, a read raises `BusyError` rather than wait for a large update.
        """
        return cls(open_workspace(Path(path), progress, wait))

    @property
    def root(self) -> Path:
        """The folder that memories' paths are relative to."""
        return self._opened.root

    def _workspace(self) -> Workspace:
        """Read anew for each call, since a switch of branch can change the settings."""
        return open_workspace(self._opened.cwd, self._opened.progress, self._opened.wait)
