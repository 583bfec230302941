"""The members of a type, as in `Client.send()`."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.names import dotted_names
from mdmem.claims.note import Note
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import is_parsed, occurrences
from mdmem.code.syntax import scopes_at

_ACCESS = (".", "::", "->")
# What a class inherits or is given by a macro cannot be seen from its own file.
_INHERITS = re.compile(r"(?:\[.*\]|<.*>)?(?:\((?!object\)|\)|[\w, .]*Enum\))| ?[:<] \w| extends )")


def read(note: Note) -> Iterator[Claim | None]:
    for word, parts in dotted_names(note):
        if parts[1:] and parts[-2][0].isupper():
            yield note.claim(word, "member", parts[-1], parts[-2])


def presence(probe: Probe, source: CodeFile) -> int:
    _, name, owner = probe
    level = ABSENT
    for each in occurrences(source, name):
        if each.role in ("definition", "field") and _is_inside(source, probe, each.offset):
            if any(other.role == "definition" for other in occurrences(source, owner, binding=True)):
                return DEFINED
            level = USED
        elif each.role == "use" and each.before.endswith(tuple(owner + mark for mark in _ACCESS)):
            level = USED
    declarations = (each for each in occurrences(source, owner, binding=True) if each.role == "definition")
    return USED if level or any(_INHERITS.match(each.after) for each in declarations) else ABSENT


def _is_inside(source: CodeFile, probe: Probe, offset: int) -> bool:
    if source.language is None:
        return True
    return is_parsed(source) and probe.owner in scopes_at(source.tree, offset)


KIND = Kind(read, lambda probe: [f"{probe.owner} {probe.name}"], lambda probe: [probe.owner], presence)
