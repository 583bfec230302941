"""Files whose blobs are not their text, because git converts them: by Git LFS, another filter, or an attribute."""

import os
import re
from functools import cached_property
from pathlib import Path

from mdmem.git.repo import Repo, split_paths
from mdmem.model.errors import GitError

LONGEST_POINTER = 1024
POINTER_ADVICE = "is only a pointer to a file in Git LFS. `git lfs pull` gets the file."
_POINTER = re.compile(
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:.*\n)*?oid sha256:([0-9a-f]{64})"
)
_ATTRIBUTES = ("filter", "ident", "working-tree-encoding")
# Some repositories declare UTF-8 for all their files, which converts nothing.
_CONVERTED = tuple(
    f":(exclude,attr:!filter !ident {encoding})"
    for encoding in ("!working-tree-encoding", "working-tree-encoding=UTF-8", "working-tree-encoding=utf-8")
)


def is_pointer(content: bytes) -> bool:
    return len(content) <= LONGEST_POINTER and _POINTER.match(content) is not None


def may_be_converted(repo: Repo, path: str) -> bool:
    """Tell from the usual files of attributes, without starting git, whether a conversion may apply to `path`."""
    user = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/attributes")
    folders = (folder for folder in (repo.root / path).parents if folder.is_relative_to(repo.root))
    files = (user, repo.common_dir / "info/attributes", *(folder / ".gitattributes" for folder in folders))
    texts = (_read(file, 1 << 20) or b"" for file in files)
    return any(name.encode() in text for text in texts for name in _ATTRIBUTES)


class Filters:
    """It remembers what git said about the work tree, so make one for each operation. It fetches nothing."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    def text_of(self, path: str, blob: str, stored: bytes, most_bytes: int) -> bytes | None:
        """Return what the work tree would hold for a blob. It is None if that is not on this machine, or too large."""
        if pointer := _POINTER.match(stored) if len(stored) <= LONGEST_POINTER else None:
            name = pointer[1].decode()
            text = _read(self._repo.common_dir / "lfs/objects" / name[:2] / name[2:4] / name, most_bytes)
            text = self._checked_out(path, blob, most_bytes) if text is None else text
        elif path not in self._staged:
            return stored
        elif (text := self._checked_out(path, blob, most_bytes)) is None:
            try:
                text = self._repo.run("cat-file", "--filters", f"--path={path}", blob)
            except GitError:
                return None
        return None if text is None or len(text) > most_bytes or is_pointer(text) else text

    def blob_of(self, path: str) -> str | None:
        """Return the id under which git keeps a converted file, unless the file has changed since it was staged."""
        return self._staged[path] if path in self._staged and path not in self._modified else None

    def _checked_out(self, path: str, blob: str, most_bytes: int) -> bytes | None:
        """A filter may drop text, so only the work tree can show the file that a blob was made from."""
        is_current = self._staged.get(path) == blob and self.blob_of(path)
        return _read(self._repo.root / path, most_bytes) if is_current else None

    @cached_property
    def _staged(self) -> dict[str, str]:
        output = self._repo.run("--no-literal-pathspecs", "ls-files", "-z", "-s", "--", *_CONVERTED)
        records = (record.partition("\t") for record in split_paths(output))
        return {path: details.split()[1] for details, _, path in records if details.startswith("100")}

    @cached_property
    def _modified(self) -> set[str]:
        try:
            arguments = ("--no-literal-pathspecs", "ls-files", "-z", "--modified", "--", *_CONVERTED)
            return set(split_paths(self._repo.run(*arguments)))
        except GitError:  # The filter's program is missing.
            return set(self._staged)


def _read(file: Path, most_bytes: int) -> bytes | None:
    try:
        if os.path.islink(file) or not os.path.isfile(file) or os.path.getsize(file) > most_bytes:
            return None
        with open(file, "rb") as opened:
            return opened.read()
    except OSError:
        return None
