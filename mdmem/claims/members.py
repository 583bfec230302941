"""The members of a type, as in `Client.send()`."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.names import dotted_names
from mdmem.claims.note import Note
from mdmem.code.code_file import CodeFile
from mdmem.code.definition_lines import definition_starts, type_declarations
from mdmem.code.occurrences import is_parsed, occurrences, stands_in_code
from mdmem.code.paths import is_test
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
    declarations = type_declarations(source, owner)
    # Go, Rust and C++ give a type members outside of its declaration.
    may_have = declarations or re.search(
        rb"(?m)^(?:func|impl|extension)\b.*\b%s\b|\b%s::" % ((owner.encode(),) * 2), source.utf8
    )
    is_a_variable = next(definition_starts(source, owner), None) is not None
    for each in occurrences(source, name, binding=True) if may_have or is_a_variable else ():
        if each.role in ("definition", "field") and _is_inside(source, probe, each.offset):
            is_declared = declarations or any(o.role == "definition" for o in occurrences(source, owner, binding=True))
            return DEFINED if is_declared else USED
    is_accessed = any(stands_in_code(source, f"{owner}{mark}{name}") for mark in _ACCESS)
    is_called = is_accessed and any(each.role == "use" for each in occurrences(source, name))
    return USED if is_called or any(map(_INHERITS.match, declarations)) else ABSENT


def is_used(probe: Probe, source: CodeFile) -> bool:
    """Recognise `Owner.name`, or a definition of the name in the indented block of the owner's."""
    if any(stands_in_code(source, f"{probe.owner}{mark}{probe.name}") for mark in _ACCESS) and not is_test(source.path):
        return True
    content, members = source.utf8, list(definition_starts(source, probe.name))
    for start in definition_starts(source, probe.owner) if members else ():
        margin = re.match(rb"[ \t]*", content[start : start + 80])
        end = re.compile(rb"\n[ \t]{0,%d}[\w@}]" % len(margin[0] if margin else b"")).search(content, start)
        if any(start < each < (end.start() if end else len(content)) for each in members):
            return True
    return False


def _is_inside(source: CodeFile, probe: Probe, offset: int) -> bool:
    if source.language is None:
        return True
    return is_parsed(source) and probe.owner in scopes_at(source.tree, offset)


KIND = Kind(read, lambda probe: [f"{probe.owner} {probe.name}"], lambda probe: [probe.owner], presence, is_used=is_used)
