"""Which words of a note look like code. A word that ends in `=` names a parameter, as in `proxies=`."""

import re
from collections.abc import Iterator

from mdmem.text.english import words_of

LONGEST = 300
NAME = re.compile(r"[^\W\d]\w*")
FLAG = re.compile(r"--[a-zA-Z][\w-]*[a-zA-Z0-9]")
FILE = re.compile(r"[\w@.+-]*\.[a-zA-Z][\w-]{0,11}|[A-Z]\w*file")
UNMISTAKABLE_FILE = re.compile(
    r".*\w\w\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|swift|[ch]|cpp|sh|sql|md|toml|ya?ml|json|lock|txt)"
)
# In a guide these are as often the reader's own files, so a namesake deep in the repository proves nothing.
IN_EVERY_PROJECT = re.compile(
    r"(?:main|index|app|mod|lib|config|settings|setup|package|tsconfig|README|__init__|__main__|conftest)\.\w+"
    r"|src|lib|cmd|bin|app|docs|tests?|dist|build|\w+file|\.env|\.gitignore"
)
# `a.py#login`, `a.py::test_login` and `a.py:12-18`.
PLACE_IN_FILE = re.compile(r"(?<=\w)(?:(?:#|::)(?P<symbol>[\w.:-]+)|:(?P<line>\d+)(?:[-:–]\d+)?)$")

_WORD = re.compile(r"\w+://\S+|[\w.+-]+@[\w-]+\.\w\S*|(?:[\w./@~*-]|::|(?<=\w)#(?=\w))+(?:\(|=(?![=>]))?", re.ASCII)
_DISTINCTIVE = re.compile(r"[^\W_]_+[^\W_]|^_+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_UNMISTAKABLE_NAME = re.compile(r"[^\W_]_+[^\W_]|(?:^|\.)[a-z]{2,}[A-Z][a-z]")
_DECORATION = re.compile(
    r"^(?:\$(?!\{?\w+\}?/)\{?|@(?=[\w.]+(?:\(|$))|<(?=[A-Z])|[*&]+(?=\w))|(?:\(\)|\}| ?/?>|\[\]|[;:!?])$"
)
_PATH_WITH_MARKS = re.compile(r"[\w@.+*\[\]()${}-]*/[\w@.+*/\[\]() {},-]*\.\w+|[\w.${}-]+/[\w./*-]*")
_DECLARATION = re.compile(r"\s*(?:(?:class|def|fn|func|function|struct|enum|type|interface) (\w+)|(\w+) ?[=:] .*)")
_PLACEHOLDERS = frozenset("my your some new foo bar baz example xxx xyz custom another".split())
_COMMAND = re.compile(r"[^|;&]+")
_OTHER_PROGRAMS = frozenset(
    "apt apt-get aws brew bun cargo docker gcloud gh git go grep helm kubectl ls npm npx pip pip3 pnpm rm rsync sudo "
    "tar terraform yarn".split()
)


def is_distinctive(name: str) -> bool:
    """Tell whether nobody would write this as an ordinary word."""
    return bool(_DISTINCTIVE.search(name))


def is_placeholder(text: str) -> bool:
    """Tell whether a name stands for one of the reader's choice, as `my-skill` and `checks/NAME.py` do."""
    return not _PLACEHOLDERS.isdisjoint(words_of(text)) or bool(re.search(r"/[A-Z_]+(?:/|\.(?!md|txt))", text))


def derived_spellings(name: str) -> list[str]:
    """Parsers of flags and of settings derive `dry-run` from `dry_run`, `dryRun` or `DryRun`."""
    first, *rest = name.split("-")
    tail = "".join(map(str.capitalize, rest))
    return [name.replace("-", "_"), first + tail, first.capitalize() + tail] if rest else []


def single_word(span: str) -> str:
    """Return a code span's one name or path, without marks such as `$` and `()`. Return "" if it holds more."""
    word = _DECORATION.sub("", span.strip())
    if key := re.fullmatch(r"(--[\w-]+)=\S*|([^\W\d]\w*=)[^\s=/]*", word):
        return key[1] or key[2]
    is_path = _PATH_WITH_MARKS.fullmatch(word) and not re.search(r" -|\.\w+ |\w\(", word)
    return word if is_path or not re.search(r"[\s(\[{<\"',=]", word.replace("()", "")) else ""


def words_in_command(text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and the text of each, in a line of shell or a piece of code."""
    declared = _DECLARATION.fullmatch(text)
    if declared and declared.lastindex and not is_distinctive(name := declared[declared.lastindex]):
        yield declared.start(declared.lastindex), name
    for command in _COMMAND.finditer(text):
        is_foreign = next(iter(command[0].replace("$ ", "").split()), "") in _OTHER_PROGRAMS
        for offset, word in _words(command[0], is_code=True):
            if not (is_foreign and word.startswith("--")) and not IN_EVERY_PROJECT.fullmatch(word):
                yield command.start() + offset, word


def words_in_prose(text: str) -> Iterator[tuple[int, str]]:
    return _words(text, is_code=False)


def words_in_diagram(text: str) -> Iterator[tuple[int, str]]:
    return ((offset, word) for offset, word in _words(text, is_code=True) if "/" not in word or "." in word)


def _words(text: str, *, is_code: bool) -> Iterator[tuple[int, str]]:
    for match in _WORD.finditer(text):
        if match[0].isalpha() and match[0][1:].islower():
            continue
        marked = match[0].rstrip(".-*").lstrip("*")
        word = marked.rstrip("(=")
        start = match.start() + match[0].find(word)
        is_address = "://" in word or "@" in word.partition("/")[0][1:]
        is_emphasis = not is_code and word.startswith("_") and word.endswith("_") and not word.startswith("__")
        # As in `<NAME>_TOKEN` or `$HOME/bin`.
        is_part_of_pattern = (text.endswith(("<", "%", ">", "}", "]"), 0, start) and not word[:1].isalpha()) or (
            word.endswith("_") and word[0] != "_"
        )
        if not word or len(word) > LONGEST or is_address or is_emphasis or is_part_of_pattern:
            continue
        is_call = marked.endswith("(") and (is_code or text.startswith(")", match.end()))
        is_name = is_call or (is_distinctive(word) if is_code else _UNMISTAKABLE_NAME.search(word))
        if "/" in word:
            if is_code or FILE.fullmatch(word.rpartition("/")[2]) or word.startswith("./") or word.endswith("/"):
                yield start, word
        elif marked.endswith("=") and is_code and "(" in text[:start]:
            yield start, marked
        elif is_name or FLAG.fullmatch(word) or UNMISTAKABLE_FILE.fullmatch(word):
            yield start, word
