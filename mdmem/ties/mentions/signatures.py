"""Telling, without reading them, whether files of the work tree are as they were."""

import os
import time
from functools import cached_property

from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.files.signatures import is_settled, signature_of
from mdmem.git.edits import shallow_commits
from mdmem.git.repo import Repo
from mdmem.workspace import is_under


class FileSignatures:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._root = f"{checkout.root}{os.sep}"
        self._known = {path: int(digest(content), 16) for path, content in checkout.unsaved.items()}

    def of(self, path: str) -> int:
        if path not in self._known:
            try:
                status = os.lstat(self._root + path)
                self._known[path] = signature_of(status) if is_settled(status) else time.time_ns()
            except (OSError, ValueError):
                # What a sparse checkout leaves out changes only with the commit.
                self._known[path] = int(self._checkout.tip or "0", 16) if self._is_sparse else 0
        return self._known[path]

    def exists(self, path: str) -> bool:
        """A folder that git left behind for the sake of `__pycache__` does not."""
        place = self._root + path
        if not (self._is_sparse or self.of(path)):
            return bool(self._submodules) and any(is_under(path, folder) for folder in self._submodules)
        is_plain_folder = os.path.isdir(place) and not os.path.islink(place) and path not in self._submodules
        return (os.path.lexists(place) and not is_plain_folder) or self._checkout.holds(path)

    @cached_property
    def of_all(self) -> str:
        """Of markdown, which keeps no name alive, only the paths count."""
        files = self._checkout.files
        return digest("\0".join(files), hash(tuple(self.of(each) for each in files if not each.endswith(".md"))))

    @cached_property
    def _submodules(self) -> list[str]:
        """Those that are not checked out, whose files may or may not be there."""
        submodules = self._checkout.repo.submodules() if self._checkout.repo else {}
        return [path for path, inner in submodules.items() if inner is None]

    @cached_property
    def _is_sparse(self) -> bool:
        return bool(self._checkout.repo and self._checkout.repo.is_sparse())


def history_signature(repo: Repo) -> str:
    """Differs once a shallow or a partial clone has fetched more."""
    try:
        packs = sorted(name for name in os.listdir(repo.common_dir / "objects/pack") if name.endswith(".promisor"))
    except OSError:
        packs = []
    return digest(shallow_commits(repo), packs)
