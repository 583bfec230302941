"""The definition of a type. No claim has this kind: a rule asks for it to learn whether a member's owner is ours."""

import re

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, Probe
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import occurrences

_DECLARER = re.compile(r"\b(?:class|struct|enum|interface|trait|record|type|object|module) $")
# An alias has the members of another type, and a generic one may have its argument's.
_BORROWS = re.compile(r"\s*[=<\[]| [\w.*]+$")


def presence(probe: Probe, source: CodeFile) -> int:
    is_defined = (
        each.role == "definition" and _DECLARER.search(each.before) and not _BORROWS.match(each.after)
        for each in occurrences(source, probe.name, binding=True)
    )
    return DEFINED if any(is_defined) else ABSENT


KIND = Kind(lambda _: (), presence=presence)
