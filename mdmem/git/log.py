"""The commits of one file, and what the work tree has changed since a commit."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdmem.git.renames import path_changes_of
from mdmem.git.repo import Repo, split_paths

_RAW_LOG = ("log", "-z", "--raw", "--no-abbrev", "--root", "-M", "--encoding=UTF-8", "--no-notes")
_FORMAT = "--format=%x01%H%x00%aI%x00%aN%x00%s"


class FileChange(NamedTuple):
    commit: str
    authored: str
    author: str
    subject: str
    status: str
    old_path: str
    path: str
    old_blob: str
    blob: str


def file_changes(repo: Repo, tip: str, path: str) -> list[FileChange]:
    """Latest first, through renames. Git also follows a file into the past of one that it resembles: status `C`."""

    def log(*options: str) -> list[FileChange]:
        return list(_parse(repo, repo.run(*_RAW_LOG, _FORMAT, "--topo-order", *options, tip, "--", path)))

    # `--follow` compares a new file with every other in the tree, so it is kept for a file that was renamed.
    changes = log("--no-follow", "--full-history")
    additions = (change.commit for change in changes if change.status == "A")
    was_renamed = any(path in path_changes_of(repo, commit).renamed.values() for commit in additions)
    return log("--follow") if was_renamed else changes


def all_changes(repo: Repo, tip: str, folders: Sequence[str]) -> Iterator[FileChange]:
    """Every change under `folders`, latest first. A rename is a deletion and an addition."""
    options = ("--no-follow", "--no-renames", "--topo-order", "--full-history")
    return _parse(repo, repo.run(*_RAW_LOG, _FORMAT, *options, tip, "--", *folders))


def arrivals_and_departures(repo: Repo, tip: str, folders: Sequence[str]) -> Iterator[FileChange]:
    """Every file that was added or deleted, anywhere, by the commits that touch `folders`."""
    options = ("--no-follow", "--no-renames", "--full-diff", "--diff-filter=AD")
    return _parse(repo, repo.run(*_RAW_LOG, _FORMAT, *options, tip, "--", *folders))


def last_authors(repo: Repo, base: str, tip: str, folders: Sequence[str]) -> dict[str, str]:
    """Who last changed each file under `folders` since `base`."""
    # Short memories are mostly frontmatter, so git takes one deleted and another added for a rename.
    options = ("--reverse", "--no-follow", "--no-renames")
    changes = _parse(repo, repo.run(*_RAW_LOG, _FORMAT, *options, tip, f"^{base}", "--", *folders))
    return {change.path: change.author for change in changes}


def latest_changes(repo: Repo, tip: str, folders: Sequence[str], commits: int) -> Iterator[FileChange]:
    """The changes under `folders` in the last few commits that have any, latest first."""
    options = ("--no-follow", "--no-renames", "--no-merges", f"--max-count={commits}")
    return _parse(repo, repo.run(*_RAW_LOG, _FORMAT, *options, tip, "--", *folders))


def uncommitted_statuses(repo: Repo, folders: Sequence[str]) -> dict[str, str]:
    """Git's two letters for each path under `folders` that differs from HEAD."""
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
    return {entry[3:]: entry[:2] for entry in split_paths(repo.run("status", *options, "--", *folders))}


def merge_base(repo: Repo, one: str, other: str) -> str | None:
    return repo.run("merge-base", one, other, ok=(0, 1, 128)).decode().strip() or None


def touched_since(repo: Repo, base: str, head: str) -> list[str]:
    """Return the paths that changed since `base`, committed or not. A renamed file has both of its names."""
    return sorted({*paths_between(repo, base, head), *uncommitted_paths(repo)})


def paths_between(repo: Repo, old: str, new: str) -> list[str]:
    return split_paths(repo.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))


def uncommitted_paths(repo: Repo) -> list[str]:
    """Return the paths that differ from HEAD. `git diff` is avoided, since it rewrites git's index."""
    return list(uncommitted_statuses(repo, ()))


def _parse(repo: Repo, output: bytes) -> Iterator[FileChange]:
    fields = iter(output.split(b"\0"))
    commit = authored = author = subject = ""
    for field in fields:
        if field.startswith(b"\x01"):
            commit = field[1:].decode()
            authored, author, subject = (next(fields).decode(errors="replace") for _ in range(3))
            subject = repo.subject(subject)
        elif field.strip():
            _, _, old_blob, blob, status = field.decode().split()
            old_path = os.fsdecode(next(fields))
            path = os.fsdecode(next(fields)) if status[0] in "RC" else old_path
            yield FileChange(commit, authored, author, subject, status[0], old_path, path, old_blob, blob)
