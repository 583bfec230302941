"""`Kind`: how one kind of claim is read from a note, and how it is looked for in the code."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from mdmem.claims.model import Claim, Probe
from mdmem.claims.note import Note
from mdmem.code.code_file import CodeFile
from mdmem.text.english import name_key


class PathSet:
    """Files, and the folders above them."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = files

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def ending_with(self, ending: str) -> list[str]:
        return [each for each in self.named(posixpath.basename(ending)) if f"/{each}".endswith(f"/{ending}")]

    @property
    def names(self) -> Collection[str]:
        return self._by_name.keys()

    def has(self, path: str) -> bool:
        return path in self.named(posixpath.basename(path))

    def with_stem(self, stem: str) -> list[str]:
        """Return those that have this name before their first dot, in any case and with any separators."""
        return [path for name in self._names_by_stem.get(name_key(stem), ()) for path in self._by_name[name]]

    def children(self, folder: str) -> list[str]:
        """Return the names in a folder. The top is ""."""
        return self._children.get(folder, [])

    @cached_property
    def _names_by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self._by_name:
            found[stem_key(name)].append(name)
        return dict(found)

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, paths in self._by_name.items():
            for path in paths:
                found[path.rpartition("/")[0]].append(name)
        return dict(found)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found, seen = defaultdict(list), {""}
        for path in self.files:
            while path not in seen:
                seen.add(path)
                folder, _, name = path.rpartition("/")
                found[name].append(path)
                path = folder
        return dict(found)


def stem_key(name: str) -> str:
    return name_key(name.lstrip(".").partition(".")[0])


class Kind(NamedTuple):
    """A kind is found in the text of code, with `spellings` and `presence`, or among paths, with `paths`.

    A kind that has neither is judged by a rule of its own.
    """

    read: Callable[[Note], Iterable[Claim | None]]
    spellings: Callable[[Probe], Iterable[str]] = lambda probe: [probe.name]
    """A file can define the thing only if it has all the words of one of these. Most uses are found by them too."""
    wider_spellings: Callable[[Probe], Iterable[str]] | None = None
    """These find the rest of the uses. They fit many files, so they are tried only just before an alert is raised."""
    presence: Callable[[Probe, CodeFile], int] | None = None
    """Returns `ABSENT`, `USED` or `DEFINED`."""
    paths: Callable[[Probe, PathSet], list[str]] | None = None
    """Returns the files and folders that the claim may mean, whether or not they are in the set."""
    is_used: Callable[[Probe, CodeFile], bool] | None = None
    """A quick test for a sure use, which spares parsing the file."""
    shown: Callable[[Probe, str], str] = lambda _, text: text
    """Returns the text as an alert shows it, such as a script with its runner."""
