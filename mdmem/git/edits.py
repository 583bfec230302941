"""The commits of a history, and the edits that they made to files. Nothing here needs the files' contents."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mdmem.git.repo import Repo

_RAW = ("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--root")


class Edit(NamedTuple):
    """What a commit made of a file. `old_blobs` has one blob for each parent. A blob is empty if there is no file."""

    commit: str
    path: str
    blob: str
    old_blobs: tuple[str, ...]

    @property
    def is_merge(self) -> bool:
        return len(self.old_blobs) > 1


class TreeChange(NamedTuple):
    old_path: str
    old_blob: str
    path: str
    blob: str


def commit_graph(repo: Repo, revisions: Sequence[str], seconds: float | None) -> Iterator[tuple[int, str, list[str]]]:
    """Yield each commit's time, id and parents, the latest first and no parent before its children."""
    output = repo.run("rev-list", "--date-order", "--timestamp", "--parents", *revisions, "--", seconds=seconds)
    return ((int(time), commit, parents) for time, commit, *parents in map(str.split, output.decode().splitlines()))


def is_line_from(base: str, graph: Sequence[tuple[int, str, list[str]]]) -> bool:
    """Tell whether these commits of `commit_graph` stand on top of `base`, with no merge among them."""
    return bool(graph) and graph[-1][2] == [base] and all(len(parents) == 1 for _, _, parents in graph)


def edits_of(repo: Repo, commits: Iterable[str]) -> Iterator[Edit]:
    """A merge has only the files that differ from all of its parents. `COMMIT OTHER` compares with the other."""
    output = repo.run(*_RAW, "-c", "--no-renames", "--stdin", stdin="".join(f"{each}\n" for each in commits).encode())
    fields, commit = iter(os.fsdecode(output).split("\0")), ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        words = field.split()
        sides = len(words) // 2
        *old, new = map(_blob, words[:sides], words[sides:-1])
        yield Edit(commit, next(fields), new, tuple(old))


def tree_changes(repo: Repo, parents: Sequence[str], commit: str) -> list[TreeChange]:
    """Compare a commit with one parent, or with its own if none is given. Renames are paired."""
    output = repo.run(*_RAW, "--no-commit-id", "-M", "-l5000", *parents, commit, "--")
    fields, changes = iter(output.split(b"\0")[:-1]), []
    for field in fields:
        old_mode, mode, old_blob, blob, status = field.decode().split()
        old_path = os.fsdecode(next(fields))
        path = os.fsdecode(next(fields)) if status.startswith("R") else old_path
        changes.append(TreeChange(old_path, _blob(old_mode, old_blob), path, _blob(mode, blob)))
    return changes


def title_and_day(repo: Repo, commit: str) -> tuple[str, str]:
    """The title is not redacted yet: pass it through `Repo.subject` before it is shown."""
    output = repo.run("log", "-1", "--encoding=UTF-8", "--no-notes", "--format=%as%s", commit, "--")
    return output[10:].decode(errors="replace").strip(), output[:10].decode()


def shallow_commits(repo: Repo) -> list[str]:
    """Return the commits whose parents were not fetched."""
    try:
        return (repo.common_dir / "shallow").read_text(errors="replace").split()
    except OSError:
        return []


def _blob(mode: str, blob: str) -> str:
    """Links and submodules count as no file."""
    return blob if mode.lstrip(":").startswith("100") else ""
