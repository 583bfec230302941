"""The versions that a file went through, and what else the same commits changed."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdmem.git.repo import Repo

_LOG = (
    *("-c", "log.follow=false", "log", "-z", "--raw", "-c", "--no-abbrev", "--no-renames", "--root", "--date-order"),
    *("--no-notes", "--format=%x01%H %P"),
)


class FileStep(NamedTuple):
    """What a commit made of a file. `old_blobs` has one for each parent. A blob is empty where there is no file."""

    commit: str
    parents: tuple[str, ...]
    old_blobs: tuple[str, ...]
    blob: str


class TreeChange(NamedTuple):
    old_path: str
    old_blob: str
    path: str
    blob: str


def file_steps(repo: Repo, tip: str, path: str, most: int = -1) -> Iterator[FileStep]:
    """Children first. A merge that took the file from one parent is left out, as is that merge's other side."""
    fields = iter(repo.run(*_LOG, f"--max-count={most}", tip, "--", path).split(b"\0"))
    commits = [""]
    for field in fields:
        if field.startswith(b"\x01"):
            commits = field[1:].decode().split()
        elif (words := field.decode().split()) and os.fsdecode(next(fields)) == path:
            sides = len(words) // 2
            *old, new = map(_blob, words[:sides], words[sides:-1])
            yield FileStep(commits[0], tuple(commits[1:]), tuple(old), new)


def tree_changes(repo: Repo, parents: Sequence[str], commit: str) -> list[TreeChange]:
    """Since one parent, or none. Renames are paired."""
    options = ("-r", "-z", "--raw", "--root", "--no-commit-id", "--no-abbrev", "-M", "-l5000")
    output = repo.run("diff-tree", *options, *parents, commit, "--")
    fields, changes = iter(output.split(b"\0")[:-1]), []
    for field in fields:
        old_mode, mode, old_blob, blob, status = field.decode().split()
        old_path = os.fsdecode(next(fields))
        path = os.fsdecode(next(fields)) if status.startswith("R") else old_path
        changes.append(TreeChange(old_path, _blob(old_mode, old_blob), path, _blob(mode, blob)))
    return changes


def _blob(mode: str, blob: str) -> str:
    return blob if mode.lstrip(":").startswith("100") else ""
