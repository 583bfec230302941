"""Parameters and options with plain names, as in `proxies=` or "the `verify` argument"."""

import re
from collections.abc import Iterator

from mdmem.claims import names
from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.note import Note
from mdmem.claims.spelling import is_distinctive
from mdmem.code.code_file import CodeFile
from mdmem.code.paths import is_test
from mdmem.code.roles import configures_a_tool

_NAME = re.compile(r"[a-z_][a-z\d_]{2,}=?")
_CALLED_A_PARAMETER = re.compile(r"` (?:arg(?:ument)?|param(?:eter)?|kwarg|keyword|option|setting|attribute|field)\b")


def read(note: Note) -> Iterator[Claim | None]:
    for word in note.words:
        if word.place != "shell" and _NAME.fullmatch(word.text):
            name = word.text.removesuffix("=")
            if name != word.text or _CALLED_A_PARAMETER.match(word.around[1]):
                yield note.claim(word._replace(text=name), "parameter", name)


def presence(probe: Probe, source: CodeFile) -> int:
    if is_distinctive(probe.name):
        return names.presence(probe, source)
    # Tests have variables of every ordinary name.
    roles = set() if is_test(source.path) else {each.role for each in names.counted_occurrences(source, probe.name)}
    is_own = not roles.isdisjoint(("parameter", "field", "definition")) and not configures_a_tool(source.path)
    return DEFINED if is_own else USED if roles - {"local"} else ABSENT


KIND = Kind(
    read,
    presence=presence,
    is_used=lambda probe, source: is_distinctive(probe.name) and names.is_used(probe, source),
    shown=lambda _, text: f"{text}=",
)
