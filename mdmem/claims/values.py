"""The values of definitions, as in "`MAX_RETRIES` is 3". The claim's sentence holds the value."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, Claim, Probe
from mdmem.claims.names import dotted_names
from mdmem.claims.note import Note
from mdmem.code.code_file import CodeFile
from mdmem.code.definition_lines import definition_starts
from mdmem.code.occurrences import is_parsed
from mdmem.code.paths import is_test
from mdmem.text.english import NUMBER_WORDS

_REACH = 80
_STATES_A_VALUE = re.compile(
    rf"(?<![\w.#-])-?\d|[\"“]\S|(?<!\w)'\S|\b(?:true|false|{'|'.join(NUMBER_WORDS)})\b|\ban? (?:second|minute|hour|day)"
    r"|(?:\b(?:is|be|to|of|returns?|defaults?)|[=:(]) ?`\S",
    re.IGNORECASE,
)


def read(note: Note) -> Iterator[Claim | None]:
    for word, parts in dotted_names(note):
        before, after = word.around
        if (
            word.place != "shell"
            and len(parts[-1]) > 2
            and _STATES_A_VALUE.search(f"{before[-_REACH:]} {after[:_REACH]}")
        ):
            owner = parts[-2] if parts[1:] and parts[-2][0].isupper() else ""
            yield note.claim(word, "value", parts[-1], owner, before + word.text + after)


def presence(probe: Probe, source: CodeFile) -> int:
    return (
        DEFINED
        if not is_test(source.path) and is_parsed(source) and any(True for _ in definition_starts(source, probe.name))
        else ABSENT
    )


KIND = Kind(read, presence=presence)
