"""The files of a commit, and those of the work tree that git leaves alone."""

from typing import NamedTuple

from mdmem.git.repo import Repo, split_paths


class Blob(NamedTuple):
    id: str
    size: int
    regular: bool
    """False for a symlink and a submodule."""


def blobs_at(repo: Repo, commit: str) -> dict[str, Blob]:
    blobs = {}
    for entry in split_paths(repo.run("ls-tree", "-r", "-l", "-z", commit)):
        details, _, path = entry.partition("\t")
        mode, _, object_id, size = details.split()
        blobs[path] = Blob(object_id, int(size) if size.isdigit() else 0, mode.startswith("100") and size.isdigit())
    return blobs


def exists_at(repo: Repo, commit: str, path: str) -> bool:
    return bool(repo.run("ls-tree", "-z", commit, "--", path))


def paths_containing(repo: Repo, commit: str, text: str) -> list[str]:
    found = repo.run("grep", "-l", "-z", "-F", "--no-textconv", "-e", text, commit, "--", ok=(0, 1))
    return [name.removeprefix(f"{commit}:") for name in split_paths(found)]


def is_ignored(repo: Repo, path: str) -> bool:
    """A tracked file is not, and the path need not exist."""
    return bool(repo.run("--no-literal-pathspecs", "check-ignore", "--", path, ok=(0, 1)))


def ignored_paths(repo: Repo) -> list[str]:
    """Ignored files, and ignored folders in place of what they hold."""
    output = repo.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return [path.rstrip("/") for path in split_paths(output)]
