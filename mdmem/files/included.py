"""Finding the files that `include` takes in.

A glob can reach the whole repository, and only git knows what it ignores. So each folder's listing is kept until the
folder changes, and git is asked only when something new has appeared or an ignore file has changed.
"""

import contextlib
import os
import posixpath
from pathlib import PurePosixPath
from typing import NamedTuple

from mdmem.files.naming import EXTENSIONS
from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.files.signatures import is_settled, signature_of
from mdmem.model.errors import GitError
from mdmem.model.results import Problem
from mdmem.workspace import Workspace, is_under

_IGNORE_FILE = ".gitignore"
_Listing = tuple[int, list[str], list[str], list[str], bool]
"""A folder's signature, the paths of its notes, links and subfolders, and whether it has an ignore file."""


class Included(NamedTuple):
    files: list[str]
    links: list[str]
    problems: list[Problem]


def find_included(workspace: Workspace) -> Included:
    """What lies in the included folders and matches the included globs."""
    return _Walk(workspace).run() if workspace.include_roots else Included([], [], [])


class _Walk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._root, self._cache = workspace, f"{workspace.root}/", workspace.index_dir / "included"
        self._settings = (workspace.store, workspace.includes, workspace.include_globs, workspace.excludes)
        self._kept = read_sealed(self._cache)
        is_valid = self._kept and self._kept[0] == self._settings
        self._known: dict[str, _Listing] = self._kept[1] if is_valid else {}
        self._listings: dict[str, _Listing] = {}
        self._ignored: set[str] = self._kept[3] if is_valid else set()
        self._has_asked = False
        self._found = Included([], [], [])

    def run(self) -> Included:
        if self._known and self._kept[2] != self._ignore_state(self._known):
            self._ask_git()
        for top in self._workspace.include_roots:
            self._walk(top)
        content = (self._settings, self._listings, self._ignore_state(self._listings), self._ignored)
        if content != self._kept and not self._found.problems:
            with contextlib.suppress(OSError):
                write_sealed(self._cache, content)
        return self._found

    def _walk(self, top: str) -> None:
        folders, files = [top], []
        while folders:
            folder = folders.pop()
            try:
                _, notes, links, subfolders, _ = self._listings[folder] = self._listing(folder)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                self._found.problems.append(Problem(folder, 1, f"skipped: cannot list this folder: {error.strerror}."))
                continue
            files += notes
            self._found.links.extend(path for path in links if path not in self._ignored)
            folders += (path for path in subfolders if path not in self._ignored)
        wanted = [path for path in files if path not in self._ignored]
        # `notes/*` is a usual way to ignore a folder, and one that `include` names is wanted all the same.
        self._found.files.extend(wanted if wanted or top not in self._workspace.includes else files)

    def _listing(self, folder: str) -> _Listing:
        status, known = os.stat(self._root + folder), self._known.get(folder)
        if known and known[0] == signature_of(status):
            return known
        signature = signature_of(status) if is_settled(status) else 0
        with os.scandir(self._root + folder) as scan:
            entries = {entry.name: entry for entry in scan}
        if ".git" in entries and self._is_other_checkout(folder):
            entries = {}
        workspace, prefix = self._workspace, "" if folder == "." else f"{folder}/"
        notes, links, subfolders = [], [], []
        for name, entry in entries.items():
            path = prefix + name
            if entry.is_symlink():
                links += [path] if workspace.takes_in(path) else []
            elif entry.is_dir():
                subfolders += [path] if path != workspace.store and workspace.may_take_from(path) else []
            elif name.lower().endswith(EXTENSIONS) and entry.is_file() and workspace.takes_in(path):
                notes.append(path)
        listing = (signature, notes, links, subfolders, _IGNORE_FILE in entries)
        if not known or listing[4] != known[4] or {*notes, *links, *subfolders} - {*known[1], *known[2], *known[3]}:
            self._ask_git()
        return listing

    def _is_other_checkout(self, folder: str) -> bool:
        """Tell whether the folder is a checkout to skip, such as an agent's worktree, which repeats every note.

        A submodule, and a clone inside an included folder, are read.
        """
        workspace = self._workspace
        if folder in workspace.include_roots or (workspace.repo and folder in workspace.repo.submodules()):
            return False
        is_clone = os.path.isdir(f"{self._root}{folder}/.git")
        return not (is_clone and any(is_under(folder, each) for each in workspace.includes))

    def _ask_git(self) -> None:
        if self._has_asked or not self._workspace.repo:
            return
        from mdmem.git.ignored import ignored_paths

        self._has_asked = True
        try:
            self._ignored = ignored_paths(self._workspace.repo, self._workspace.include_roots)
        except GitError as error:
            message = f"files that git ignores may be searched too, because {error}"
            self._found.problems.append(Problem(self._workspace.include_roots[0], 1, message, "folder"))

    def _ignore_state(self, listings: dict[str, _Listing]) -> list[int | str | None]:
        """HEAD is part of it, since a commit can track a file that was ignored."""
        if (repo := self._workspace.repo) is None:
            return []
        above = [str(parent) for top in self._workspace.include_roots for parent in PurePosixPath(top).parents]
        folders = [*above, *(folder for folder, listing in listings.items() if listing[4])]
        files = [posixpath.join(self._root, folder, _IGNORE_FILE) for folder in folders]
        files.append(f"{repo.common_dir}/info/exclude")
        return [repo.head(), *(signature_of(os.stat(file)) if os.path.exists(file) else None for file in files)]
