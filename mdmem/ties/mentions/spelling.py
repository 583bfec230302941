"""Which words of a note look like code, and what to look for in the repository for each."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from mdmem.code.paths import inside_path, split_glob
from mdmem.ties.mentions.model import Probe

Found = tuple[int, str, tuple[Probe, ...]]
"""An offset, the text there, and its probes."""

_LONGEST = 300
_SHORTEST_NAME = 3
_WORD = re.compile(r"\w+://\S+|[\w.+-]+@[\w-]+\.\w\S*|(?:[\w./@~*-]|::|(?<=\w)#(?=\w))+(?:\(|=(?![=>]))?", re.ASCII)
_NAME = re.compile(r"[^\W\d]\w*")
_SEPARATOR = re.compile(r"\.|::|#|->")
_FLAG = re.compile(r"--[a-zA-Z][\w-]*[a-zA-Z0-9]")
_FILE = re.compile(r"[\w@.+-]*\.[a-zA-Z][\w-]{0,11}|[A-Z]\w*file")
_PROSE_FILE = re.compile(
    r".*\w\w\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|swift|[ch]|cpp|sh|sql|md|toml|ya?ml|json|lock|txt)"
)
# In a guide these are as often the reader's own files, so a namesake deep in the repository proves nothing.
_IN_EVERY_PROJECT = re.compile(
    r"(?:main|index|app|mod|lib|config|settings|setup|package|tsconfig|README|__init__|conftest)\.\w+"
    r"|src|lib|cmd|bin|app|docs|tests?|dist|build|\w+file|\.env|\.gitignore"
)
_PATH = re.compile(r"[\w@.+*/\[\]() -]+")
_LITERAL = re.compile(r"[a-zA-Z@][\w@/-]*(?:[.:/-][\w-]+)+")
_DISTINCTIVE = re.compile(r"[^\W_]_+[^\W_]|^_+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_UNMISTAKABLE = re.compile(r"[^\W_]_+[^\W_]|(?:^|\.)[a-z]{2,}[A-Z][a-z]")
_PLACE_IN_FILE = re.compile(r"(?<=\w)(?:#(?P<symbol>[\w.-]+)|::(?P<test>[\w:]+)|:\d+(?:[-:]\d+)?)$")
_SCRIPT = re.compile(
    r"(?<![\w./-])(?:(?P<make>make)|(?P<just>just)|(?:npm|bun) run(?:-script)?|npm(?= (?:test|start)\b)"
    r"|(?:yarn|pnpm)(?: workspace \S+)?(?: run)?)"
    r"(?: +(?:(?:-C|-f|-w|--filter|--prefix) \S+|-\S+|\w+=\S*))* +(?P<name>\w[\w:./-]*\w)(?![\w=])"
)
_COMMAND = re.compile(r"[^|;&]+")
_OTHER_PROGRAMS = frozenset(
    "apt apt-get aws brew bun cargo docker gcloud gh git go grep helm kubectl ls npm npx pip pip3 pnpm rm rsync sudo "
    "tar terraform yarn".split()
)


def is_distinctive(name: str) -> bool:
    """Whether no one would write it as an ordinary word."""
    return bool(_DISTINCTIVE.search(name))


def in_code_span(text: str, folder: str) -> Iterator[Found]:
    """`folder` is the note's, from which a path may start."""
    word = text.strip()
    bare = re.sub(r"^(?:\$\{?|@(?=[\w.]+(?:\(|$))|<(?=[A-Z])|[*&]+)|(?:\(\)|\}| ?/?>|\[\]|[;:!?])$", "", word)
    if len(word) > _LONGEST:
        return
    if " " not in bare and (probes := _probes(bare, folder)):
        yield text.index(bare), bare.partition("=")[0], probes
    elif (
        "/" in word and " " in word and _FILE.fullmatch(word.split()[-1].rpartition("/")[2]) and "/" in word.split()[0]
    ):
        yield text.index(word), word, _path_probes(word, folder)
        yield from in_command(text, folder)
    else:
        declared = re.fullmatch(r"(?:class|def|fn|func|function|struct|enum|type|interface) (\w+)|(\w+) ?[=:] .*", word)
        if declared and declared.lastindex and not is_distinctive(name := declared[declared.lastindex]):
            yield text.index(word) + declared.start(declared.lastindex), name, _name_probes(name)
        yield from in_command(text, folder)


def in_command(text: str, folder: str) -> Iterator[Found]:
    """In a line of shell, or a piece of code."""
    yield from scripts_in(text)
    for command in _COMMAND.finditer(text):
        is_foreign = next(iter(command[0].replace("$ ", "").split()), "") in _OTHER_PROGRAMS
        for offset, word, probes in _in_words(command[0], folder, is_code=True):
            if not (is_foreign and probes[0][0] == "flag") and not _IN_EVERY_PROJECT.fullmatch(word):
                yield command.start() + offset, word, probes


def scripts_in(text: str) -> Iterator[Found]:
    for match in _SCRIPT.finditer(text):
        yield match.start("name"), match["name"], (("script", match["name"], match["make"] or match["just"] or "npm"),)


def in_prose(text: str, folder: str) -> Iterator[Found]:
    """Only what cannot be an ordinary word."""
    for offset, name, probes in scripts_in(text):
        # "make sure" and "just run" are English.
        if text[:offset].endswith(" run ") or re.search(r"[_:-]", name):
            yield offset, name, probes
    yield from _in_words(text, folder, is_code=False)


def link_probes(target: str, folder: str) -> tuple[Probe, ...]:
    path = unquote(re.split(r"[#?]", target)[0])
    if not path or re.match(r"[a-zA-Z][\w+.-]*:|//", path):
        return ()
    inside = inside_path(path[1:] if path.startswith("/") else posixpath.join(folder, path))
    return (("path", inside, ""),) if inside and inside != "." else ()


def _in_words(text: str, folder: str, *, is_code: bool) -> Iterator[Found]:
    for match in _WORD.finditer(text):
        marked = match[0].rstrip(".-*").lstrip("*")
        word = marked.rstrip("(=")
        if (
            len(word) > _LONGEST
            or "://" in word
            or "@" in word.partition("/")[0][1:]
            or (word.isalpha() and word == marked and word[1:].islower())
        ):
            continue
        if not is_code and word.startswith("_") and word.endswith("_") and not word.startswith("__"):
            continue
        start = match.start() + match[0].find(word)
        # Part of a pattern, as in <NAME>_TOKEN or $HOME/bin.
        if (text.endswith(("<", "%", ">", "}", "]"), 0, start) and not word[:1].isalpha()) or (
            word.endswith("_") and word[0] != "_"
        ):
            continue
        is_call = marked.endswith("(") and (is_code or text.startswith(")", match.end()))
        if "/" in word:
            is_path = _FILE.fullmatch(word.rpartition("/")[2]) or word.startswith("./") or word.endswith("/")
            probes = _probes(word, folder) if is_path or is_code else ()
        elif marked.endswith("=") and is_code and "(" in text[:start]:
            probes = _probes(marked, folder)
        elif is_call or _FLAG.fullmatch(word) or _PROSE_FILE.fullmatch(word) or _UNMISTAKABLE.search(word):
            probes = _probes(word, folder)
        else:
            probes = _probes(word, folder) if is_code and is_distinctive(word) else ()
        if probes:
            yield start, word, probes


def _probes(word: str, folder: str) -> tuple[Probe, ...]:
    if word.startswith("-"):
        flag = word.partition("=")[0]
        return (("flag", flag, ""),) if _FLAG.fullmatch(flag) else ()
    if word.endswith("=") and _NAME.fullmatch(name := word[:-1]):
        return (("keyword", name, ""),) if name.islower() and len(name) >= _SHORTEST_NAME else _name_probes(name)
    if (key := re.fullmatch(r"([^\W\d]\w*=)[^=]+", word)) and "/" not in word:
        return _probes(key[1], folder)
    place = _PLACE_IN_FILE.search(word)
    if place and _FILE.fullmatch(word[: place.start()].rpartition("/")[2]):
        symbol = "" if word[: place.start()].endswith(".md") else place["symbol"] or place["test"] or ""
        return _path_probes(word[: place.start()], folder) + _name_probes(symbol)
    if "/" in word or "\\" in word:
        return _path_probes(word.replace("\\", "/"), folder)
    as_file = _path_probes(word, folder) if _FILE.fullmatch(word) else ()
    if _PROSE_FILE.fullmatch(word):
        return as_file
    return as_file + _name_probes(word) + ((("literal", word, ""),) if _LITERAL.fullmatch(word) else ())


def _name_probes(word: str) -> tuple[Probe, ...]:
    parts = _SEPARATOR.split(word.removeprefix(".").replace("()", ""))
    if not all(map(_NAME.fullmatch, parts)):
        return ()
    *owners, name = parts
    if not owners or owners[-1] in ("self", "this", "cls"):
        return (("name", name, ""),) if len(name) >= _SHORTEST_NAME else ()
    owner = owners[-1]
    probes: list[Probe] = [("name", each, "") for each in owners if each[0].isupper() or is_distinctive(each)]
    probes.append(("attribute", name, owner))
    if owner[0].isupper():
        probes.append(("member", name, owner))
    return tuple(probes)


def _path_probes(word: str, folder: str) -> tuple[Probe, ...]:
    if not _PATH.fullmatch(word) or word.startswith("//"):
        return ()
    if word.startswith("../"):
        return link_probes(word, folder)
    fixed = split_glob(word)[0] if "*" in word else word
    path = inside_path(fixed.lstrip("/"))
    if not path or path == ".":
        return ()
    exact: Probe = ("path", path, folder)
    if word.startswith("/"):
        # It is more often a URL's path, or one of the machine.
        return (exact,) if "/" in path and _FILE.fullmatch(posixpath.basename(path)) else ()
    if _IN_EVERY_PROJECT.fullmatch(path):
        return (exact,)
    return (exact, ("ending", path, "")) if "/" in path else (("ending", path, ""),)
