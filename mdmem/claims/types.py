"""The definition of a type. No claim has this kind: a rule asks for it to learn whether a member's owner is ours."""

import re

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, Probe
from mdmem.code.code_file import CodeFile
from mdmem.code.definition_lines import type_declarations

# An alias has the members of another type, and a generic one may have its argument's.
_BORROWS = re.compile(r"\s*[=<\[]| [\w.*]+$")


def presence(probe: Probe, source: CodeFile) -> int:
    return ABSENT if all(map(_BORROWS.match, type_declarations(source, probe.name))) else DEFINED


KIND = Kind(lambda _: (), presence=presence)
