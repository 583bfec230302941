"""What stands after a dot, as in `glob::parse_glob` or `config.timeout`. The owner may be a module or a variable."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.names import counted_occurrences, dotted_names, is_used
from mdmem.claims.note import Note
from mdmem.claims.spelling import is_distinctive
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import occurrences
from mdmem.code.roles import configures_a_tool


def read(note: Note) -> Iterator[Claim | None]:
    """The claim's sentence is the first part, if there are more than two."""
    for word, parts in dotted_names(note):
        if parts[1:]:
            yield note.claim(word, "attribute", parts[-1], parts[-2], parts[0] if parts[2:] else "")


def presence(probe: Probe, source: CodeFile) -> int:
    level = ABSENT
    for each in counted_occurrences(source, probe.name):
        if each.role in ("definition", "field") or (each.is_whole_string and is_distinctive(probe.name)):
            return DEFINED if _is_owners(probe, source) and not configures_a_tool(source.path) else USED
        level = level if each.role == "local" else USED
    return level


def _is_owners(probe: Probe, source: CodeFile) -> bool:
    is_module = (
        probe.owner.lower() in re.split(r"[/._]+", source.path.lower()) or f"/{probe.owner}." in f"/{source.path}"
    )
    defining = (each.role in ("definition", "field") for each in occurrences(source, probe.owner, binding=True))
    return is_module or is_distinctive(probe.name) or any(defining)


KIND = Kind(read, presence=presence, is_used=is_used)
