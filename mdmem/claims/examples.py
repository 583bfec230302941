"""The names that an example in a programming language uses and does not define.

The owner is what stands before the dot. For a keyword argument, whose text ends in `=`, it is the function.
"""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.names import counted_occurrences
from mdmem.claims.note import Note, Passage, Word
from mdmem.claims.spelling import is_distinctive
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import stands_in_code
from mdmem.code.paths import is_test
from mdmem.code.roles import is_settings

_NOT_CODE = re.compile(
    r'(?s)""".*?"""|/\*.*?\*/|`[^`]*`|(?<![^\s;])(?://|#(?![\[\w]))[^\n]*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''
)
_TOKEN = re.compile(r"(?:(?P<owner>\w*)(?P<dot>\.|::|->))?\b(?P<name>[^\W\d]\w*+)(?=(?P<after>\(|=(?!=)|: )?)|[()]")
_OWN = re.compile(
    r"\b(?:def|fn|func|function|class|struct|enum|type|interface|trait|let|const|va[lr]|void|as|mut"
    r"|func \([^()]*\))[ \t]+(\w+)"
    r"|(?m:^\s*(?:self\.|this\.)?(\w+)\s*(?::=|= |: [A-Za-z]))|\b(\w+)\([^()\n]*\)[^;\n(){}]*\{\s*\n"
)
_LONGEST_EXAMPLE = 20_000


def read(note: Note) -> Iterator[Claim | None]:
    fences = [each for each in note.passages if each.is_program and len(each.block.text) <= _LONGEST_EXAMPLE]
    own = {name for each in fences for found in _OWN.findall(each.block.text) for name in found if name}
    for passage in fences:
        for word, owner in _uses(note, passage):
            if owner[:1].isupper() and is_distinctive(owner) and not own.isdisjoint((owner, word.text)):
                # A reference page restates the repository's own types, and may get them wrong.
                yield note.claim(word, "member", word.text, owner)
            elif word.text not in own and (owner[:1].islower() or owner not in own):
                is_call = owner and word.around[1].startswith("(")
                yield note.claim(word, "example", word.text, owner, "call" if is_call and word.text.islower() else "")


def _uses(note: Note, passage: Passage) -> Iterator[tuple[Word, str]]:
    numbers, calls, last = passage.code_lines, list[str](), ""
    code = _NOT_CODE.sub(lambda found: re.sub(".", " ", found[0]), "\n".join(note.lines[numbers.start : numbers.stop]))
    for number, line in enumerate(code.split("\n"), numbers.start):
        for found in _TOKEN.finditer(line):
            name, owner = found["name"], found["owner"] or (last if found["dot"] else "")
            if not name:
                calls = [*calls, last] if found[0] == "(" else calls[:-1]
            elif found["after"] == "=" and not found["dot"] and calls and passage.language.startswith("py"):
                yield Word(f"{name}=", number, found.start("name"), "code", passage), calls[-1]
            elif _is_telling(name, owner, found):
                yield Word(name, number, found.start("name"), "code", passage), owner
            last = name or ""


def _is_telling(name: str, owner: str, token: re.Match[str]) -> bool:
    """A variable, or a member with an everyday name, tells nothing about the repository."""
    if token["dot"]:
        return is_distinctive(name) or owner[:1].isupper() or name[0].isupper() or token["after"] == "("
    return is_distinctive(name) and (token["after"] in ("(", ": ") or name[0].isupper())


def is_used(probe: Probe, source: CodeFile) -> bool:
    return not is_test(source.path) and stands_in_code(source, probe.name)


def presence(probe: Probe, source: CodeFile) -> int:
    roles = {each.role for each in counted_occurrences(source, probe.name)}
    is_own = not (is_test(source.path) or is_settings(source.path) or roles.isdisjoint(("definition", "field")))
    return DEFINED if is_own else USED if roles else ABSENT


KIND = Kind(read, presence=presence, is_used=is_used)
