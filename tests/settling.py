"""Waiting until a store counts as unchanged."""

import time

from mdmem.files.signatures import is_settled


def settle(repo, cwd="."):
    """A file indexed within a clock tick of being written is read again, under the lock, by the next command."""
    while not all(is_settled(path.lstat()) for path in (repo.root, *repo.root.rglob("*"))):
        time.sleep(0.02)
    repo.run("index", cwd=cwd)
