"""Scripts and tasks, as in `make lint` or `pnpm --filter web smoke`. The owner is the runner, with any package."""

import json
import posixpath
import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import ABSENT, DEFINED, USED, Claim, Probe
from mdmem.claims.note import Note
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import occurrences

_SCRIPT = re.compile(
    r"(?<![\w./-])(?:(?P<runner>make|just|task)|(?:npm|bun) run(?:-script)?|npm(?= (?:test|start)\b)"
    r"|(?:yarn|pnpm)(?: workspace (?P<workspace>\S+))?(?: run)?)"
    r"(?: +(?:(?:--filter|-F|-w|--workspace)[ =](?P<package>\S+)|(?:-C|-f|--prefix|--dir|--cwd) \S+|-\S+|\w+=\S*|run))*"
    r" +(?P<name>\w[\w:./-]*\w)(?![\w=:.-]*[\w=<*{])"
)
FILES = {
    "make": re.compile(r"(?:GNU)?[Mm]akefile.*|.*\.(?:mk|mak|make|am|cmake)|CMakeLists\.txt"),
    "just": re.compile(r"\.?[Jj]ustfile|.*\.just"),
    "task": re.compile(r"(?i).*task.*\.ya?ml"),
    "npm": re.compile(r"package\.json"),
}


def read(note: Note) -> Iterator[Claim | None]:
    found = [(each.part(m.start("name"), m["name"]), m) for each in note.commands for m in _SCRIPT.finditer(each.text)]
    for passage in note.passages:
        for match in _SCRIPT.finditer(passage.prose.text) if passage.prose else ():
            # "make sure" and "just run" are English.
            if (" run " in match[0] and not match["runner"]) or re.search(r"[_:-]", match["name"]):
                found.append((note.in_prose(passage, match.start("name"), match["name"]), match))
    for word, match in found:
        package = (match["workspace"] or match["package"] or "").strip("\"'")
        owner = match["runner"] or (f"npm {package}" if re.fullmatch(r"[@\w./-]+", package) else "npm")
        # Without `run`, the word after `pnpm` or `yarn` may be one of their own commands.
        starts_command = word.place in ("code", "shell") and re.search(
            r"(?:^|[$&;|])\s*$", match.string[: match.start()]
        )
        is_script = match["runner"] or " run" in match[0] or ":" in match["name"]
        # `make install` is also how a guide builds other people's programs.
        is_script = is_script and match[0] != "make install"
        is_sure = starts_command and is_script and len(match.string.split()) <= 5
        yield note.claim(word, "script", word.text, owner, match[0] if is_sure else "")


def presence(probe: Probe, source: CodeFile) -> int:
    name, (runner, _, package) = probe.name, probe.owner.partition(" ")
    if not FILES[runner].fullmatch(posixpath.basename(source.path)):
        return ABSENT
    if runner == "npm":
        return _in_package(name, package, source)
    if runner == "task":
        # A task of an included file has that file's name in front, as in `docs:serve`.
        own = any(source.outline.with_stored_name(f"tasks.{name.split(':', cut)[-1]}") for cut in range(3))
        is_alias = any("aliases" in each.before or each.before.strip() == "-" for each in occurrences(source, name))
        return DEFINED if own else USED if is_alias else ABSENT
    level = ABSENT
    for each in occurrences(source, name, r"[\w./-]"):
        starts_line = re.fullmatch(r"@?|alias " if runner == "just" else r"(?:[^\s:=]+ +)*", each.before)
        if starts_line and re.match(r" :=|[^:]*:(?!=)" if runner == "just" else r"[^:=]*:(?!=)", each.after):
            return DEFINED
        # A target can also be made from a variable's value, or by CMake.
        level = USED if runner == "make" and re.match(r"\w+\s*[:+?]?=|.*(?i:add_\w+)\($", each.before) else level
    return level


def _in_package(name: str, package: str, source: CodeFile) -> int:
    try:
        manifest = json.loads(source.utf8)
        scripts, own = manifest.get("scripts", {}), str(manifest.get("name", ""))
    except (ValueError, AttributeError, RecursionError):
        return USED
    folder = posixpath.dirname(source.path)
    is_meant = package.removeprefix("./") in ("", own, own.rpartition("/")[2], folder, posixpath.basename(folder))
    return DEFINED if is_meant and isinstance(scripts, dict) and name in scripts else ABSENT


def shown(probe: Probe, text: str) -> str:
    return f"{'npm run' if probe.owner.startswith('npm') else probe.owner} {text}"


KIND = Kind(read, lambda probe: [probe.name.rpartition(":")[2]], presence=presence, shown=shown)
