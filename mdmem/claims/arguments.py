"""What follows a program's name, as in `shop wait-done --quiet`. The owner is the program, which may not be ours.

The claim's sentence is the program's first argument.
"""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.note import DATA, Note
from mdmem.claims.spelling import FLAG, derived_spellings
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import occurrences
from mdmem.code.paths import is_test
from mdmem.code.roles import is_settings

_COMMAND = re.compile(
    r"(?:^\s*(?:\$ )?|[|;&] *)(?:\w+=\S* +)*(?:(?:npx|bunx|uvx|uv run|python3? -m|sudo) +)?(?:\./(?:\w+/)*)?"
    r"(?P<program>[a-z][\w-]*)(?P<rest> [^|;&]*)"
)
_SUBCOMMAND = re.compile(r"[a-z]{2,}(?:-[a-z]+)*")
# What comes after a quote or after `--` is meant for another program.
_FOR_OTHERS = re.compile(r"""["'`]| -- |\$\(""")


def read(note: Note) -> Iterator[Claim | None]:
    # A note that shows how to set up an alias goes on to use it.
    data = "\n".join(each.block.text for each in note.passages if each.language in DATA)
    aliases = set(re.findall(r"(?m)^[ \t]*\"?([\w-]+)\"?[ \t]*[=:][ \t]*[\"']", data))
    for command in note.commands:
        for found in _COMMAND.finditer(command.text) if command.place != "listing" else ():
            for index, each in enumerate(re.finditer(r"[^\s=\[\]]+", _FOR_OTHERS.split(found["rest"])[0])):
                if FLAG.fullmatch(each[0]) or (not index and _SUBCOMMAND.fullmatch(each[0]) and each[0] not in aliases):
                    word = command.part(found.start("rest") + each.start(), each[0])
                    yield note.claim(word, "argument", word.text, found["program"], found["rest"].split()[0][:80])


def spellings(probe: Probe) -> list[str]:
    return [probe.name, probe.name.capitalize(), *derived_spellings(probe.name)]


def presence(probe: Probe, source: CodeFile) -> int:
    """A subcommand is a string, or a function or a variant from whose name the parser derives it."""
    if is_test(source.path) or is_settings(source.path):
        return ABSENT
    level = ABSENT
    for each in (each for word in spellings(probe) for each in occurrences(source, word, r"[\w-]")):
        if each.is_whole_string or each.role in ("definition", "field") or each.before.endswith('"'):
            return DEFINED
        level = USED if each.role != "sentence" or source.language == "bash" else level
    return level


KIND = Kind(read, spellings, presence=presence, shown=lambda probe, text: f"{probe.owner} {text}")
