"""Names: functions, types, constants and environment variables, as in `load_cart()` or `$SHOP_TOKEN`."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.note import Note, Word
from mdmem.claims.spelling import FILE, NAME, PLACE_IN_FILE, UNMISTAKABLE_FILE, is_distinctive
from mdmem.code.code_file import CodeFile
from mdmem.code.definition_lines import definition_starts
from mdmem.code.manifests import is_manifest
from mdmem.code.occurrences import Occurrence, occurrences, stands_in_code
from mdmem.code.paths import is_test
from mdmem.code.roles import configures_a_tool, is_settings

_SHORTEST = 3
_SEPARATOR = re.compile(r"\.|::|#|->")
_SETS_A_VARIABLE = re.compile(r"(?i)(?:set|put)_?(?:env|var)\(\s*.$")
_READS_A_VARIABLE = re.compile(r"(?:\$[{(]?|\benv\.|\bENV\{)$")


def dotted_names(note: Note) -> Iterator[tuple[Word, list[str]]]:
    """Yield each word that is a name, with its parts: `Client.send()` has `Client` and `send`."""
    for word in note.words:
        place = PLACE_IN_FILE.search(word.text)
        file = word.text[: place.start()] if place else ""
        if place and place["symbol"] and FILE.fullmatch(file.rpartition("/")[2]) and not file.endswith(".md"):
            word = word.part(place.start("symbol"), place["symbol"])
        # In a command line, only a variable can be the repository's own name.
        if UNMISTAKABLE_FILE.fullmatch(word.text) or (word.place == "shell" and not (word.text.isupper() or place)):
            continue
        if word.text.removesuffix("=") in note.local_variables:
            continue
        text = word.text if word.text.islower() else word.text.removesuffix("=")
        parts = _SEPARATOR.split(text.removeprefix(".").replace("()", ""))
        if all(map(NAME.fullmatch, parts)):
            yield word._replace(text=text), parts[1:] if parts[0] in ("self", "this", "cls") and parts[1:] else parts


def read(note: Note) -> Iterator[Claim | None]:
    for word, parts in dotted_names(note):
        owners = [each for each in parts[:-1] if each[0].isupper() or is_distinctive(each)]
        for name in owners if parts[1:] else [each for each in parts if len(each) >= _SHORTEST]:
            owner = note.project if name.startswith(note.variable_prefix) else ""
            # In `tests/test_cart.py::test_total`, the file is kept as the claim's sentence.
            file = re.search(r"([\w./-]+\.\w+)(?:::|#)$", word.around[0][-200:])
            if claim := note.claim(word, "name", name, owner, file[1] if file else ""):
                yield claim._replace(text=name, column=claim.column + word.text.find(name))


def wider_spellings(probe: Probe) -> list[str]:
    """A compiler's flag is `-DUSE_SSL`, and a variable may be put together from `"SHOP"` and `"HELP"`."""
    name = probe.name
    return [f"D{name}", name.replace("_", " ", 1)] if name.isupper() and "_" in name else []


def presence(probe: Probe, source: CodeFile) -> int:
    name, level = probe.name, ABSENT
    for each in counted_occurrences(source, name):
        if _defines_variable(probe, each, source) if name.isupper() else defines(name, each, source):
            return DEFINED
        level = USED
    if not level and name.isupper() and "_" in name:
        prefix, _, rest = (re.escape(part.encode()) for part in name.partition("_"))
        is_composed = all(re.search(rb"[\"']_?%s_?[\"']" % each, source.utf8) for each in (prefix, rest))
        return USED if is_composed or f"-D{name}".encode() in source.utf8 else ABSENT
    return level


def is_used(probe: Probe, source: CodeFile) -> bool:
    """Even a string keeps a distinctive name alive, except in a test."""
    if is_test(source.path) or not is_distinctive(probe.name):
        return any(True for _ in definition_starts(source, probe.name)) and stands_in_code(source, probe.name)
    return stands_in_code(source, probe.name)


def counted_occurrences(source: CodeFile, name: str) -> Iterator[Occurrence]:
    """Leave out a plain word in a sentence, and the strings of tests, which may well assert that a name is gone."""
    left_out = ("string", "sentence") if is_test(source.path) else () if is_distinctive(name) else ("sentence",)
    return (each for each in occurrences(source, name) if each.role not in left_out)


def defines(name: str, each: Occurrence, source: CodeFile) -> bool:
    if configures_a_tool(source.path):
        return False
    if is_distinctive(name) or not name.islower():
        return each.role in ("definition", "field", "parameter") or (each.is_whole_string and is_distinctive(name))
    # Some variable is named after every ordinary word, so it takes a function, a global or a setting.
    if is_settings(source.path):
        return each.role == "field" and not is_test(source.path) and not is_manifest(source.path)
    return each.role == "definition" and (each.after.startswith(("(", "<")) or not is_test(source.path))


def _defines_variable(probe: Probe, each: Occurrence, source: CodeFile) -> bool:
    """A variable that the repository only sets belongs to the program that reads it, unless it bears our name."""
    if not is_distinctive(probe.name):
        return each.role in ("definition", "field") and not is_settings(source.path)
    if _READS_A_VARIABLE.search(each.before):
        return bool(probe.owner) or not is_settings(source.path)
    if each.is_whole_string:
        return bool(probe.owner) or not (_SETS_A_VARIABLE.search(each.before) or re.match(r".\]? ?=[^=]", each.after))
    only_sets = is_settings(source.path) or (source.language in (None, "bash") and not each.before.endswith(("(", "[")))
    is_macro = "define" in each.before or each.after.startswith("(")
    return each.role in ("definition", "field", "parameter") and (bool(probe.owner) or is_macro or not only_sets)


KIND = Kind(read, wider_spellings=wider_spellings, presence=presence, is_used=is_used)
