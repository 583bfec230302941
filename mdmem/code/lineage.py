"""Where files and folders went and where they came from, as far as git and the work tree can tell."""

import contextlib
import posixpath
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.languages import kindred_suffixes
from mdmem.code.source import Source
from mdmem.errors import GitError
from mdmem.git.renames import Shuffle, last_removal, shuffle_of, uncommitted_shuffle
from mdmem.workspace import is_under

_MAX_RENAMES = 20
_MAX_COMPARISONS = 200
# Git's own threshold for a rename.
_SIMILAR = 0.5


class Fate(NamedTuple):
    path: str | None = None
    """The present name."""
    newcomers: list[str] | None = None
    """For a deleted file, the files that appeared as it went. None if there is no record of its going."""


class Lineage:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._shuffles: dict[str, Shuffle] = {}
        self._fates: dict[str, Fate] = {}

    def fate(self, path: str) -> Fate:
        """What became of a file or a folder that is no longer there."""
        if path not in self._fates:
            self._fates[path] = Fate()
            # A partial clone or a missing git only means that less is known.
            with contextlib.suppress(GitError):
                self._fates[path] = self._trace(path)
        return self._fates[path]

    def uncommitted_origin(self, path: str) -> str | None:
        """The committed name of a file that was renamed in the work tree."""
        shuffle = self._uncommitted
        staged = [old for old, new in shuffle.renamed.items() if new == path]
        if staged or path not in shuffle.added:
            return next(iter(staged), None)
        return _most_alike(self._checkout.source(path), self._committed, shuffle.deleted)

    def _trace(self, path: str) -> Fate:
        for _ in range(_MAX_RENAMES):
            shuffle = self._removal(path)
            if shuffle is None:
                break
            successor = shuffle.renamed.get(path) or _folder_successor(path, shuffle)
            if successor is None:
                return Fate(newcomers=shuffle.added)
            if self._checkout.holds(successor):
                return Fate(successor)
            path = successor
        return Fate()

    def _removal(self, path: str) -> Shuffle | None:
        """The change that took `path` away."""
        repo, tip = self._checkout.repo, self._checkout.tip
        if repo is None or tip is None:
            return None
        pending = self._uncommitted
        if any(is_under(old, path) for old in (*pending.renamed, *pending.deleted)):
            unstaged = [old for old in pending.deleted if is_under(old, path)][:_MAX_COMPARISONS]
            pairs = {old: _most_alike(self._committed.source(old), self._checkout, pending.added) for old in unstaged}
            renamed = pending.renamed | {old: new for old, new in pairs.items() if new}
            return Shuffle(renamed, pending.added, [old for old in pending.deleted if old not in renamed])
        commit = last_removal(repo, tip, path)
        if commit and commit not in self._shuffles:
            self._shuffles[commit] = shuffle_of(repo, commit)
        return self._shuffles[commit] if commit else None

    @cached_property
    def _uncommitted(self) -> Shuffle:
        repo, tip = self._checkout.repo, self._checkout.tip
        return uncommitted_shuffle(repo, tip) if repo and tip and not self._checkout.commit else Shuffle({}, [], [])

    @cached_property
    def _committed(self) -> Checkout:
        return Checkout(self._checkout.root, self._checkout.repo, None, self._checkout.tip)


def _folder_successor(folder: str, shuffle: Shuffle) -> str | None:
    """The folder that took in at least half of the files, under the names they had."""
    tails = {old: old.removeprefix(folder) for old in (*shuffle.renamed, *shuffle.deleted) if is_under(old, folder)}
    homes = Counter(
        new.removesuffix(tail)
        for old, tail in tails.items()
        if tail and (new := shuffle.renamed.get(old, "")).endswith(tail)
    )
    return next((home for home, count in homes.most_common(1) if 2 * count >= len(tails)), None)


def _most_alike(source: Source | None, checkout: Checkout, paths: list[str]) -> str | None:
    """The one of `paths` that shares most of its text with `source`; one of the same name for choice."""
    if source is None:
        return None
    name, suffixes = posixpath.basename(source.path), kindred_suffixes(source.path)
    namesakes = [path for path in paths if posixpath.basename(path) == name]
    kindred = [path for path in paths if kindred_suffixes(path) == suffixes]
    for candidates in (namesakes, kindred):
        scores = {path: _similarity(source, checkout.source(path)) for path in candidates[:_MAX_COMPARISONS]}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= _SIMILAR:
            return best
    return None


def _similarity(one: Source, other: Source | None) -> float:
    if other is None:
        return 0
    ours, theirs = Counter(one.lines), Counter(other.lines)
    weights = [sum(len(line) * count for line, count in lines.items()) for lines in (ours & theirs, ours, theirs)]
    if not max(weights):
        return posixpath.basename(one.path) == posixpath.basename(other.path)
    return weights[0] / max(weights)
