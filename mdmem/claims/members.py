"""The members of a type, as in `Client.send()`."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.names import dotted_names
from mdmem.claims.note import Note
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import occurrences

_ACCESS = (".", "::", "->")
# What a class inherits or is given by a macro cannot be seen from its own file.
_INHERITS = re.compile(r"(?:\[.*\]|<.*>)?(?:\((?!object\)|\))| ?[:<] \w| extends )")


def read(note: Note) -> Iterator[Claim | None]:
    for word, parts in dotted_names(note):
        if parts[1:] and parts[-2][0].isupper():
            yield note.claim(word, "member", parts[-1], parts[-2])


def presence(probe: Probe, source: CodeFile) -> int:
    _, name, owner = probe
    owners = [each for each in occurrences(source, owner) if each.role not in ("string", "sentence")]
    declarations = [each for each in owners if each.role == "definition"]
    level = USED if any(_INHERITS.match(each.after) for each in declarations) else ABSENT
    for each in occurrences(source, name) if owners else ():
        if each.role in ("definition", "field"):
            if declarations and _is_inside(source, probe, each.offset):
                return DEFINED
            level = max(level, USED if not declarations and _is_inside(source, probe, each.offset) else ABSENT)
        elif each.role == "use" and each.before.endswith(tuple(owner + mark for mark in _ACCESS)):
            level = USED
    return level


def _is_inside(source: CodeFile, probe: Probe, offset: int) -> bool:
    if source.language is None:
        return True
    line = source.utf8.count(b"\n", 0, offset)
    return any(probe.owner in symbol.names for symbol in source.symbols_at([(line, line + 1)]))


KIND = Kind(read, lambda probe: [probe.owner], presence)
