"""Places within a file: `[steps](ops.md#rolling-back)` or `src/money.py:40`. The owner is the fragment, or `L40`."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mdmem.claims.kind import Kind
from mdmem.claims.links import targets
from mdmem.claims.model import Claim
from mdmem.claims.note import Note
from mdmem.code.paths import inside_path

_PATH_AND_LINE = re.compile(r"([\w@.+/-]+\.\w+):(\d{1,7})(?:[-:–]\d+)?")


def read(note: Note) -> Iterator[Claim | None]:
    for word, path, fragment in targets(note):
        if fragment:
            yield note.claim(word._replace(text=f"{word.text}#{fragment}"), "anchor", path, unquote(fragment))
    for word in note.spans:
        if (found := _PATH_AND_LINE.fullmatch(word.text)) and (file := inside_path(found[1])):
            yield note.claim(word, "anchor", file, f"L{found[2]}")


KIND = Kind(read)
