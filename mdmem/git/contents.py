"""The files of a commit, and those of the work tree that git leaves alone."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mdmem.git.repo import Repo, split_paths
from mdmem.git.trees import TreeEntry, blob_sizes, tree_entries


class Blob(NamedTuple):
    id: str
    size: int
    regular: bool
    """False for a symlink and a submodule."""
    available: bool = True
    """False for a file that a partial clone has not fetched, and for a submodule whose commit is not here."""


def blobs_at(repo: Repo, commit: str) -> dict[str, Blob]:
    return _with_sizes(repo, tree_entries(repo, commit))


def outside_sparse_checkout(repo: Repo, folders: Sequence[str] = ()) -> dict[str, Blob]:
    """The tracked files that a sparse checkout keeps out of the work tree."""
    if not repo.is_sparse():
        return {}
    records = (record.partition("\t") for record in split_paths(repo.run("ls-files", "-z", "-t", "-s", "--", *folders)))
    skipped = {path: TreeEntry(*details.split()[1:3]) for details, _, path in records if details.startswith("S ")}
    return _with_sizes(repo, {path: each for path, each in skipped.items() if not os.path.lexists(repo.root / path)})


def _with_sizes(repo: Repo, entries: Mapping[str, TreeEntry]) -> dict[str, Blob]:
    files = [entry.id for entry in entries.values() if not entry.is_submodule]
    sizes = blob_sizes(repo, files) if files else {}
    return {
        path: Blob(each.id, sizes.get(each.id, 0), each.is_regular, each.id in sizes) for path, each in entries.items()
    }


def exists_at(repo: Repo, commit: str, path: str) -> bool:
    return bool(repo.run("ls-tree", "-z", commit, "--", path))


def paths_containing(repo: Repo, commit: str, text: str) -> list[str]:
    found = repo.run("grep", "-l", "-z", "-F", "--no-textconv", "-e", text, commit, "--", ok=(0, 1))
    return [name.removeprefix(f"{commit}:") for name in split_paths(found)]


def is_ignored(repo: Repo, path: str) -> bool:
    """A tracked file is not, and the path need not exist."""
    return bool(repo.run("--no-literal-pathspecs", "check-ignore", "--", path, ok=(0, 1)))


def ignored_among(repo: Repo, paths: Collection[str]) -> set[str]:
    """Those that git would ignore, as files or as folders."""
    listed = b"".join(os.fsencode(f"./{path}\0./{path}/\0") for path in paths)
    arguments = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
    found = split_paths(repo.run(*arguments, stdin=listed, ok=(0, 1, 128))) if paths else []
    return {path.removeprefix("./").rstrip("/") for path in found}
