"""The code that ties are compared with."""

import os
import re
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from mdmem.cache import Cache
from mdmem.code.budget import Budget
from mdmem.code.code_file import CodeFile, shared_code_file
from mdmem.code.fingerprint import UTF16_MARKS
from mdmem.code.listing import walk, work_tree_files
from mdmem.code.paths import covers, inside_path, split_glob
from mdmem.git.contents import Blob, blobs_at, outside_sparse_checkout, paths_containing
from mdmem.git.filters import LONGEST_POINTER, POINTER_ADVICE, Filters, is_pointer
from mdmem.git.objects import ObjectReader
from mdmem.git.repo import Repo
from mdmem.workspace import is_under

if TYPE_CHECKING:
    from mdmem.code.visible import VisibleFiles

MAX_SOURCE_BYTES = 10 * 1024 * 1024
_SOURCES_IN_MEMORY = 64
_NEARBY_FILES = 200
_SEARCHES_BEFORE_INDEXING = 8

_T = TypeVar("_T")


class Checkout:
    """The files of the work tree, or of one commit. It remembers what it reads: make one for each operation."""

    def __init__(
        self,
        root: Path,
        repo: Repo | None,
        cache: Cache,
        commit: str | None = None,
        unsaved: Mapping[str, bytes] | None = None,
        redact_patterns: Sequence[str] = (),
    ) -> None:
        self.root = Path(os.path.realpath(root))
        self.repo = repo
        self.commit = commit
        self.unsaved = {} if commit else unsaved or {}
        """What an editor holds, in place of these files."""
        self.cache, self._redact_patterns = cache, redact_patterns
        self.name = f"{'a commit' if commit else 'the work tree'} in {self.root}"
        """For the subjects of cached answers, so that those about a commit do not replace those about the work tree."""
        self.budget = Budget(cache)
        self._derived: dict[object, Any] = {}
        self._others: list[Checkout] = []
        self._searches = 0
        self._mode: Callable[[str], int] = lru_cache(_SOURCES_IN_MEMORY)(self._mode_on_disk)
        self._words: dict[tuple[str, ...], dict[bytes, list[str]]] = {}
        self.source: Callable[[str], CodeFile | None] = lru_cache(_SOURCES_IN_MEMORY)(self._source)
        """A file's text; None if it is no file, is too large, or lies outside the root."""
        self.quoted_lines: Callable[[CodeFile], list[str]] = lru_cache(_SOURCES_IN_MEMORY)(self._quoted_lines)
        """The lines of any version of a file as they may be shown: without secrets, and none if git ignores it."""

    @cached_property
    def tip(self) -> str | None:
        """The commit at which this code's history ends."""
        return self.commit or (self.repo.head() if self.repo else None)

    @cached_property
    def files(self) -> list[str]:
        return [*([] if self.commit else work_tree_files(self.root, self.repo, self.cache)), *self._blobs]

    @cached_property
    def objects(self) -> ObjectReader:
        assert self.repo
        return ObjectReader(self.repo)

    @cached_property
    def _filters(self) -> Filters:
        assert self.repo
        return Filters(self.repo)

    def blob_content(self, path: str, blob: str) -> bytes | None:
        """A version of a file as the work tree would hold it; None if it is too large or not in this clone."""
        stored = self.objects.read(blob, MAX_SOURCE_BYTES)
        return None if stored is None else self._filters.text_of(path, blob, stored, MAX_SOURCE_BYTES)

    def derived(self, make: Callable[["Checkout"], _T]) -> _T:
        """Return the one object that `make` builds on this checkout, such as its history."""
        if make not in self._derived:
            self._derived[make] = make(self)
        derived: _T = self._derived[make]
        return derived

    def at(self, commit: str) -> "Checkout":
        return self._related(Checkout(self.root, self.repo, self.cache, commit))

    def of_submodule(self, repo: Repo) -> "Checkout":
        return self._related(Checkout(repo.root, repo, self.cache))

    def close(self) -> None:
        """Save what was worked out, and end git's processes. The checkout can still be used afterwards."""
        self.cache.save()
        for other in self._others:
            other.close()
        if "objects" in vars(self):
            self.objects.close()

    @cached_property
    def visible(self) -> "VisibleFiles":
        from mdmem.code.visible import VisibleFiles

        return VisibleFiles(self.root, self.repo)

    def _quoted_lines(self, source: CodeFile) -> list[str]:
        from mdmem.files.redacted import redacted_source

        is_here = source.path in self.unsaved or os.path.lexists(self.root / source.path)
        if not source.lines or (is_here and source.path not in self.visible):
            return []
        return redacted_source(source.path, "\n".join(source.lines), self._redact_patterns).split("\n")

    def is_file(self, path: str) -> bool:
        return stat.S_ISREG(self._mode(path)) or path in self._blobs

    def is_folder(self, path: str) -> bool:
        return path == "." or stat.S_ISDIR(self._mode(path)) or path in self._folders_in_git

    def with_suffix(self, suffixes: tuple[str, ...]) -> list[str]:
        if "" in suffixes:
            return [path for path in self.files if os.path.splitext(path)[1].lower() in suffixes]
        return [path for path in self.files if path.lower().endswith(suffixes)]

    @cached_property
    def absent_submodules(self) -> list[str]:
        """The submodules whose files cannot be read here."""
        submodules = self.repo.submodules() if self.repo else {}
        return [path for path, inner in submodules.items() if (path in self._blobs if self.commit else not inner)]

    def content(self, path: str) -> bytes | None:
        if path in self.unsaved:
            return self.unsaved[path]
        real = None if self.commit else self.real_path(path)
        if real and (content := _read(real)) is not None:
            return None if is_pointer(content) else content
        blob = self._blobs.get(path)
        readable = blob and blob.regular and blob.available and blob.size <= MAX_SOURCE_BYTES
        return self.blob_content(path, blob.id) if blob and readable else None

    def why_unseen(self, path: str) -> str | None:
        """Why the code at `path`, which may be a glob, cannot be looked at here, and what would help."""
        if self.repo is None:
            return None
        for submodule in self.absent_submodules:
            if is_under(path, submodule):
                return f"the submodule {submodule} is not checked out. `git submodule update --init` gets it."
        blob = None if self._mode(path) else self._blobs.get(path)
        if is_pointer(self._small_content(path, blob)) and self.content(path) is None:
            return f"{path} {POINTER_ADVICE}"
        return (
            f"this clone has not fetched all files. {self.repo.fetch_advice()}" if blob and not blob.available else None
        )

    def holds(self, pattern: str) -> bool:
        """Whether a file, a folder or a glob covers any file."""
        if pattern == "." or self.is_file(pattern):
            return True
        folder, rest = (pattern, "") if self.is_folder(pattern) else split_glob(pattern)
        if folder and not self.is_folder(folder):
            return False
        if not self.commit:
            nearby = list(islice(walk(self.root, folder), _NEARBY_FILES if rest else 1))
            if any(covers(pattern, path) for path in nearby):
                return True
            if len(nearby) < _NEARBY_FILES and not self._blobs:
                return False
        return any(covers(pattern, path) for path in self.files if path.startswith(folder))

    def containing(self, text: str, suffixes: tuple[str, ...]) -> Iterator[str]:
        """The files with one of these suffixes that may hold `text`."""
        self._searches += 1
        # The last word of a span's line may have been cut short.
        words = re.findall(rb"\w+", text.encode()) if text.isascii() else []
        if self._searches > _SEARCHES_BEFORE_INDEXING and words:
            index = self._files_by_word(suffixes)
            yield from min((index.get(word, []) for word in words[:-1] or words), key=len) + index[b""]
            return
        paths = self.with_suffix(suffixes)
        # An ASCII word is the same bytes in every encoding but UTF-16, whose files are all let through.
        word = max("".join(c if c.isascii() and c.isprintable() else " " for c in text).split(), key=len, default="")
        if self.commit and self.repo and not self.repo.is_partial():
            found = set(paths_containing(self.repo, self.commit, word))
            yield from (path for path in paths if path in found)
            return
        for path in paths:
            is_on_disk = path not in self._blobs and path not in self.unsaved
            content = (_read(os.path.join(self.root, path)) if is_on_disk else self.content(path)) or b""
            if word.encode() in content or content.startswith(UTF16_MARKS):
                yield path

    def committed_blob(self, path: str) -> str | None:
        """Return the id of a file that is read from git and not from the disk."""
        blob = self._blobs.get(path)
        return blob.id if blob and blob.regular else None

    def saved_source(self, path: str) -> CodeFile | None:
        """The file on disk, if an editor holds another text."""
        real = self.real_path(path) if path in self.unsaved else None
        return _saved_source(path, content) if real and (content := _read(real)) is not None else None

    def real_path(self, path: str) -> str | None:
        """Where a path leads on disk; None if that is outside the root."""
        if inside_path(path) is None:
            return None
        try:
            real = os.path.realpath(os.path.join(self.root, path))
            relative = os.path.relpath(real, self.root)
        except (OSError, ValueError, RecursionError):
            return None
        return real if inside_path(relative.replace(os.sep, "/")) else None

    def _small_content(self, path: str, blob: Blob | None) -> bytes:
        if blob:
            is_small = blob.regular and blob.available and blob.size <= LONGEST_POINTER
            return (self.objects.read(blob.id, LONGEST_POINTER) if is_small else None) or b""
        real = self.real_path(path) if stat.S_ISREG(self._mode(path)) else None
        return (_read(real, LONGEST_POINTER) if real else None) or b""

    def _related(self, other: "Checkout") -> "Checkout":
        other.budget, other._redact_patterns = self.budget, self._redact_patterns
        self._others.append(other)
        return other

    @cached_property
    def _blobs(self) -> dict[str, Blob]:
        """The files that are read from git: all of a commit's, or those that a sparse checkout leaves out."""
        if self.repo is None:
            return {}
        return blobs_at(self.repo, self.commit) if self.commit else outside_sparse_checkout(self.repo)

    @cached_property
    def _folders_in_git(self) -> set[str]:
        parents = {path.rpartition("/")[0] for path in self._blobs}
        return {folder[:at] for folder in parents for at, each in enumerate(f"{folder}/") if each == "/"}

    def _files_by_word(self, suffixes: tuple[str, ...]) -> dict[bytes, list[str]]:
        """Index the files by their words. Files in UTF-16 are listed under the empty word."""
        if suffixes not in self._words:
            index = self._words[suffixes] = {b"": []}
            for path in self.with_suffix(suffixes):
                content = self.content(path) or b""
                for word in [b""] if content.startswith(UTF16_MARKS) else set(re.findall(rb"\w+", content)):
                    index.setdefault(word, []).append(path)
        return self._words[suffixes]

    def _mode_on_disk(self, path: str) -> int:
        real = None if self.commit else self.real_path(path)
        try:
            return os.stat(real).st_mode if real else 0
        except (OSError, ValueError):
            return 0

    def _source(self, path: str) -> CodeFile | None:
        content = self.content(path)
        return None if content is None else shared_code_file(path, content)


# Every pause in typing compares with the same saved file, which is then parsed once.
_saved_source = lru_cache(4)(CodeFile)


def _read(path: str, most_bytes: int = MAX_SOURCE_BYTES) -> bytes | None:
    try:
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > most_bytes:
            return None
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError):
        return None
