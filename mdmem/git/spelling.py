"""Paths as git spells them. On macOS and Windows a file opens under other spellings, which a Linux checkout lacks."""

import contextlib
import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from mdmem.git.repo import Repo, split_paths
from mdmem.model.errors import GitError


class Spelling:
    """It remembers what git tracks, so make one for each operation."""

    def __init__(self, root: Path, repo: Repo | None) -> None:
        self._root, self._repo = root, repo

    def of(self, path: str) -> str:
        """Correct each name that differs from one existing name only in case or in the composition of its accents."""
        spelled = ""
        for name in path.split("/"):
            known = _alike(name, self._tracked.get(spelled, ())) or self._on_disk(spelled, name)
            spelled = f"{spelled}/{known or name}".removeprefix("/")
        return spelled

    def _on_disk(self, folder: str, name: str) -> str | None:
        with contextlib.suppress(OSError, ValueError):
            found = _alike(name, os.listdir(self._root / folder))
            is_composed = found and self._repo and self._repo.is_set("precomposeunicode")
            return unicodedata.normalize("NFC", found or "") if is_composed else found
        return None

    @cached_property
    def _tracked(self) -> dict[str, set[str]]:
        """The names in each folder. Git keeps a name of its own only where it found the file system lenient."""
        names = defaultdict(set)
        if self._repo and self._repo.is_set("ignorecase"):
            with contextlib.suppress(GitError):
                for path in split_paths(self._repo.run("ls-files", "-z")):
                    while path:
                        path, _, name = path.rpartition("/")
                        names[path].add(name)
        return names


def _alike(name: str, names: Collection[str]) -> str | None:
    if name in names:
        return name
    wanted = _folded(name)
    found = [each for each in names if _folded(each) == wanted]
    return found[0] if len(found) == 1 else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
