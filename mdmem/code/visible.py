"""The files that may be shown to others: those that git tracks or would offer to add."""

import os
from functools import cached_property
from pathlib import Path

from mdmem.cache import Cache
from mdmem.code.listing import work_tree_files
from mdmem.git.ignored import unignored_files
from mdmem.git.repo import Repo
from mdmem.workspace import real_path_inside


class VisibleFiles:
    def __init__(self, root: Path, repo: Repo | None) -> None:
        self._root, self._repo = root, repo

    def __contains__(self, path: str) -> bool:
        """A link counts only if what it leads to does."""
        real = real_path_inside(self._root, self._root / path) if path in self.listed else None
        if real is None or (self._repo and any(map(real.is_relative_to, (self._repo.git_dir, self._repo.common_dir)))):
            return False
        return real.relative_to(self._root).as_posix() in self.listed and os.path.isfile(real)

    @cached_property
    def listed(self) -> set[str]:
        """It also has links, and tracked files that were deleted."""
        return set(_with_submodules(self._repo) if self._repo else work_tree_files(self._root, None, Cache(None)))


def _with_submodules(repo: Repo) -> list[str]:
    inner = [f"{path}/{file}" for path, each in repo.submodules().items() if each for file in _with_submodules(each)]
    return [*unignored_files(repo), *inner]
