"""Looking for the subjects of claims in the checkout and at earlier commits.

What a blob has of a probe is worked out once, and kept under the blob's id.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import islice

from mdmem.claims.kind import PathSet
from mdmem.claims.kinds import KINDS
from mdmem.claims.model import ABSENT, DEFINED, Probe
from mdmem.code.checkout import Checkout
from mdmem.code.paths import is_test
from mdmem.code.signatures import Signatures
from mdmem.code.vocabulary import words_in
from mdmem.history.history import history_of
from mdmem.history.trees import Trees

_LOOKING_NOW = "Looking for what the notes name"
_LOOKING_THEN = "Looking for what the code had when the notes were written"
_MOST_HOMES = 8

Home = tuple[str, str]
"""A path and its blob."""


class Finder:
    """Get a checkout's with `checkout.derived(Finder)`."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._history, self._trees = checkout, history_of(checkout), checkout.derived(Trees)
        self._levels = checkout.cache.table("what blobs have")

    @cached_property
    def paths(self) -> PathSet:
        return PathSet(self._checkout.files)

    def now(self, probes: Collection[Probe]) -> dict[Probe, str]:
        """For each probe that the checkout has, return one file or folder that has it."""
        exists = self._checkout.derived(Signatures).exists
        found = self.in_code([probe for probe in probes if not KINDS[probe.kind].paths])
        for probe in probes:
            if meant := KINDS[probe.kind].paths:
                found.update((probe, path) for path in islice(filter(exists, meant(probe, self.paths)), 1))
        return found

    def in_code(self, probes: Collection[Probe]) -> dict[Probe, str]:
        """For each probe that some code has, return one such file. The one that had it last time is tried first."""
        last, trees, found = self._checkout.cache.table("where names were found"), self._trees, {}
        for probe in sorted(probes, key=lambda each: last.get(tuple(each), "")):
            if (path := last.get(tuple(probe))) in trees.code_files and self.level_now(probe, path):
                found[probe] = path
        by_path = defaultdict(list)
        for probe, paths in self.candidates_now([probe for probe in probes if probe not in found]).items():
            for path in paths:
                by_path[path].append(probe)
        # A file is parsed once for all its probes, and those that can settle the most come first.
        for done, path in enumerate(sorted(by_path, key=lambda each: (is_test(each), -len(by_path[each]), each))):
            self._checkout.budget.progress(_LOOKING_NOW, done, len(by_path))
            for probe in by_path[path]:
                if probe not in found and self.level_now(probe, path):
                    found[probe] = last[tuple(probe)] = path
        self._checkout.budget.progress(_LOOKING_NOW, len(by_path), len(by_path))
        return found

    def definitions_now(self, probes: Collection[Probe], most: int) -> dict[Probe, list[str]]:
        """Return up to `most` files that define each probe."""
        found: dict[Probe, list[str]] = {probe: [] for probe in probes}
        for path, probe in sorted(
            (path, probe) for probe, paths in self.candidates_now(probes).items() for path in paths
        ):
            if len(found[probe]) < most and self.level_now(probe, path) == DEFINED:
                found[probe].append(path)
        return found

    def then(self, asked: Collection[tuple[Probe, str]]) -> dict[tuple[Probe, str], list[Home]]:
        """For each probe and commit, return the files that defined it then. For a path, the blob is left empty."""
        answers, trees, budget = self._history.answers, self._trees, self._checkout.budget
        unknown = [(probe, commit) for probe, commit in asked if (*probe, commit) not in answers]
        trees.cover({commit for _, commit in unknown})
        found = {each: list[Home]() for each in unknown}
        candidates = self._candidates({probe for probe, _ in unknown if not KINDS[probe.kind].paths})
        all_paths = PathSet(trees.vocabulary.paths if unknown else ())
        by_home = defaultdict(list)
        for probe, commit in unknown:
            if meant := KINDS[probe.kind].paths:
                had = (path for path in sorted(meant(probe, all_paths)) if self._history.has_path(commit, path))
                found[probe, commit] = [(path, "") for path in islice(had, _MOST_HOMES)]
            for path in candidates.get(probe, ()):
                if blob := self._history.blob_at(commit, path):
                    by_home[path, blob].append((probe, commit))
        for done, home in enumerate(sorted(by_home, key=lambda each: (is_test(each[0]), each))):
            budget.progress(_LOOKING_THEN, done, len(by_home))
            for each in by_home[home]:
                if len(found[each]) < _MOST_HOMES and self.level(each[0], *home) == DEFINED:
                    found[each].append(home)
        budget.progress(_LOOKING_THEN, len(by_home), len(by_home))
        for (probe, commit), homes in found.items():
            if commit not in trees.incomplete:
                answers[*probe, commit] = homes
        return {each: found[each] if each in found else answers[*each[0], each[1]] for each in asked}

    def level(self, probe: Probe, path: str, blob: str, *, is_committed: bool = True) -> int:
        """Return `ABSENT`, `USED` or `DEFINED` for one version of a file."""
        key = f"{blob[:16]} {path} {' '.join(probe)}"
        if key not in self._levels:
            self._checkout.budget.step()
            source = self._history.source(path, blob) if is_committed else self._checkout.source(path)
            presence = KINDS[probe.kind].presence
            if not (source and presence):
                return ABSENT
            self._levels[key] = presence(probe, source) if b"\0" not in source.utf8[:8000] else ABSENT
        return int(self._levels[key])

    def blob_now(self, path: str) -> str:
        return self._trees.blob_now(path)

    def level_now(self, probe: Probe, path: str) -> int:
        return self.level(probe, path, self.blob_now(path), is_committed=False)

    def candidates_now(self, probes: Collection[Probe]) -> dict[Probe, set[str]]:
        files = set(self._trees.code_files if probes else ())
        unsaved = files & self._checkout.unsaved.keys()
        return {probe: (files & paths) | unsaved for probe, paths in self._candidates(probes).items()}

    def _candidates(self, probes: Iterable[Probe]) -> dict[Probe, set[str]]:
        words = {probe: [words_in(each.encode()) for each in KINDS[probe.kind].spellings(probe)] for probe in probes}
        if not words:
            return {}
        vocabulary = self._trees.vocabulary
        vocabulary.look_up(word for spellings in words.values() for each in spellings for word in each)
        return {probe: set().union(*map(vocabulary.paths_with, spellings)) for probe, spellings in words.items()}
