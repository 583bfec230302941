"""Checking that many files still have their recorded signatures, on the cores that Python's start-up leaves idle.

Git's own listing of changes takes as much CPU time as this, and is blind to ignored and assume-unchanged files.
"""

import contextlib
import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from mdmem.files.signatures import signature_of

Batch = tuple[str, bytes, int]
"""A folder, the paths of some files below it with a zero byte between them, and the hash of their signatures."""

_FEWEST_IN_A_BATCH, _MOST_BATCHES = 500, 256
_FEWEST_BATCHES_FOR_A_CHILD, _BATCHES_PER_CHILD, _MOST_CHILDREN = 5, 30, 7


def batches_of(signatures: Mapping[str, int]) -> list[Batch]:
    """Split the files into at most 256 batches, so that one byte in a pipe can name a batch."""
    paths, values, batches = list(signatures), tuple(signatures.values()), []
    size = max(_FEWEST_IN_A_BATCH, len(paths) // _MOST_BATCHES + 1)
    for start in range(0, len(paths), size):
        some = paths[start : start + size]
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(min(some), max(some), strict=False))
        folder = posixpath.dirname("".join(character for character, _ in shared))
        skipped = len(posixpath.join(folder, ""))
        names = os.fsencode("\0".join([path[skipped:] for path in some]))
        batches.append((folder, names, hash(values[start : start + size])))
    return batches


class Recheck:
    """One check of the files under `root`. It is good for one answer, since they may change at any time after it."""

    def __init__(self, root: str, batches: Sequence[Batch]) -> None:
        self.root, self.batches = root, batches
        self._queue: int | None = None
        self._children: list[int] = []

    def start(self) -> None:
        """Fork children that take batches from a queue. Only a process with one thread may do this."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        count = min(cores - 1, len(self.batches) // _BATCHES_PER_CHILD + 1, _MOST_CHILDREN)
        if not count or len(self.batches) < _FEWEST_BATCHES_FOR_A_CHILD:
            return
        with contextlib.suppress(OSError):
            queue, filling = os.pipe()
            with open(filling, "wb") as file:
                file.write(bytes(range(len(self.batches))))
            self._queue = queue
            for _ in range(count):
                self._children.append(os.fork() or self._work_as_child())

    def finish(self) -> bool:
        """Check the batches that no child has taken, and say whether all the files are unchanged."""
        if self._queue is None:
            return all(map(self._is_unchanged, self.batches))
        is_unchanged = all(map(self._is_unchanged, self._queued()))
        return self.stop() and is_unchanged

    def stop(self) -> bool:
        """Wait for the children. One that found a change, or that died, makes the result false."""
        if self._queue is not None:
            os.read(self._queue, _MOST_BATCHES)
            os.close(self._queue)
        children, self._children, self._queue = self._children, [], None
        return not any(list(map(_has_failed, children)))

    def _work_as_child(self) -> int:
        status = 1
        try:
            status = int(not all(map(self._is_unchanged, self._queued())))
            if status and self._queue is not None:
                os.read(self._queue, _MOST_BATCHES)
        finally:
            os._exit(status)

    def _queued(self) -> Iterator[Batch]:
        while self._queue is not None and (number := os.read(self._queue, 1)):
            yield self.batches[number[0]]

    def _is_unchanged(self, batch: Batch) -> bool:
        folder, names, expected = batch
        try:
            descriptor, stat = os.open(os.path.join(self.root, folder), os.O_RDONLY | os.O_DIRECTORY), os.stat
            try:
                signatures = [signature_of(stat(name, dir_fd=descriptor)) for name in names.split(b"\0")]
            finally:
                os.close(descriptor)
        except OSError:
            return False
        return hash(tuple(signatures)) == expected


def _has_failed(child: int) -> bool:
    try:
        return os.waitpid(child, 0)[1] != 0
    except ChildProcessError:  # Whoever started us ignores SIGCHLD, so the child's verdict is lost.
        return True
