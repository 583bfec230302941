"""The files of a commit, and the ids that git gives to content."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdmem.git.pathspecs import GLOB
from mdmem.git.repo import Repo, split_paths
from mdmem.model.globs import Globs, split_fixed

_BLOBS_PER_CALL = 200
_LINK, _SUBMODULE = "120000", "160000"
_MAX_LINKS, _LONGEST_LINK = 8, 4096


class TreeEntry(NamedTuple):
    mode: str
    id: str

    @property
    def is_regular(self) -> bool:
        return self.mode.startswith("100")

    @property
    def is_submodule(self) -> bool:
        return self.mode == _SUBMODULE


def blob_id(content: bytes, *, like: str = "") -> str:
    """Git's id for `content`, in the hash that the object id `like` uses."""
    import hashlib

    algorithm = "sha256" if len(like) == 64 else "sha1"
    return hashlib.new(algorithm, b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def tree_entries(repo: Repo, commit: str, folders: Sequence[str] = ()) -> dict[str, TreeEntry]:
    """All files under `folders`, or all there are. A submodule stands for itself only if its commit is not here."""
    if globs := [each.removeprefix(GLOB) for each in folders if each.startswith(GLOB)]:
        # `ls-tree` takes no globs.
        plain, matcher = [each for each in folders if not each.startswith(GLOB)], Globs(globs)
        below = tree_entries(repo, commit, sorted({split_fixed(glob)[0] for glob in globs}))
        matching = {path: entry for path, entry in below.items() if matcher.matches(path)}
        return matching | (tree_entries(repo, commit, plain) if plain else {})
    submodules = repo.submodules()
    around = [path for path in submodules if any(folder.startswith(f"{path}/") for folder in folders)]
    entries: dict[str, TreeEntry] = {}
    for path, entry in _ls_tree(repo, commit, [*folders, *around]).items():
        if entry.is_submodule and (inner := submodules.get(path)) and inner.commit_of(entry.id):
            inside = [each.removeprefix(f"{path}/") for each in folders if each.startswith(f"{path}/")]
            is_whole = any(each in (".", "", path) or path.startswith(f"{each}/") for each in folders)
            listed = _ls_tree(inner, entry.id, () if is_whole else inside)
            entries |= {f"{path}/{name}": each for name, each in listed.items()}
        else:
            entries[path] = entry
    return entries


def list_tree(repo: Repo, commit: str, folders: Sequence[str]) -> dict[str, str]:
    """The blob id of each regular file under `folders`, by path."""
    return {path: entry.id for path, entry in tree_entries(repo, commit, folders).items() if entry.is_regular}


def own_files(repo: Repo, commit: str) -> dict[str, str]:
    """The blob id of each regular file that is not in a submodule."""
    records = (record.partition("\t") for record in os.fsdecode(repo.run("ls-tree", "-r", "-z", commit)).split("\0"))
    return {path: details[12:] for details, _, path in records if details.startswith("100")}


def real_path_at(repo: Repo, commit: str, path: str) -> str:
    """Where `path` leads in a commit, through symbolic links. A link out of the repository is not followed."""
    for _ in range(_MAX_LINKS):
        names = path.split("/")
        starts = ["/".join(names[: count + 1]) for count in range(len(names))]
        listed = _parse_tree(repo.run("ls-tree", "-z", "-t", commit, "--", *starts))
        link = next((start for start in starts if start in listed and listed[start].mode == _LINK), None)
        target = read_small_blobs(repo, [listed[link].id], _LONGEST_LINK) if link else {}
        if not (link and target):
            break
        real = posixpath.normpath(posixpath.join(posixpath.dirname(link), os.fsdecode(*target.values())))
        if real.split("/")[0] in ("", ".."):
            break
        path = posixpath.normpath(real + path.removeprefix(link))
    return path


def _ls_tree(repo: Repo, commit: str, folders: Sequence[str]) -> dict[str, TreeEntry]:
    return _parse_tree(repo.run("ls-tree", "-r", "-z", commit, "--", *folders))


def _parse_tree(output: bytes) -> dict[str, TreeEntry]:
    records = (record.partition("\t") for record in split_paths(output))
    return {path: TreeEntry(details[:6], details.rpartition(" ")[2]) for details, _, path in records}


def is_ancestor(repo: Repo, commit: str, of: str) -> bool:
    return not repo.run("rev-list", "--max-count=1", commit, f"^{of}", "--")


def blob_sizes(repo: Repo, blobs: Sequence[str]) -> dict[str, int]:
    """The size of each blob that the repository has."""
    if repo.is_partial():
        # `cat-file` gives up at the first blob that was not fetched.
        listing = ("rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin")
        blobs = (
            repo.run(*listing, stdin="\n".join(filter(lambda blob: blob.strip("0"), blobs)).encode()).decode().split()
        )
    lines = repo.run("cat-file", "--batch-check", stdin="\n".join(blobs).encode()).decode().splitlines()
    return {fields[0]: int(fields[2]) for fields in map(str.split, lines) if len(fields) == 3}


def read_blobs(repo: Repo, blobs: Sequence[str]) -> Iterator[bytes]:
    """The content of each blob, in order. All must exist."""
    for first in range(0, len(blobs), _BLOBS_PER_CALL):
        output = repo.run("cat-file", "--batch", stdin="\n".join(blobs[first : first + _BLOBS_PER_CALL]).encode())
        position = 0
        while position < len(output):
            start = output.index(b"\n", position) + 1
            end = start + int(output[position:start].split()[2])
            yield output[start:end]
            position = end + 1


def read_small_blobs(repo: Repo, blobs: Sequence[str], most_bytes: int) -> dict[str, bytes]:
    """The content of those blobs that the repository has and that are no larger."""
    sizes = blob_sizes(repo, blobs) if blobs else {}
    small = [blob for blob, size in sizes.items() if size <= most_bytes]
    return dict(zip(small, read_blobs(repo, small), strict=True))


def tracked_files_named(repo: Repo, ending: str) -> list[str]:
    """The tracked paths whose last parts are `ending`."""
    suffix = b"/" + os.fsencode(ending)
    return [os.fsdecode(path) for path in repo.run("ls-files", "-z").split(b"\0") if path.endswith(suffix)]
