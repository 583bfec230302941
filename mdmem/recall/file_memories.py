"""The current memories of many files at once. For each file, the result is that of `memories_about`."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mdmem.alerts.engine import alerts_of
from mdmem.code.paths import covers, is_glob, split_glob
from mdmem.code.signatures import Signatures
from mdmem.index.rows import Rows
from mdmem.reader.reader import Reader
from mdmem.reader.weak_ties import WeakTies, defined_symbols, named_symbols


class FileMemories:
    """`former_names` has the names that files had before, since a memory may still use one."""

    def __init__(self, reader: Reader, files: Sequence[str], former_names: Mapping[str, Sequence[str]]) -> None:
        self._reader, self._files, self._former_names = reader, files, former_names
        self.own = defaultdict[str, set[int]](set)
        """By file, the memories that are tied to it, or that name it or a symbol of it."""
        self.wide = defaultdict[str, set[int]](set)
        """By file, the memories that cover it only with a folder or a glob."""
        self._add_ties()
        for path, doc in self._mentions():
            if reader.snapshot.is_current(doc) and reader.rows[doc].path != path:
                self.own[path].add(doc)

    def of(self, path: str) -> set[int]:
        return self.own.get(path, set()) | self.wide.get(path, set())

    def _add_ties(self) -> None:
        reader, present = self._reader, set(self._files)
        docs = [doc for doc, row in reader.rows.items() if row.files and reader.snapshot.is_current(doc)]
        by_pattern, checkout = defaultdict[str, set[int]](set), reader.checkout
        for doc in docs:
            paths = set(reader.rows[doc].files)
            if not all(path in present or is_glob(path) or checkout.holds(path) for path in paths):
                paths.update(each.moved_to for each in alerts_of(reader).ties(doc) if each.moved_to)
            for path in paths:
                by_pattern[posixpath.normpath(path) if not is_glob(path) else path].add(doc)
        named = [(name, path) for path in self._files for name in (path, *self._former_names.get(path, ()))]
        for name, path in named:
            self.own[path] |= by_pattern.get(name, set())
        for pattern in by_pattern.keys() - present:
            start = posixpath.normpath(split_glob(pattern)[0] if is_glob(pattern) else pattern).removeprefix(".")
            for name, path in named:
                if start in name and name != pattern and covers(pattern, name):
                    self.wide[path] |= {doc for doc in by_pattern[pattern] if reader.rows[doc].path != path}

    def _mentions(self) -> Iterator[tuple[str, int]]:
        """The notes' words narrow the files down, so that few of them are searched for."""
        reader, checkout = self._reader, self._reader.checkout
        by_symbol, file_names = self._words()
        kept, signatures = checkout.cache.table(f"symbols by file in {checkout.name}"), checkout.derived(Signatures)
        for path in self._files:
            names = [path, *(old for old in self._former_names.get(path, ()) if not checkout.is_file(old))]
            if any(name in file_names or "." not in name[1:] for name in map(posixpath.basename, names)):
                yield from ((path, doc) for doc in self._naming(tuple(names)))
            if by_symbol and path not in reader.by_path:
                if kept.get(path, (None,))[0] != signatures.of(path):
                    kept[path] = signatures.of(path), defined_symbols(checkout.source(path))
                yield from ((path, doc) for symbol in kept[path][1] for doc in by_symbol.get(symbol, ()))

    def _naming(self, names: tuple[str, ...]) -> set[int]:
        """A process keeps the answers until a note changes, or a file comes or goes."""
        known = self._reader.rows.derived(_Known)
        if names not in known.naming:
            known.naming[names] = {each.doc for each in WeakTies(self._reader, names).naming_paths()}
        return known.naming[names]

    def _words(self) -> tuple[dict[str, list[int]], set[str]]:
        """The memories that name each symbol, and the names of files that any memory has."""
        reader, known = self._reader, self._reader.rows.derived(_Known)
        if known.files != reader.checkout.files:
            known.files, known.naming = reader.checkout.files, {}
        if known.words is None:
            kept, by_symbol = reader.cache.table("symbols that notes name"), defaultdict(list)
            for doc in reader.current:
                if (blob := reader.rows[doc].blob) not in kept:
                    kept[blob] = tuple(named_symbols(reader.snapshot.document(doc).memory))
                for symbol in kept[blob]:
                    by_symbol[symbol].append(doc)
            paths = (path for entry in reader.links.table.values() for path in entry.paths)
            known.words = dict(by_symbol), {path.rpartition("/")[2] for path in paths}
        return known.words


class _Known:
    """Answers that are kept in memory for as long as the index's rows are."""

    def __init__(self, _: Rows) -> None:
        self.files: Sequence[str] = ()
        self.naming: dict[tuple[str, ...], set[int]] = {}
        self.words: tuple[dict[str, list[int]], set[str]] | None = None
