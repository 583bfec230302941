"""What an index is built from: the work tree, a commit, git's past, or the prompts of sessions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mdmem.index.catalog import Catalog, Signature
from mdmem.index.document import NewDocument, Row
from mdmem.model.results import Problem

UNTRUSTED_SIGNATURE = 0
"""Matches no file, so the next read looks at the file again."""

Content = tuple[Sequence[NewDocument], Sequence[Problem]]


class SourceFile(NamedTuple):
    """`content` is called only if `blob` is new to the index."""

    key: str
    signature: Signature
    blob: str
    content: Callable[[], Content]


class Hints(NamedTuple):
    """What a source knows beyond its signatures."""

    touched: frozenset[str] = frozenset()
    renames: Mapping[str, str] = {}
    redate_all: bool = False


class Source(ABC):
    commit: str | None = None
    problems: Sequence[Problem] = ()
    """What the last listing had to leave out."""

    @abstractmethod
    def listing(self) -> Mapping[str, Signature]:
        """Each file's key, with a signature that changes whenever its content may have."""

    def matches(self, catalog: Catalog) -> bool | None:
        """Whether the files are as the catalog has them, if that can be told more quickly than by a listing."""
        return None

    def note_match(self, catalog: Catalog) -> None:  # noqa: B027
        """Called when the last listing matched the catalog, so that `matches` can answer next time."""

    @abstractmethod
    def read(self, keys: Sequence[str]) -> Iterator[SourceFile]:
        """The files with these keys, but for those that have gone meanwhile."""

    def head_start(self, folder: Path) -> Catalog:
        """Return what a first build in `folder` starts from."""
        return Catalog.empty()

    def hints(self, catalog: Catalog) -> Hints:
        return Hints()

    def dates(self, rows: Sequence[Row]) -> Sequence[str]:
        """An ISO timestamp for each of these rows, whose files name no date."""
        return [row.created_text for row in rows]

    def upkeep(self, rows: Sequence[Row]) -> Mapping[str, tuple[float, int]]:
        """By path, for those of these rows whose history counts and is known: what `Row.upkeep` holds."""
        return {}


def parsed_content(path: str, raw: bytes, patterns: Sequence[str], *, private: bool = False) -> Content:
    """With its secrets hidden, of which `patterns` are the configured ones."""
    from mdmem.files.redacted import parse_redacted

    parsed = parse_redacted(path, raw, patterns, private=private)
    if parsed.is_boilerplate:
        return [], []
    found = [NewDocument(parsed.memory, parsed.superseded_by, parsed.titled, parsed.signs)] if parsed.memory else []
    return found, parsed.problems
