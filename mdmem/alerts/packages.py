"""The repository's manifests, now and at earlier commits. Each blob is parsed once."""

import posixpath
import re
from collections.abc import Callable
from functools import cached_property

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.code.manifests import Manifest, is_manifest, read_manifest
from mdmem.code.paths import is_test
from mdmem.history.history import history_of
from mdmem.history.trees import Trees
from mdmem.text.english import COMMON_WORDS

_OTHERS = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party)/")
_MAIN_FILE = re.compile(r"(?:^|/)cmd/([\w-]+)/main\.go$|^(?:bin|exe)/([\w-]+)$")


class Packages:
    """Get a checkout's with `checkout.derived(Packages)`."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._history = checkout, history_of(checkout)

    @cached_property
    def now(self) -> dict[str, Manifest]:
        """By path, the topmost first."""
        checkout, blob_now = self._checkout, self._checkout.derived(Trees).blob_now
        paths = [
            each for each in checkout.files if is_manifest(each) and not is_test(each) and not _OTHERS.search(each)
        ]
        paths.sort(key=lambda each: (each.count("/"), each))
        return {path: found for path in paths if (found := self._read(path, blob_now(path), checkout.source))}

    @cached_property
    def programs(self) -> set[str]:
        """The names of the commands that the repository builds."""
        mains = (found[1] or found[2] for path in self._checkout.files if (found := _MAIN_FILE.search(path)))
        tops = (each.name for path, each in self.now.items() if "/" not in path)
        named = (*mains, *tops, *(program for each in self.now.values() for program in each.programs))
        return set(filter(None, map(posixpath.basename, named)))

    @cached_property
    def vendors(self) -> set[str]:
        """The words that start the names of dependencies. `ANTHROPIC_API_KEY` belongs to the package `anthropic`."""
        names = (name for each in self.now.values() for name in each.versions)
        firsts = {re.split(r"[-_.]", part.lstrip("@"))[0] for name in names for part in name.split("/")}
        own = {word for each in self.now.values() for word in re.split(r"\W|_", each.name)}
        return firsts - own - COMMON_WORDS

    @cached_property
    def has_unseen_makefiles(self) -> bool:
        """Whether the Makefile includes one that the checkout lacks, which may define any target."""
        makefile = self._checkout.source("Makefile")
        included = re.findall(r"(?m)^[-s]?include +(\S+)", "\n".join(makefile.lines)) if makefile else []
        return not all(self._checkout.holds(each) for each in included if not each.endswith(".env"))

    def at(self, commit: str, path: str) -> Manifest | None:
        return self.version(path, self._history.blob_at(commit, path))

    def version(self, path: str, blob: str) -> Manifest | None:
        return self._read(path, blob, lambda _: self._history.source(path, blob))

    def _read(self, path: str, blob: str, source_of: Callable[[str], CodeFile | None]) -> Manifest | None:
        table, key = self._checkout.cache.table("manifests"), (posixpath.basename(path), blob)
        if blob and key not in table and (source := source_of(path)):
            self._checkout.budget.step()
            table[key] = tuple(read_manifest(source) or ())
        return Manifest._make(table[key]) if table.get(key) else None
