"""The edits that commits made to files, for many files in one call. Nothing here needs the files' contents."""

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mdmem.git.repo import Repo

_LOG = ("-c", "log.follow=false", "log", "-z", "--raw", "--no-abbrev", "--no-renames", "--root", "--format=%x01%H")
# Git compares every path with every pathspec.
_MOST_PATHSPECS = 200


class FileEdit(NamedTuple):
    """A blob is empty where the file was not there."""

    commit: str
    path: str
    old_blob: str
    blob: str


def edits_to(repo: Repo, revisions: Sequence[str], paths: Collection[str], *, merges: bool = False) -> list[FileEdit]:
    """Latest first; with many paths, their neighbours' edits too. With `merges`, a merge stands for its branch."""
    while len(paths) > _MOST_PATHSPECS:
        paths = {os.path.dirname(path) or "." for path in paths}
    options = ("--first-parent", "-m") if merges else ("--date-order", "--full-history", "--no-merges")
    return _parse(repo.run(*_LOG, *options, *revisions, "--", *sorted(paths)))


def edits_in(repo: Repo, commits: Collection[str]) -> list[FileEdit]:
    return _parse(repo.run(*_LOG, "--no-walk", "--stdin", stdin="\n".join(commits).encode())) if commits else []


def common_ancestor(repo: Repo, commits: Collection[str]) -> str | None:
    return repo.run("merge-base", "--octopus", *commits, ok=(0, 1)).decode().strip() or None


def commit_before(repo: Repo, tip: str, timestamp: int) -> str | None:
    return repo.run("rev-list", "-1", "--first-parent", f"--before=@{timestamp}", tip, "--").decode().strip() or None


def titles_and_days(repo: Repo, commits: Collection[str]) -> dict[str, tuple[str, str]]:
    options = ("log", "-z", "--encoding=UTF-8", "--no-notes", "--format=%H %as %s", "--no-walk", "--stdin")
    output = repo.run(*options, stdin="\n".join(commits).encode()).decode(errors="replace") if commits else ""
    records = (record.split(" ", 2) for record in output.split("\0") if record)
    return {commit: (repo.subject(title), day) for commit, day, title in records}


def shallow_commits(repo: Repo) -> list[str]:
    """The commits whose parents were not fetched."""
    try:
        return (repo.common_dir / "shallow").read_text(errors="replace").split()
    except OSError:
        return []


def _parse(output: bytes) -> list[FileEdit]:
    edits, commit = [], ""
    fields = iter(output.split(b"\0"))
    for field in fields:
        if field.startswith(b"\x01"):
            commit = field[1:].decode()
        elif field.strip():
            old, new = (blob if blob.strip("0") else "" for blob in field.decode().split()[2:4])
            edits.append(FileEdit(commit, os.fsdecode(next(fields)), old, new))
    return edits
