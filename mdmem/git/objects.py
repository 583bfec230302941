"""Reading git's objects one by one, through a `git cat-file` process that stays open."""

import contextlib
import os
import weakref
from typing import TYPE_CHECKING, NamedTuple

from mdmem.git.repo import Repo

if TYPE_CHECKING:
    from subprocess import Popen

_CHUNK_BYTES = 1 << 20


class GitObject(NamedTuple):
    id: str
    kind: str
    size: int


class ObjectReader:
    """A name is an object's id, or `COMMIT:PATH`. The processes start on the first question and end on `close`."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._processes: dict[str, Popen[bytes]] = {}
        weakref.finalize(self, _stop, self._processes)

    def find(self, name: str) -> GitObject | None:
        """Return None if this clone has no such object."""
        return self._ask("--batch-check", name)

    def read(self, name: str, most_bytes: int) -> bytes | None:
        """Return None if this clone has no such object, or if it is larger than `most_bytes`."""
        if (found := self._ask("--batch", name)) is None:
            return None
        output = self._processes["--batch"].stdout
        assert output
        if found.size <= most_bytes:
            return output.read(found.size + 1)[:-1]
        for start in range(0, found.size + 1, _CHUNK_BYTES):
            output.read(min(_CHUNK_BYTES, found.size + 1 - start))
        return None

    def close(self) -> None:
        _stop(self._processes)

    def _ask(self, mode: str, name: str) -> GitObject | None:
        if "\n" in name or "\0" in name:
            return None
        if mode not in self._processes:
            self._processes[mode] = self._repo.start("cat-file", mode)
        process, header = self._processes[mode], b""
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError):
            process.stdin.write(os.fsencode(name) + b"\n")
            process.stdin.flush()
            header = process.stdout.readline()
        if not header:
            # In a partial clone, git ends at the first object that was not fetched.
            _stop({mode: self._processes.pop(mode)})
        fields = header.split()
        is_found = len(fields) == 3 and fields[2].isdigit()
        return GitObject(fields[0].decode(), fields[1].decode(), int(fields[2])) if is_found else None


def _stop(processes: "dict[str, Popen[bytes]]") -> None:
    while processes:
        with contextlib.suppress(OSError), processes.popitem()[1] as process:
            process.kill()
