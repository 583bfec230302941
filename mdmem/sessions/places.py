"""Which folders are this project's, and what a recorded path is called inside it.

Recorded paths may come from another system, so they are compared as text, with forward slashes.
"""

import os
import posixpath
import re
from pathlib import Path

from mdmem.git.history import dates_added
from mdmem.git.repo import Repo, find_repo

_DRIVE = re.compile(r"/?([A-Za-z]:)(?=/|$)")
_AGENT_WORKTREE = re.compile(r"^\.claude/worktrees/[^/]+/")
_DEEPEST = 30


class Places:
    def __init__(self, root: Path, repo: Repo | None) -> None:
        self._top, self._repo = root, repo
        self._root_of: dict[str, str | None] = {}
        self.roots = list(dict.fromkeys([*_worktrees(repo), normalise(str(root))]))
        """Every work tree of the repository, the main one first."""

    def holds(self, folder: str) -> bool:
        """Whether `folder` is in one of the work trees, and not in another repository nested there."""
        return self._root(normalise(folder)) is not None

    def relative(self, path: str, folder: str = "") -> str | None:
        """`path` from the top of its work tree; None if it lies outside.

        `folder` is where the path was recorded. If that is no folder of this project, it stands for the top.
        """
        path, folder = join(folder, path), normalise(folder)
        if not _is_absolute(path):
            return None if path.partition("/")[0] in ("", ".", "..", "~") else path
        if root := self._root(posixpath.dirname(path)):
            inside = _below(root, path) or _below(root, normalise(os.path.realpath(path)))
        else:
            inside = _below(self._root(folder) or folder, path) if folder else None
        return _AGENT_WORKTREE.sub("", inside) if inside else None

    def dates_added(self, folder: Path) -> dict[Path, str]:
        """When each file under `folder` was first committed, if it lies in this work tree."""
        folder = folder.resolve()
        if not self._repo or not folder.is_relative_to(top := self._repo.root.resolve()):
            return {}
        head = self._repo.head()
        added = dates_added(self._repo, head, [folder.relative_to(top).as_posix()]) if head else {}
        return {top / path: time for path, time in added.items()}

    def likely_tail(self, path: str) -> str:
        """For a path recorded in an unknown folder: its longest ending that is a file here, or else its name."""
        steps = [step for step in normalise(path).split("/") if step.strip(".") and ":" not in step]
        tails = ("/".join(steps[start:]) for start in range(max(0, len(steps) - _DEEPEST), len(steps)))
        return next((tail for tail in tails if os.path.isfile(self._top / tail)), "".join(steps[-1:]))

    def _root(self, folder: str) -> str | None:
        if folder not in self._root_of:
            self._root_of[folder] = self._find_root(folder)
        return self._root_of[folder]

    def _find_root(self, folder: str) -> str | None:
        if not os.path.isabs(folder) or "\0" in folder:
            return None
        # Looking at a network path would call its host.
        is_local = not folder.startswith("//")
        real = normalise(os.path.realpath(folder)) if is_local else folder
        root = max((root for root in self.roots if _below(root, real) is not None), key=len, default=None)
        if root and is_local and (nearest := find_repo(Path(real))):
            is_nested = _below(root, normalise(str(nearest.root)))
            if is_nested and (not self._repo or nearest.common_dir != self._repo.common_dir):
                return None
        return root


def normalise(path: str) -> str:
    path = path.encode("utf-8", "replace").decode().replace("\\", "/")
    if drive := _DRIVE.match(path):
        path = drive[1].upper() + path[drive.end() :]
    return posixpath.normpath(path) if path else ""


def join(folder: str, path: str) -> str:
    path = normalise(path)
    return path if _is_absolute(path) or path.startswith("~/") else normalise(posixpath.join(normalise(folder), path))


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or bool(_DRIVE.match(path))


def _below(folder: str, path: str) -> str | None:
    prefix = folder.rstrip("/") + "/"
    start = f"{path}/"[: len(prefix)]
    same = start.lower() == prefix.lower() if _DRIVE.match(folder) else start == prefix
    return path[len(prefix) :] if same else None


def _worktrees(repo: Repo | None) -> list[str]:
    if not repo:
        return []
    lines = os.fsdecode(repo.run("worktree", "list", "--porcelain")).split("\n")
    return [normalise(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]
