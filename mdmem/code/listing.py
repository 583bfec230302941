"""The files of a work tree, found without starting git unless something was added or removed."""

import contextlib
import os
import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

from mdmem.cache import Cache, digest
from mdmem.files.signatures import is_settled, signature_of
from mdmem.git.ignored import all_ignored_paths
from mdmem.git.repo import Repo
from mdmem.model.errors import GitError

_GENERATED = frozenset({".git", ".venv", ".tox", ".mypy_cache", ".DS_Store", "__pycache__", "node_modules"})
# Without git the root can be any folder, a home folder too.
_MAX_FILES_WITHOUT_GIT = 100_000


def walk(root: Path, folder: str = "", ignored: Collection[str] = ()) -> Iterator[str]:
    """The regular files under `folder`, nearest first. Symlinks and other repositories are not entered."""
    start = f"{folder}/" if folder else ""
    pending = deque([start])
    while pending:
        prefix = pending.popleft()
        try:
            with os.scandir(os.path.join(root, prefix)) as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError:
            continue
        if prefix != start and ".git" in entries:
            continue
        for name, entry in entries.items():
            path = prefix + name
            if name in _GENERATED or path in ignored:
                continue
            if entry.is_file(follow_symlinks=False):
                yield path
            elif entry.is_dir(follow_symlinks=False):
                pending.append(path + "/")


def work_tree_files(root: Path, repo: Repo | None, cache: Cache) -> list[str]:
    """The files that git tracks or would offer to add."""
    if repo is None:
        return sorted(islice(walk(root), _MAX_FILES_WITHOUT_GIT))
    if known := cache.get("listing", ""):
        files = sorted(walk(root, ignored=known["ignored"]))
        if known["signature"] == _listing_signature(repo, files):
            return files
    try:
        ignored = all_ignored_paths(repo)
    except GitError:
        return work_tree_files(root, None, cache)
    files = sorted(walk(root, ignored=ignored))
    cache.put("listing", "", {"ignored": ignored, "signature": _listing_signature(repo, files)})
    return files


def stat_signature(root: Path, paths: Iterable[str]) -> str:
    """A value that differs after any write to these files."""
    marks = []
    for path in paths:
        with contextlib.suppress(OSError):
            status = os.lstat(os.path.join(root, path))
            marks.append((path, signature_of(status) if is_settled(status) else time.time_ns()))
    return digest(marks)


def _listing_signature(repo: Repo, files: list[str]) -> str:
    rules = [path for path in files if path.endswith(".gitignore")]
    return digest(files, stat_signature(repo.root, [*rules, str(repo.common_dir / "info" / "exclude")]))
