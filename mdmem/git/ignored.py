"""What git ignores in the work tree."""

from collections.abc import Sequence

from mdmem.git.repo import Repo, split_paths


def all_ignored_paths(repo: Repo) -> set[str]:
    """Return the untracked files and folders that a pattern matches. What such a folder holds is not listed.

    Unlike `ignored_paths`, this compares no tracked file, and so runs no filter that may be missing.
    """
    output = repo.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    paths = {path.rstrip("/") for path in split_paths(output)}
    # Git also lists a folder whose files all happen to be ignored, along with them. A new file there may not be.
    return paths - {path.rpartition("/")[0] for path in paths}


def ignored_paths(repo: Repo, folders: Sequence[str]) -> set[str]:
    """Return the ignored files and folders under `folders`. What an ignored folder holds is not listed."""
    options = ("--porcelain", "-z", "--ignored=matching", "-unormal", "--no-renames", "--ignore-submodules=all")
    entries = split_paths(repo.run("status", *options, "--", *folders))
    return {entry[3:].rstrip("/") for entry in entries if entry.startswith("!! ")}


def ignored_files(repo: Repo, folders: Sequence[str]) -> set[str]:
    """Each untracked file under `folders` that git ignores, in submodules too."""
    found = set(split_paths(repo.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *folders)))
    for path, inner in repo.submodules().items():
        inside = [each[len(path) + 1 :] or "." for each in folders if f"{each}/".startswith(f"{path}/")]
        found |= {f"{path}/{file}" for file in ignored_files(inner, inside)} if inner and inside else set()
    return found


def unignored_files(repo: Repo) -> list[str]:
    """Every file that is tracked, or could be."""
    return split_paths(repo.run("ls-files", "-z", "--cached", "--others", "--exclude-standard"))
