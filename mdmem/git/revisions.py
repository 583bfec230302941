"""What each commit did to some files, for many files in one call."""

import os
import posixpath
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mdmem.git.repo import Repo, split_paths

# Git tries every pathspec on every entry, so a long list is slower than the folders around it.
_MOST_PATHSPECS = 50
_LOG = (
    *("-c", "log.follow=false", "log", "--full-history", "--root", "--raw", "-c", "--no-abbrev", "--no-renames", "-z"),
    "--format=%H %ct",
)


class Revision(NamedTuple):
    commit: str
    time: int
    path: str
    blob: str
    """Empty if the commit deleted the file."""
    merge: bool = False


def revisions(repo: Repo, span: Sequence[str], paths: Collection[str], seconds: float | None) -> Iterator[Revision]:
    """Latest first. `span` is object ids, with `^` before those whose history is left out."""
    pathspecs = set(paths)
    while len(pathspecs) > _MOST_PATHSPECS:
        pathspecs = {posixpath.dirname(path) or "." for path in pathspecs}
    fields = iter(split_paths(repo.run(*_LOG, *span, "--", *sorted(pathspecs), seconds=seconds)))
    commit, time = "", 0
    for field in fields:
        words = field.split()
        if words and not words[0].startswith(":"):
            commit, time = words[0], int(words[1])
        elif words and (path := next(fields)) in paths:
            yield Revision(commit, time, path, words[-2] if words[-2].strip("0") else "", words[0].startswith("::"))


def blobs_of(repo: Repo, files: Collection[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The blob of each commit and path that has one."""
    asked = [(commit, path) for commit, path in files if "\n" not in path]
    names = b"".join(os.fsencode(f"{commit}:{path}\n") for commit, path in asked)
    lines = repo.run("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=names).split(b"\n") if asked else []
    return {file: line[5:].decode() for file, line in zip(asked, lines, strict=False) if line.startswith(b"blob ")}
