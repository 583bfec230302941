"""Copies of the files that ties were stamped with, where git may never have that version.

A tie to uncommitted code, or to a commit that is later squashed, could otherwise not be compared with what it was. The
copies lie in the git dir apart from the caches, since they cannot be made again.
"""

import contextlib
import zlib
from pathlib import Path

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.history.history import history_of
from mdmem.model.errors import GitError
from mdmem.model.memory import Tie


def keep_copy(checkout: Checkout, tie: Tie, source: CodeFile) -> Tie:
    """Return the tie. Nothing is kept of a file that git ignores, or that the default branch has as it is."""
    folder, repo = _folder(checkout, tie), checkout.repo
    with contextlib.suppress(OSError, GitError):
        if not (folder and repo) or checkout.commit:
            return tie
        if not (folder / source.id).exists():
            default = repo.default_branch()
            is_merged = default and history_of(checkout).blob_at(default[1], source.path) == source.id
            if is_merged or source.path not in checkout.visible:
                return tie
            folder.mkdir(mode=0o700, exist_ok=True)
            write_sealed(folder / source.id, zlib.compress(source.content))
        write_sealed(folder / str(tie.hash), source.id)
    return tie


def kept_copy(checkout: Checkout, tie: Tie) -> CodeFile | None:
    folder = _folder(checkout, tie)
    blob = read_sealed(folder / str(tie.hash)) if folder else None
    packed = read_sealed(folder / blob) if folder and blob else None
    source = CodeFile(tie.path, zlib.decompress(packed)) if packed else None
    return source if source and source.is_as_stamped(tie) else None


def _folder(checkout: Checkout, tie: Tie) -> Path | None:
    """Return the folder of the copies. It is None if the tie's hash, which is untrusted, is unsafe as a file name."""
    is_safe = tie.hash and len(tie.hash) < 40 and not tie.hash.strip("0123456789abcdef")
    return checkout.repo.common_dir / "mdmem-stamped" if checkout.repo and is_safe else None
