"""The flags of the repository's own programs, as in `--dry-run`."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.note import Note
from mdmem.claims.spelling import FLAG, derived_spellings
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import Occurrence, occurrences
from mdmem.code.paths import is_test
from mdmem.code.roles import is_settings

# Parsers derive `--no-color` and `--disable-color` from `color`.
_SWITCHES = ("no", "enable", "disable", "with", "without")
_READS_FLAGS = re.compile(r"opt|arg|flag|switch|case|when|==|\beq\b|help|long|usage|\.on\b", re.IGNORECASE)
_TAGGED_FIELD = rb"\n\s*%s +\S+ +`[^`\n]*\b(?:help|short|arg|description):"
_RUNS_A_PROGRAM = re.compile(r"subprocess|exec|spawn|\brun\b|system\(|\.push\(|\.append\(|\.args?\(", re.IGNORECASE)


def read(note: Note) -> Iterator[Claim | None]:
    """A flag that an item of a list or a row of a table documents has itself as its sentence."""
    for word in note.words:
        if FLAG.fullmatch(word.text):
            is_documented = re.fullmatch(r"\s*[-*|][ *]+`(?:-\w`?,? `?)?", note.lines[word.line][: word.column])
            yield note.claim(word, "flag", word.text, "", word.text if is_documented else "")


def spellings(probe: Probe) -> list[str]:
    name = _stem(probe.name)
    return [name, name.capitalize(), *(f"{each}-{name}" for each in _SWITCHES), *derived_spellings(name)]


def presence(probe: Probe, source: CodeFile) -> int:
    flag, name, used = probe.name, _stem(probe.name), False
    if is_test(source.path):
        return USED if any(occurrences(source, flag, r"[\w-]")) else ABSENT
    declares = not is_settings(source.path)
    for each in occurrences(source, flag, r"[\w-]"):
        if declares and _declares(each):
            return DEFINED
        used = True
    for word in {name, flag[2:]}:
        for each in occurrences(source, word):
            is_option = word == flag[2:] and re.search(r"(?i)flag|option|\blong|\bARG_", each.before + each.after)
            if declares and each.is_whole_string and is_option:
                return DEFINED
            is_switch = re.search(rf"--(?:\[?(?:{'|'.join(_SWITCHES)})-\]?)?$", each.before)
            used = used or each.is_whole_string or bool(is_switch)
    # clap and Typer make a flag of a field.
    field = re.escape(name.replace("-", "_").encode())
    made_a_flag = rb"\blong\b[^\n]*\n\s*(?:pub(?:\(\w+\))? )?%s:|\b%s: [^\n]*\bOption\(" % (field, field)
    if (b"Option(" in source.utf8 or source.language == "rust") and re.search(made_a_flag, source.utf8):
        return DEFINED
    # So do Go's parsers that read a struct's tags.
    used = used or bool(source.language == "go" and re.search(_TAGGED_FIELD % field, source.utf8, re.IGNORECASE))
    return USED if used or any(any(occurrences(source, each)) for each in derived_spellings(name)) else ABSENT


def _stem(flag: str) -> str:
    return re.sub(rf"^--(?:(?:{'|'.join(_SWITCHES)})-(?=\w))?", "", flag)


def _declares(each: Occurrence) -> bool:
    before, after = each.before, each.after
    is_quoted = re.search(r"""["'\[/](?:-\w,? )?$""", before) and not _RUNS_A_PROGRAM.search(before)
    is_option = is_quoted and (_READS_FLAGS.search(before) or re.fullmatch(r"""\s*["']""", before))
    is_case = re.fullmatch(r"\s*(?:-[\w-]+ ?\| ?)*", before) and re.match(r"(?:=\*)?(?: ?\| ?-[\w=*-]+)*\)", after)
    return bool(is_option or is_case)


KIND = Kind(read, spellings, presence=presence)
