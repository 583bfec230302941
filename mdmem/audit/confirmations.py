"""Claims that a reader has found true. Each stays out of the queue until its words or its evidence change.

Each is a small file in the store, named after its content, so the team shares them and branches never collide. It holds
paths and hashes, and no text of a note or of the code.
"""

import os
from collections import defaultdict
from collections.abc import Sequence

from mdmem.audit.report import Evidence
from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.code.definition_lines import block_at
from mdmem.workspace import Workspace
from mdmem.writing.disk import Disk

FOLDER = ".audited"

_HASH_LENGTH = 12


class Confirmations:
    def __init__(self, workspace: Workspace, checkout: Checkout) -> None:
        self._checkout, self._folder = checkout, f"{workspace.store}/{FOLDER}".removeprefix("./")
        self._files = defaultdict(list)
        for name in sorted(os.listdir(workspace.root / self._folder)) if checkout.is_folder(self._folder) else ():
            self._files[name.partition("-")[0]].append(f"{self._folder}/{name}")

    def holds(self, key: str) -> bool:
        files = filter(None, map(self._checkout.source, self._files.get(key, ())))
        return any(all(map(self._is_unchanged, filter(None, map(str.strip, file.lines[1:])))) for file in files)

    def record(self, disk: Disk, key: str, note: str, evidence: Sequence[Evidence]) -> str:
        """Write the confirmation in place of any earlier one, and return its path."""
        rows = [f"{self._hashes(each.path, each.line - 1)} {each.path}" for each in evidence]
        # The team gets this file, and must not learn even the name of a note that is private or that git ignores.
        named = note if note in self._checkout.visible else "a note that is not shared"
        content = "".join(f"{row}\n" for row in [f"A line of {named} was found true, given:", *sorted(set(rows))])
        path = f"{self._folder}/{key}-{digest(content)[:6]}.txt"
        for earlier in self._files.pop(key, ()):
            if earlier != path:
                disk.remove(earlier)
        disk.write(path, content.encode(errors="replace"))
        return path

    def _hashes(self, path: str, index: int) -> str:
        """One for the line, by which it is found again, and one for the block that it opens."""
        source = self._checkout.source(path)
        block = block_at(self._checkout.quoted_lines(source), index) if source else []
        return f"{_hash(block[:1])} {_hash(block)}"

    def _is_unchanged(self, row: str) -> bool:
        first, whole, path = (*row.split(" ", 2), "", "")[:3]
        source = self._checkout.source(path)
        lines = self._checkout.quoted_lines(source) if source else []
        starts = (index for index, line in enumerate(lines) if _hash([line]) == first)
        return any(_hash(block_at(lines, index)) == whole for index in starts)


def _hash(lines: Sequence[str]) -> str:
    return digest("".join("".join(lines).split()))[:_HASH_LENGTH]
