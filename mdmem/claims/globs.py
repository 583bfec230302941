"""Sets of files, as in `tools/*.sh`. The owner is the note's folder."""

import posixpath
from collections.abc import Iterator

from mdmem.claims.kind import Kind, PathSet
from mdmem.claims.model import Claim, Probe
from mdmem.claims.note import Note
from mdmem.claims.paths import path_words
from mdmem.code.paths import covers, split_glob


def read(note: Note) -> Iterator[Claim | None]:
    for word, path in path_words(note):
        # `*.sql` speaks of a kind of file, and not of a place.
        if ("*" in path or "{" in path) and split_glob(path.lstrip("/"))[0]:
            yield note.claim(word, "glob", path.lstrip("/"), note.folder)


def paths(probe: Probe, known: PathSet) -> list[str]:
    fixed, rest = split_glob(probe.name)
    folders = known.ending_with(fixed)
    inside = [path for path in known.files if path.startswith(tuple(folders))] if folders else []
    return [path for path in inside if any(covers(posixpath.join(folder, rest), path) for folder in folders)]


KIND = Kind(read, paths=paths)
