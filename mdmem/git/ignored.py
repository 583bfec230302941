"""What git ignores in the work tree."""

from collections.abc import Sequence

from mdmem.git.repo import Repo, split_paths


def ignored_paths(repo: Repo, folders: Sequence[str]) -> set[str]:
    """The untracked files and folders that a pattern matches. What such a folder holds is not listed."""
    options = ("--porcelain", "-z", "--ignored=matching", "-unormal", "--no-renames", "--ignore-submodules=all")
    entries = split_paths(repo.run("status", *options, "--", *folders))
    return {entry[3:].rstrip("/") for entry in entries if entry.startswith("!! ")}


def unignored_files(repo: Repo) -> list[str]:
    """Every file that is tracked, or could be."""
    return split_paths(repo.run("ls-files", "-z", "--cached", "--others", "--exclude-standard"))
