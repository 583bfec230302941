"""What git knows of files that changed their name."""

from collections.abc import Sequence
from typing import NamedTuple

from mdmem.git.repo import Repo, name_statuses, split_paths

_DIFF_OPTIONS = ("-z", "--name-status", "-M", "-l5000", "--no-ext-diff", "--no-textconv")


class PathChanges(NamedTuple):
    """The names that came and went in one change."""

    renamed: dict[str, str]
    added: list[str]
    deleted: list[str]


def path_changes_of(repo: Repo, commit: str) -> PathChanges:
    return _parse(repo.run("diff-tree", "-r", "--no-commit-id", *_DIFF_OPTIONS, commit, "--"))


def uncommitted_path_changes(repo: Repo, head: str) -> PathChanges:
    """Git pairs only names that are staged. Untracked files are listed as added."""
    changes = _parse(repo.run("diff-index", *_DIFF_OPTIONS, head, "--"))
    changes.added.extend(split_paths(repo.run("ls-files", "-z", "--others", "--exclude-standard")))
    return changes


def renames_between(repo: Repo, start: str | None, tip: str, folders: Sequence[str]) -> list[tuple[str, str]]:
    """The renames of the commits after `start` that touch `folders`, oldest first. The old name may lie outside."""
    options = ("--format=", "--reverse", "--topo-order", "--no-follow", "--full-diff", "--diff-filter=R")
    output = repo.run("log", *options, *_DIFF_OPTIONS, tip, *([f"^{start}"] if start else []), "--", *folders)
    return [(old, new) for _, (old, new) in name_statuses(output)]


def _parse(output: bytes) -> PathChanges:
    entries = name_statuses(output)
    return PathChanges(
        {paths[0]: paths[1] for status, paths in entries if status == "R"},
        [paths[0] for status, paths in entries if status == "A"],
        [paths[0] for status, paths in entries if status == "D"],
    )
