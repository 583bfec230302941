"""Telling whether the files and the history of a checkout are as they were, without reading them or starting git."""

import contextlib
import os
import time
from collections.abc import Callable
from functools import cache, cached_property

from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.files.signatures import is_settled, signature_of
from mdmem.git.edits import shallow_commits
from mdmem.workspace import is_under


class Signatures:
    """Each value changes whenever its subject may have. Get a checkout's with `checkout.derived(Signatures)`."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._root = f"{checkout.root}{os.sep}"
        self._known = {path: int(digest(content), 16) for path, content in checkout.unsaved.items()}
        self.of_files: Callable[[tuple[str, ...]], str] = cache(self._of_files)
        """This changes when a file comes or goes, or when one with the given suffixes is written."""

    def of(self, path: str) -> int:
        """The result is 0 if there is no such file."""
        if path not in self._known:
            try:
                status = os.lstat(self._root + path)
                self._known[path] = signature_of(status) if is_settled(status) else time.time_ns()
            except (OSError, ValueError):
                # What a sparse checkout leaves out changes only with the commit.
                self._known[path] = int(self._checkout.tip or "0", 16) if self._is_sparse else 0
        return self._known[path]

    def exists(self, path: str) -> bool:
        """Ignored files and links exist too. A folder that git left behind for the sake of `__pycache__` does not."""
        checkout, place = self._checkout, self._root + path
        if any(is_under(path, folder) for folder in checkout.absent_submodules):
            return True
        if checkout.commit:
            return checkout.is_file(path) or checkout.is_folder(path)
        if not (self._is_sparse or self.of(path)):
            return False
        is_plain_folder = os.path.isdir(place) and not os.path.islink(place)
        if (os.path.lexists(place) and not is_plain_folder) or checkout.holds(path):
            return True
        return is_plain_folder and any(os.path.islink(os.path.join(place, name)) for name in os.listdir(place))

    @cached_property
    def of_tree(self) -> str:
        """This changes when a file comes or goes, or when a file other than markdown is written."""
        if self._checkout.commit:
            return self._checkout.commit
        files = self._checkout.files
        return digest("\0".join(files), hash(tuple(self.of(each) for each in files if not each.endswith(".md"))))

    @cached_property
    def of_fetched(self) -> str:
        """This changes when a shallow or a partial clone fetches more history under the same commit."""
        repo, packs = self._checkout.repo, []
        if repo and repo.is_partial():
            with contextlib.suppress(OSError):
                packs = sorted(os.listdir(repo.common_dir / "objects/pack"))
        return digest(shallow_commits(repo), packs) if repo else ""

    @cached_property
    def of_history(self) -> str:
        return digest(self._checkout.tip, self.of_fetched)

    def _of_files(self, suffixes: tuple[str, ...]) -> str:
        checkout = self._checkout
        return checkout.commit or digest(
            checkout.files, [*map(self.of, checkout.with_suffix(suffixes))], checkout.unsaved
        )

    @cached_property
    def _is_sparse(self) -> bool:
        return bool(self._checkout.repo and self._checkout.repo.is_sparse())
