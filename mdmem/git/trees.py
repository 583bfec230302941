"""The files of a commit, and the ids that git gives to content."""

import hashlib
import os
from collections.abc import Iterator, Sequence

from mdmem.git.repo import Repo, split_paths

_BLOBS_PER_CALL = 200


def blob_id(content: bytes, *, like: str = "") -> str:
    """Git's id for `content`, in the hash that the object id `like` uses."""
    algorithm = "sha256" if len(like) == 64 else "sha1"
    return hashlib.new(algorithm, b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def list_tree(repo: Repo, commit: str, folders: Sequence[str]) -> dict[str, str]:
    """The blob id of each regular file under `folders`, by path."""
    records = split_paths(repo.run("ls-tree", "-r", "-z", commit, "--", *folders))
    files = (record.partition("\t") for record in records if record.startswith("100"))
    return {path: details.rpartition(" ")[2] for details, _, path in files}


def is_ancestor(repo: Repo, commit: str, of: str) -> bool:
    return not repo.run("rev-list", "--max-count=1", commit, f"^{of}", "--")


def blob_sizes(repo: Repo, blobs: Sequence[str]) -> dict[str, int]:
    """The size of each blob that the repository has."""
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
