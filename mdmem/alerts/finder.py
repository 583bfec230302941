"""Looking for the subjects of claims in the checkout and at earlier commits.

What a blob has of a probe is worked out once, and kept under the blob's id.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import filterfalse, islice

from mdmem.claims.kind import PathSet
from mdmem.claims.kinds import KINDS
from mdmem.claims.model import DEFINED, USED, Probe
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import may_define
from mdmem.code.paths import is_test
from mdmem.code.signatures import Signatures
from mdmem.code.vocabulary import words_in
from mdmem.history.history import history_of
from mdmem.history.trees import Trees

_LOOKING_NOW = "Looking for what the notes name"
_LOOKING_THEN = "Looking for what the code had when the notes were written"
_MOST_HOMES = 4

Home = tuple[str, str]
"""A path and its blob."""


class Finder:
    """Get a checkout's with `checkout.derived(Finder)`."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._history, self._trees = checkout, history_of(checkout), checkout.derived(Trees)
        self._answers = checkout.cache.table("what blobs have")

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

    def in_code(self, probes: Collection[Probe], *, widely: bool = False) -> dict[Probe, str]:
        """For each probe that some code has, return one such file. The one that had it last time is tried first."""
        last, trees, found = self._checkout.cache.table("where names were found"), self._trees, {}
        for probe in sorted(probes, key=lambda each: last.get((*each, widely), "")):
            if (path := last.get((*probe, widely))) in trees.code_files and self.has_now(probe, path):
                found[probe] = path
        by_path = self._probes_by_path([probe for probe in probes if probe not in found], widely)
        # A file is parsed once for all its probes, and those that can settle the most come first.
        for done, path in enumerate(sorted(by_path, key=lambda each: (is_test(each), -len(by_path[each]), each))):
            self._checkout.budget.progress(_LOOKING_NOW, done, len(by_path))
            for probe in by_path[path]:
                if probe not in found and self.has_now(probe, path):
                    found[probe] = last[*probe, widely] = path
        self._checkout.budget.progress(_LOOKING_NOW, len(by_path), len(by_path))
        return found

    def untraced(self, names: Collection[str]) -> set[str]:
        """Return the names that no code has in any spelling, and that no file or folder is named after."""
        probes = {Probe("word", name) for name in names if not self.paths.with_stem(name)}
        return {probe.name for probe in probes - self.in_code(probes).keys()}

    def names_in(self, folder: str) -> list[str]:
        """Return what a folder holds now, as `History.names_in` does for a commit."""
        prefix, paths = f"{folder}/".lstrip("/"), self.paths
        return [name + "/" * bool(paths.children(prefix + name)) for name in paths.children(folder)]

    def definitions_now(self, probes: Collection[Probe], most: int) -> dict[Probe, list[str]]:
        """Return up to `most` files, other than tests, that define each probe."""
        found: dict[Probe, list[str]] = {probe: [] for probe in probes}
        by_path = self._probes_by_path(probes)
        for path in sorted(filterfalse(is_test, by_path)):
            for probe in by_path[path]:
                if len(found[probe]) < most and self.has_now(probe, path, DEFINED):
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
        by_path = defaultdict(list)
        for probe, commit in unknown:
            if meant := KINDS[probe.kind].paths:
                had = (path for path in sorted(meant(probe, all_paths)) if self._history.has_path(commit, path))
                found[probe, commit] = [(path, "") for path in islice(had, _MOST_HOMES)]
            for path in candidates.get(probe, ()):
                by_path[path].append((probe, commit))
        for done, path in enumerate(sorted(by_path, key=lambda each: (is_test(each), each))):
            budget.progress(_LOOKING_THEN, done, len(by_path))
            # A test counts as a home only for what nothing else defines.
            wanted = (each for each in by_path[path] if len(found[each]) < (1 if is_test(path) else _MOST_HOMES))
            for blob, probe, commit in sorted((self._history.blob_at(each[1], path), *each) for each in wanted):
                if blob and self.defines(probe, path, blob):
                    found[probe, commit].append((path, blob))
        budget.progress(_LOOKING_THEN, len(by_path), len(by_path))
        for (probe, commit), homes in found.items():
            answers[*probe, commit] = homes
        return {(probe, commit): answers[*probe, commit] for probe, commit in asked}

    def defines(self, probe: Probe, path: str, blob: str) -> bool:
        """Tell whether a committed version of a file defines the probe."""
        return self._has(probe, path, blob, DEFINED, lambda: self._history.source(path, blob))

    def has_now(self, probe: Probe, path: str, level: int = USED) -> bool:
        return self._has(probe, path, self.blob_now(path), level, lambda: self._checkout.source(path))

    def _has(self, probe: Probe, path: str, blob: str, level: int, read: Callable[[], CodeFile | None]) -> bool:
        answers, key = self._answers.setdefault((path, blob), {}), f"{level} {' '.join(probe)}"
        if key not in answers:
            self._checkout.budget.step()
            if not (source := read()):
                return False
            answers[key] = b"\0" not in source.utf8[:8000] and _reaches(probe, source, level)
            self._answers.is_changed = True
        return bool(answers[key])

    def blob_now(self, path: str) -> str:
        return self._trees.blob_now(path)

    def candidates_now(self, probes: Collection[Probe], widely: bool = False) -> dict[Probe, set[str]]:
        files = (self._trees.code_files if probes else {}).keys()
        unsaved = files & self._checkout.unsaved.keys()
        return {probe: (files & paths) | unsaved for probe, paths in self._candidates(probes, widely).items()}

    def _probes_by_path(self, probes: Collection[Probe], widely: bool = False) -> dict[str, list[Probe]]:
        """Return, for each file of the checkout, the probes that it may have."""
        by_path = defaultdict(list)
        for probe, paths in self.candidates_now(probes, widely).items():
            for path in paths:
                by_path[path].append(probe)
        return by_path

    def _candidates(self, probes: Iterable[Probe], widely: bool = False) -> dict[Probe, set[str]]:
        words = {}
        for probe in probes:
            spell = KINDS[probe.kind].wider_spellings if widely else KINDS[probe.kind].spellings
            words[probe] = [words_in(each.encode()) for each in (spell(probe) if spell else ())]
        if not words:
            return {}
        vocabulary = self._trees.vocabulary
        vocabulary.look_up(word for spellings in words.values() for each in spellings for word in each)
        return {probe: set().union(*map(vocabulary.paths_with, spellings)) for probe, spellings in words.items()}


def _reaches(probe: Probe, source: CodeFile, level: int) -> bool:
    """The quick tests come first, since `presence` may parse the file."""
    kind = KINDS[probe.kind]
    if level == USED and kind.is_used and kind.is_used(probe, source):
        return True
    is_possible = level == USED or not probe.name.isidentifier() or may_define(source, probe.name)
    return bool(is_possible and kind.presence and kind.presence(probe, source) >= level)
