"""Whether a file has what a probe looks for.

Any use keeps a name alive, but only a definition shows that it was the repository's own: code also calls other
projects' functions and passes their flags, and a note about those stays true when the last call goes.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from mdmem.code.fingerprint import UTF16_MARKS
from mdmem.ties.mentions.model import Probe
from mdmem.ties.mentions.sources import SourceText
from mdmem.ties.mentions.spelling import is_distinctive

ABSENT, USED, DEFINED = 0, 1, 2

_ONLY_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
# Up to here, a search for each word is quicker than splitting the file.
_FEW_WORDS = 16
_REACH = 200
_BEFORE_A_USE = frozenset(
    "return new await import from in of else raise throw throws extends implements yield and or not if elif while case "
    "as is use using with assert except catch instanceof typeof sizeof go defer for match when unless require "
    "include print echo then do".split()
)
_DECLARER = re.compile(r"(?:(\w+)[>\]?*&]*|\bfunc \(.*\)|[\]>]>|\})[ \t]+[*&$:]*(?:self\.|\w+::)?$|\(\*$|^\w+::$")
_ASSIGNED = re.compile(r"""["']?\??[ \t]*(?::?=(?![=>~])|:(?!:)|[?+]=)""")
_OPENS_A_LINE = re.compile(r"""[ \t]*(?:,|;?$|\(.*\{\s*\}?$|\($|<.*\(|[ \t][\w*\[])""")
_FUNCTION = re.compile(r"\b(?:def|fn|func|function|sub|type|class|struct|mod|module) (?:self\.)?$")
_SETTINGS_FILES = (".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".properties")
_READS_FLAGS = re.compile(r"opt|arg|flag|switch|case|when|==|\beq\b|help|long|usage|\.on\b", re.IGNORECASE)
_RUNS_A_PROGRAM = re.compile(r"subprocess|exec|spawn|\brun\b|system\(|\.push\(|\.append\(|\.args?\(", re.IGNORECASE)
_RUNNERS = {
    "make": re.compile(r"(?:GNU)?[Mm]akefile.*|.*\.(?:mk|mak|make|am|cmake)|CMakeLists\.txt"),
    "just": re.compile(r"\.?[Jj]ustfile|.*\.just"),
    "npm": re.compile(r"package\.json"),
}


class ProbeMatcher:
    """Looks for many probes at once, and reads a file closely only if it has one of their words."""

    def __init__(self, probes: Iterable[Probe]) -> None:
        self._levels: dict[tuple[object, ...], int] = {}
        self._by_word: dict[bytes, set[Probe]] = defaultdict(set)
        for probe in probes:
            for word in _words(probe):
                self._by_word[word.encode()].add(probe)

    def find(self, path: str, content: bytes, among: Collection[Probe] | None = None) -> dict[Probe, int]:
        if content.startswith(UTF16_MARKS):
            content = content.decode("utf-16", "replace").encode()
        if b"\0" in content[:8000]:
            return {}
        if len(self._by_word) <= _FEW_WORDS:
            words = {word for word in self._by_word if word in content}
        else:
            words = self._by_word.keys() & content.translate(_ONLY_WORDS).split()
        probes = {
            probe
            for word in words
            for probe in self._by_word[word]
            if (among is None or probe in among) and _may_have(probe, path, content)
        }
        source = SourceText(path, content) if probes else None
        return {probe: level for probe in probes if source and (level := self._presence(probe, source, content))}

    def _presence(self, probe: Probe, source: SourceText, content: bytes) -> int:
        """Most versions of a file have the same text around a name, and so need no new look."""
        parts = content.split(probe[1].encode()) if probe[0] == "name" else []
        if len(parts) < 2:
            return presence(probe, source)
        key = (probe, source.path, hash(tuple(a[-_REACH:] + b[:_REACH] for a, b in pairwise(parts))))
        if key not in self._levels:
            self._levels[key] = presence(probe, source)
        return self._levels[key]


class PathSet:
    """A tree's files, to look paths up in."""

    def __init__(self, files: Collection[str]) -> None:
        self._files = files

    def find(self, probe: Probe) -> list[str]:
        """The files and folders that a path or an ending stands for."""
        kind, path, folder = probe
        named = self._by_name.get(posixpath.basename(path), ())
        if kind == "path":
            return [each for each in named if each in (path, f"{folder}/{path}")]
        return [each for each in named if each == path or each.endswith(f"/{path}")]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        seen = {""}
        for path in self._files:
            while path not in seen:
                seen.add(path)
                folder, _, name = path.rpartition("/")
                found[name].append(path)
                path = folder
        return found


def presence(probe: Probe, source: SourceText) -> int:
    level = _level_in(probe, source)
    # The keys of a linter's or a compiler's settings are that tool's. A variable set there is the repository's.
    return min(level, USED) if source.configures_a_tool and not probe[1].isupper() else level


def _level_in(probe: Probe, source: SourceText) -> int:
    kind, text, owner = probe
    if kind == "script":
        return _script(text, owner, source)
    if kind == "flag":
        return _flag(text, source)
    if kind == "literal":
        places = list(_places(text, source.code, r"[\w-]"))
        is_own = any(
            (before.endswith(('"', "'")) and after.startswith(before[-1]))
            or (not before.strip() and _ASSIGNED.match(after))
            for before, after in places
        )
        return _level(places or _has_derived(text, source.code), is_own and not source.is_test)
    if kind == "keyword":
        return _keyword(text, source)
    if kind == "definition":
        places = [] if source.is_test else list(_places(text, source.code))
        return _level(False, any(_defines(*place, distinctive=False) and place[1].strip(" ,") for place in places))
    level = _name(text, source)
    if level == USED and owner and any(_defines(*place, distinctive=False) for place in _places(text, source.bare)):
        level = DEFINED
    if kind == "name":
        return level
    has_owner = owner.lower() in re.split(r"[/._]+|(?:^|/)_", source.path.lower()) or f"/{owner}." in f"/{source.path}"
    if kind == "attribute":
        return (
            level if level < DEFINED or has_owner or is_distinctive(text) or _name(owner, source) == DEFINED else USED
        )
    if level and (has_owner or _name(owner, source)):
        return level if _name(owner, source) == DEFINED else USED
    # What a class inherits cannot be seen from its file.
    inherits = rf"\b(?:class|interface|struct) {re.escape(owner)}\b(?:\[.*\]|<.*>)?(?:\(\w| ?[:<] \w| extends )"
    return USED if re.search(inherits, source.code) else ABSENT


def _words(probe: Probe) -> list[str]:
    kind, text, owner = probe
    if kind in ("flag", "literal"):
        name = _flag_name(text) if kind == "flag" else text
        return [max(re.findall(r"\w+", spelling), key=len) for spelling in (name, *_derived_spellings(name))]
    if kind == "name" and text.isupper():
        return [text, f"D{text}", text.partition("_")[2] or text]
    return [max(re.findall(r"\w+", text), key=len), *([owner] if kind == "member" else [])]


def _may_have(probe: Probe, path: str, content: bytes) -> bool:
    kind, text, owner = probe
    if kind == "script":
        return bool(_RUNNERS[owner].fullmatch(posixpath.basename(path)))
    if kind == "flag":
        name = _flag_name(text)
        marked = (f"-{name}", f'"{name}"', f"'{name}'", f"{name}:", *_derived_spellings(name))
        return any(spelling.encode() in content for spelling in marked)
    if kind == "literal":
        return any(spelling.encode() in content for spelling in (text, *_derived_spellings(text)))
    if kind == "name" and text.isupper() and text.encode() not in content:
        return any(f"{text.partition('_')[2]}{quote}".encode() in content for quote in "\"'")
    return owner.encode() in content or owner in path if kind == "member" else text.encode() in content


def _places(word: str, text: str, joined: str = r"\w") -> Iterator[tuple[str, str]]:
    """What stands before and after each occurrence of a whole word, on its line."""
    is_joined = re.compile(joined).match
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not (start and is_joined(text, start - 1)) and not is_joined(text, end):
            yield text[max(start - _REACH, 0) : start].rpartition("\n")[2], text[end : end + _REACH].partition("\n")[0]
        start = text.find(word, end)


def _level(used: object, defined: object) -> int:
    return DEFINED if defined else USED if used else ABSENT


def _name(name: str, source: SourceText) -> int:
    distinctive = is_distinctive(name)
    if not any(_places(name, source.code)):
        # A compiler's flag, as in -DUSE_SSL.
        return _level(distinctive and (f"-D{name}" in source.code or _is_composed(name, source.code)), False)
    if distinctive and name.isupper():
        return DEFINED
    places = list(_places(name, source.bare))
    if name.islower() and not distinctive:
        return _level(places, any(_declares_a_word(*place, source) for place in places))
    return _level(places or distinctive, any(_defines(before, after, distinctive) for before, after in places))


def _is_composed(name: str, code: str) -> bool:
    """An environment variable that is put together from a prefix and the rest."""
    prefix, _, rest = name.partition("_")
    return bool(name.isupper() and prefix and all(re.search(f"[\"']_?{each}_?[\"']", code) for each in (prefix, rest)))


def _declares_a_word(before: str, after: str, source: SourceText) -> bool:
    """Some variable is named after every ordinary word, so it takes a function, a global or a setting."""
    if source.name.endswith(_SETTINGS_FILES):
        return not source.is_test and not before.strip(" \t-\"'") and bool(_ASSIGNED.match(after))
    is_function = _FUNCTION.search(before) or after.startswith(("(", "<"))
    is_global = not source.is_test and not before.startswith((" ", "\t")) and "(" not in before
    return bool(is_function or is_global) and _defines(before, after, distinctive=False)


def _defines(before: str, after: str, distinctive: bool) -> bool:
    if before.endswith(('"', "'")):
        return after.startswith(before[-1]) and (distinctive or bool(_ASSIGNED.match(after)))
    if re.match(r"\s*(?:import|from|use|using|#\s*include)\b", before):
        return False
    if declarer := _DECLARER.search(before[-80:]):
        return declarer[1] not in _BEFORE_A_USE
    if before.strip(" \t-$@"):
        return bool(_ASSIGNED.match(after)) and (distinctive or before.endswith(("self.", "this.", "(", ", ")))
    return bool(_ASSIGNED.match(after) or _OPENS_A_LINE.match(after) or (not before and after.startswith("(")))


def _keyword(name: str, source: SourceText) -> int:
    """A parameter or a setting. Tests have variables of every ordinary name, so they do not count for one."""
    if is_distinctive(name):
        return _name(name, source)
    places = [] if source.is_test else list(_places(name, source.bare))
    return _level(
        places, any(_defines(*place, distinctive=False) or place[0].endswith(("(", ", ")) for place in places)
    )


def _derived_spellings(name: str) -> list[str]:
    """Parsers of flags and of settings derive `dry-run` from `dry_run`, `dryRun` or `DryRun`."""
    first, *rest = name.split("-")
    tail = "".join(map(str.capitalize, rest))
    return [name.replace("-", "_"), first + tail, first.capitalize() + tail] if rest else []


def _has_derived(name: str, code: str) -> bool:
    return any(any(_places(spelling, code)) for spelling in _derived_spellings(name))


def _flag_name(flag: str) -> str:
    """Parsers derive `--dry-run` and `--no-dry-run` from `dry-run`."""
    return re.sub(r"^--(?:(?:no|enable|disable|with|without)-(?=\w))?", "", flag)


def _flag(flag: str, source: SourceText) -> int:
    name = _flag_name(flag)
    code, used = source.code, False
    declares = not source.is_test and not source.name.endswith(_SETTINGS_FILES)
    for before, after in _places(flag, code, r"[\w-]"):
        used = True
        is_quoted = re.search(r"""["'\[/](?:-\w,? )?$""", before) and not _RUNS_A_PROGRAM.search(before)
        is_option = is_quoted and (_READS_FLAGS.search(before) or re.fullmatch(r"""\s*["']""", before))
        is_case = re.fullmatch(r"\s*(?:-[\w-]+ ?\| ?)*", before) and re.match(r"(?:=\*)?(?: ?\| ?-[\w=*-]+)*\)", after)
        if declares and (is_option or is_case):
            return DEFINED
    for word in {name, flag[2:]}:
        for before, after in _places(word, code):
            if before.endswith(('"', "'")) and after.startswith(before[-1]):
                if declares and word == flag[2:] and re.search(r"(?i)flag|option|\blong|\bARG_", before + after):
                    return DEFINED
                used = True
            used = used or bool(re.search(r"--(?:\[?(?:no|enable|disable|with|without)-\]?)?$", before))
    field = re.escape(name.replace("-", "_"))
    if re.search(rf"\blong\b[^\n]*\n\s*(?:pub )?{field}:|\b{field}: [^\n]*\bOption\(", code):
        return _level(True, declares)
    return _level(used or _has_derived(name, code), False)


def _script(name: str, runner: str, source: SourceText) -> int:
    if not _RUNNERS[runner].fullmatch(source.name):
        return ABSENT
    word = re.escape(name)
    if runner == "npm":
        scripts = re.search(r'"scripts"\s*:\s*\{((?:"(?:[^"\\]|\\.)*+"|[^"}])*+)', source.code)
        return _level(False, scripts and re.search(rf'"{word}"\s*:', scripts[1]))
    if runner == "just":
        return _level(False, re.search(rf"(?m)^(?:@?{word}(?![\w-])[^:\n]*:(?!=)|alias {word} )", source.code))
    places = list(_places(name, source.code, r"[\w./-]"))
    is_target = any(
        re.fullmatch(r"(?:[^\s:=]+ +)*", before) and re.match(r"[^:=]*:(?!=)", after) for before, after in places
    )
    # A target can also be made from a variable's value, or by CMake.
    is_listed = any(re.match(r"\w+\s*[:+?]?=|.*(?i:add_\w+)\($", before) for before, _ in places)
    return _level(is_listed, is_target)
