"""The files that relative links, images and an agent file's `@imports` lead to."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from mdmem.claims.kind import Kind
from mdmem.claims.model import Claim
from mdmem.claims.note import Note, Word
from mdmem.code.paths import inside_path


def targets(note: Note) -> Iterator[tuple[Word, str, str]]:
    """Yield each link into the repository: its path as written, that path from the top, and its fragment."""
    for word in note.links:
        written, fragment = re.split(r"[#?]", word.text)[0], word.text.partition("#")[2]
        if not re.match(r"[a-zA-Z][\w+.-]*:|//", written):
            # A slash command's `@file` starts from where the agent runs, and not from the command's folder.
            is_from_top = "/commands/" in note.path and note.lines[word.line][: word.column].endswith("@")
            joined = written[1:] if written[:1] == "/" else posixpath.join("" if is_from_top else note.folder, written)
            path = inside_path(unquote(joined)) if written else note.path
            if path and path != ".":
                yield word._replace(text=written), path, fragment


def read(note: Note) -> Iterator[Claim | None]:
    return (note.claim(word, "link", path) for word, path, _ in targets(note) if word.text)


KIND = Kind(read, paths=lambda probe, _: [probe.name])
