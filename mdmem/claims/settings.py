"""Settings, events and other names that code keeps as strings or keys, as in `soft-wrap` or `editor.wrap-at`."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.note import Note
from mdmem.claims.spelling import UNMISTAKABLE_FILE, derived_spellings
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import occurrences
from mdmem.code.paths import is_test
from mdmem.code.roles import configures_a_tool

# A host's name is somebody else's.
_SETTING = re.compile(r"(?!.*\.(?:com|org|net|io)$)[a-zA-Z@][\w@-]*(?:[.:-][\w-]+)+")


def read(note: Note) -> Iterator[Claim | None]:
    for word in note.words:
        if word.place != "shell" and _SETTING.fullmatch(word.text) and not UNMISTAKABLE_FILE.fullmatch(word.text):
            yield note.claim(word, "setting", word.text)


def presence(probe: Probe, source: CodeFile) -> int:
    if is_test(source.path):
        return ABSENT
    level = ABSENT
    for each in occurrences(source, probe.name, r"[\w-]"):
        if (each.is_whole_string or each.role == "field") and not configures_a_tool(source.path):
            return DEFINED
        level = USED
    return USED if level or any(any(occurrences(source, each)) for each in derived_spellings(probe.name)) else ABSENT


KIND = Kind(
    read,
    # In quotes, a name with dots is one word of the vocabulary.
    lambda probe: [f'"{probe.name}"'],
    lambda probe: [probe.name, *derived_spellings(probe.name)],
    presence,
)
