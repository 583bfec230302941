"""The memories that mention a file, or a symbol that is defined in it. The index of words already lists them."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from mdmem.cache import digest
from mdmem.code.languages.table import MARKDOWN
from mdmem.index.analysis import words
from mdmem.model.memory import Memory
from mdmem.model.query import SESSION_TYPES
from mdmem.reader.reader import Reader

if TYPE_CHECKING:
    from mdmem.code.code_file import CodeFile

# Of two parts or more, or else a class's name, which counts only in backticks.
_COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_CONVENTIONAL = frozenset(
    "tostring todict fromdict tojson fromjson hashcode setup teardown setupclass getname getvalue setvalue getid "
    "isempty isvalid tostr fromstr createdat updatedat userid componentdidmount oncreate servehttp".split()
)
_MOST_FILES = 20
_MOST_PLACES = 20
_FEW_SYMBOLS, _SHORT_BYTES = 8, 6000
_MOST_BYTES = 500_000


class Naming(NamedTuple):
    """A place where a memory names a file or a symbol. Its title and its description stand before its body."""

    doc: int
    line: int
    name: str
    is_path: bool = False
    is_central: bool = False
    """Whether what is said of the name is likely to concern any work on the file.

    That is so for a short file and for its symbols, and for the symbol that a file is named after.
    """


def by_note(namings: Iterable[Naming]) -> dict[int, list[Naming]]:
    found: dict[int, list[Naming]] = {}
    for naming in namings:
        found.setdefault(naming.doc, []).append(naming)
    return found


def named_symbols(memory: Memory) -> set[str]:
    """Return the words that `WeakTies` takes for a mention, if a file defines a symbol of that name."""
    text = f"{memory.title}\n{memory.description}\n{memory.body}\n"
    compounds = filter(_COMPOUND.search, set(re.findall(r"\w+", text)))
    quoted = re.findall(r"`(?=(\w+)[`.(:])(?=\w+\.(\w+)[`.(:])?", text)
    return {name for name in (*compounds, *(each for pair in quoted for each in pair)) if _is_telling((name,))}


def defined_symbols(source: "CodeFile | None") -> list[str]:
    """Return the names in a file that are unusual enough for a mention to mean them."""
    if source is None or len(source.content) > _MOST_BYTES or source.language in (None, MARKDOWN):
        return []
    return sorted({symbol.names[-1] for symbol in source.outline.symbols if _is_telling(symbol.names)})


class WeakTies:
    def __init__(self, reader: Reader, paths: Sequence[str]) -> None:
        self._reader, self._paths = reader, list(dict.fromkeys(paths))

    @cached_property
    def keys(self) -> set[str]:
        """Of the rows that mention one of the paths."""
        return {self._reader.rows[naming.doc].key for naming in self.namings}

    @cached_property
    def namings(self) -> list[Naming]:
        """Of the paths, and then of the symbols that they define."""
        of_symbols = (each for path in self._paths[:_MOST_FILES] for each in self._naming(self._symbols(path), path))
        return [*self.naming_paths(), *of_symbols]

    def naming_paths(self) -> list[Naming]:
        return [naming for path in self._paths for naming in self._naming_path(path)]

    def naming_symbols(self, symbols: Sequence[tuple[str, ...]]) -> list[Naming]:
        """A name that is also a plain word counts in backticks, and a method's only with its class."""
        names = {each[-1] if _is_telling(each) else ".".join(each[-2:]) for each in symbols}
        return list(self._naming(sorted(names)))

    def _naming_path(self, path: str) -> Iterator[Naming]:
        name, is_folder = posixpath.basename(path), self._reader.checkout.is_folder(path)
        # A folder's name, or a file's that has no suffix, is also an ordinary word.
        end = "(?=[/`])" if is_folder else r"(?![\w-]|\.\w)" if "." in name or not name.islower() else r"(?=[`\s)])"
        pattern = re.compile(rf"(?<![\w@./-])((?:[\w@.\[\]-]{{0,100}}/){{0,30}}){re.escape(name)}{end}")
        # A tutorial's `tests/conftest.py` may be the example's, and not the one at the top.
        is_central = cache(
            lambda: self._is_short(path) and not any(each.endswith(f"/{path}") for each in self._namesakes)
        )

        def is_meant(doc: int, match: re.Match[str]) -> bool:
            is_marked = (
                match[1] or "." in name or not name.islower() or match.string.startswith(("/", "`"), match.end())
            )
            folder = posixpath.dirname(self._reader.rows[doc].path)
            return bool(is_marked) and self._means(match[0].lstrip("["), folder, path)

        for doc, text in self._having(name):
            for line in self._lines(doc, (each for each in _in_lines_with(name, pattern, text) if is_meant(doc, each))):
                yield Naming(doc, line, name, is_path=True, is_central=is_central())

    def _lines(self, doc: int, matches: Iterable[re.Match[str]]) -> Iterator[int]:
        for match in islice(matches, _MOST_PLACES):
            title_line = self._reader.snapshot.document(doc).memory.body_line - 2
            yield title_line + match.string.count("\n", 0, match.start())

    def _means(self, written: str, folder: str, path: str) -> bool:
        plain = posixpath.normpath(written).lstrip("/")
        if path in (plain, posixpath.normpath(posixpath.join(folder, written))):
            return True
        # The end of a path will do, unless another file ends so too: `__init__.py` says nothing.
        return path.endswith(f"/{plain}") and not any(f"/{other}".endswith(f"/{plain}") for other in self._namesakes)

    def _naming(self, symbols: list[str], path: str = "") -> Iterator[Naming]:
        stem = _letters(posixpath.basename(path).partition(".")[0])
        is_small = len(symbols) <= _FEW_SYMBOLS and bool(symbols and path) and self._is_short(path)
        for name in symbols:
            word = re.escape(name)
            pattern = re.compile(
                rf"(?<!\w){word}(?!\w)" if _COMPOUND.search(name) or "." in name else rf"`(?:\w+\.)?{word}[`.(:]"
            )
            for doc, text in self._having(name):
                for line in self._lines(doc, pattern.finditer(text)):
                    yield Naming(doc, line, name, is_central=is_small or _letters(name) == stem)

    def _is_short(self, path: str) -> bool:
        checkout = self._reader.checkout
        source = checkout.source(path) if checkout.is_file(path) else None
        return source is None or len(source.content) <= _SHORT_BYTES

    def _symbols(self, path: str) -> list[str]:
        checkout = self._reader.checkout
        source = checkout.source(path) if checkout.is_file(path) else None
        if source is None or len(source.content) > _MOST_BYTES or source.language in (None, MARKDOWN):
            return []
        subject, signature = f"symbols of {path}", digest(source.content)
        known = checkout.cache.get(subject, signature)
        if not known:
            # The parser is slow to load, and is of no use unless some memory has one of the file's names.
            candidates = filter(lambda word: _is_telling((word,)), set(re.findall(r"\w+", "\n".join(source.lines))))
            if not any(word in text for word in candidates for _, text in self._having(word)):
                return []
            known = {"names": defined_symbols(source)}
            checkout.cache.put(subject, signature, known)
        return list(known["names"])

    def _having(self, name: str) -> Iterator[tuple[int, str]]:
        """The memories that may have this name, with their text."""
        snapshot = self._reader.snapshot
        terms = [term for word in words(name) for term in word.wholes[-1:] or word.parts]
        for doc in snapshot.postings(max(terms, key=len)) if terms else ():
            # What an outside memory names is not this repository's code.
            if snapshot.rows[doc].type not in SESSION_TYPES and not snapshot.rows[doc].store:
                memory = snapshot.document(doc).memory
                yield doc, f"{memory.title}\n{memory.description}\n{memory.body}\n"

    @cached_property
    def _namesakes(self) -> list[str]:
        names = {posixpath.basename(path) for path in self._paths}
        files = self._reader.checkout.files
        return [file for file in files if file.rpartition("/")[2] in names and file not in self._paths]


def _letters(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


def _is_telling(names: tuple[str, ...]) -> bool:
    name = names[-1]
    if not name.isidentifier() or name.startswith("__") or name.replace("_", "").lower() in _CONVENTIONAL:
        return False
    return bool(_COMPOUND.search(name)) or (len(names) == 1 and name.istitle() and len(name) > 3)


def _in_lines_with(name: str, pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """A pattern that starts with any folder is slow to fail, so it is tried only where it can match."""
    end = 0
    while (found := text.find(name, end)) >= 0 and end < len(text):
        end = text.find("\n", found + len(name)) + 1 or len(text)
        yield from pattern.finditer(text, text.rfind("\n", 0, found) + 1, end)
