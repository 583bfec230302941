"""The files that relative links and images lead to."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from mdmem.claims.kind import Kind
from mdmem.claims.model import Claim
from mdmem.claims.note import Note
from mdmem.code.paths import inside_path


def read(note: Note) -> Iterator[Claim | None]:
    for word in note.links:
        written = re.split(r"[#?]", word.text)[0]
        if written and not re.match(r"[a-zA-Z][\w+.-]*:|//", written):
            path = inside_path(unquote(written[1:] if written[0] == "/" else posixpath.join(note.folder, written)))
            yield note.claim(word._replace(text=written), "link", path) if path and path != "." else None


KIND = Kind(read, paths=lambda probe, _: [probe.name])
