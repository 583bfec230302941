"""Things that a file or a folder defines by its name, as `skills/ship-it/` does `ship-it`."""

import re
from collections.abc import Iterator

from mdmem.claims import settings
from mdmem.claims.kind import Kind, PathSet
from mdmem.claims.model import Claim, Probe
from mdmem.claims.note import Note
from mdmem.code.paths import is_test

_STEM = re.compile(r"/?[a-z][a-z\d]*(?:-[a-z\d]+)+")


def read(note: Note) -> Iterator[Claim | None]:
    for word in note.spans:
        if _STEM.fullmatch(word.text):
            name = word.text.lstrip("/")
            yield note.claim(word.part(word.text.index(name), name), "stem", name)


def paths(probe: Probe, known: PathSet) -> list[str]:
    return [path for path in known.with_stem(probe.name) if not is_test(path)]


KIND = Kind(read, wider_spellings=settings.KIND.wider_spellings, presence=settings.presence, paths=paths)
