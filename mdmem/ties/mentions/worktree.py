"""Looking for probes in the work tree. What was found, and which files were read in vain, is kept between runs."""

import os
from collections.abc import Collection

from mdmem.cache import Cache
from mdmem.code.checkout import MAX_SOURCE_BYTES, Checkout
from mdmem.ties.mentions.budget import Budget
from mdmem.ties.mentions.matching import PathSet, ProbeMatcher
from mdmem.ties.mentions.model import PATH_KINDS, Probe
from mdmem.ties.mentions.signatures import FileSignatures
from mdmem.ties.mentions.sources import is_code

_SUBJECT = "mentions in the work tree"
_FILES_PER_STEP = 50
_MOST_SEARCHES = 6

_Search = tuple[set[Probe], dict[str, int]]
"""Probes, and the signatures of the files that are known to have none of them."""


class WorkTreeSearch:
    def __init__(self, checkout: Checkout, cache: Cache, signatures: FileSignatures, budget: Budget) -> None:
        self._checkout, self._cache, self._signatures, self._budget = checkout, cache, signatures, budget
        known = cache.get(_SUBJECT, "")
        self._holders: dict[Probe, tuple[str, int]] = known.get("holders", {})
        self._searches: list[_Search] = known.get("searches", [])

    def holders(self, probes: Collection[Probe]) -> dict[Probe, str]:
        """For each probe that the work tree has, one file or folder that has it."""
        names = {probe for probe in probes if probe[0] not in PATH_KINDS}
        try:
            self._recheck(names)
            if missing := names - self._holders.keys():
                self._search(missing)
        finally:
            self._cache.put(_SUBJECT, "", {"holders": self._holders, "searches": self._searches[-_MOST_SEARCHES:]})
        found = {probe: self._holders[probe][0] for probe in names if probe in self._holders}
        return found | self._paths([probe for probe in probes if probe[0] in PATH_KINDS])

    def _paths(self, probes: list[Probe]) -> dict[Probe, str]:
        found, listed = {}, None
        for probe in probes:
            _, path, folder = probe
            # Ignored files and symlinks are there too, for a reader of the note.
            places = [each for each in (path, f"{folder}/{path}".lstrip("/")) if self._signatures.exists(each)]
            if not places and probe[0] == "ending":
                listed = listed or PathSet(self._checkout.files)
                places = listed.find(probe)
            if places:
                found[probe] = places[0]
        return found

    def _recheck(self, probes: set[Probe]) -> None:
        """A file that was edited most likely still has what it had."""
        edited: dict[str, list[Probe]] = {}
        for probe in probes & self._holders.keys():
            path, signature = self._holders[probe]
            if self._signatures.of(path) != signature:
                edited.setdefault(path, []).append(probe)
                del self._holders[probe]
        for path, had in edited.items():
            self._look(path, ProbeMatcher(had), had)

    def _search(self, missing: set[Probe]) -> None:
        if new := missing.difference(*(probes for probes, _ in self._searches)):
            self._searches.append((new, {}))
        searches = [search for search in self._searches if not missing.isdisjoint(search[0])]
        matcher = ProbeMatcher(probe for probes, _ in searches for probe in probes)
        read, files = 0, list(filter(is_code, self._checkout.files))
        for path in files:
            signature = self._signatures.of(path)
            behind = [search for search in searches if search[1].get(path) != signature]
            if not behind:
                continue
            if read % _FILES_PER_STEP == 0:
                self._budget.step()
            read += 1
            found = self._look(
                path, matcher, behind[0][0] if len(behind) == 1 else set().union(*(p for p, _ in behind))
            )
            for probes, signatures in behind:
                probes -= found
                signatures[path] = signature
            missing -= found
            if not missing:
                self._searches = [search for search in self._searches if search[0]]
                return
        others = [search for search in self._searches if all(search is not each for each in searches)]
        absent = set().union(*(probes for probes, _ in searches))
        self._searches = [*others, (absent, {path: self._signatures.of(path) for path in files})]

    def _look(self, path: str, matcher: ProbeMatcher, probes: Collection[Probe]) -> set[Probe]:
        signature = self._signatures.of(path)
        found = set(matcher.find(path, self._content(path), probes))
        self._holders.update(dict.fromkeys(found, (path, signature)))
        return found

    def _content(self, path: str) -> bytes:
        if path in self._checkout.unsaved:
            return self._checkout.unsaved[path]
        try:
            with open(os.path.join(self._checkout.root, path), "rb", opener=_open_plain_file) as file:
                return file.read(min(os.fstat(file.fileno()).st_size, MAX_SOURCE_BYTES))
        except OSError:
            source = self._checkout.source(path)
            return source.content if source else b""


def _open_plain_file(path: str, flags: int) -> int:
    """A file that was listed earlier may since have become a symlink or a pipe."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
