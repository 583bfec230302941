"""Where files and folders went and where they came from, as far as git and the work tree can tell."""

import contextlib
import posixpath
from collections import Counter
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.code.languages.table import related_suffixes
from mdmem.git.renames import PathChanges, last_removal, uncommitted_path_changes
from mdmem.git.trees import blob_id, list_tree
from mdmem.model.errors import GitError
from mdmem.workspace import is_under

_MAX_RENAMES = 20
_MAX_COMPARISONS = 200
# Git's own threshold for a rename.
_SIMILAR = 0.5


class Trace(NamedTuple):
    path: str | None = None
    """The present name."""
    added_files: list[str] | None = None
    """For a deleted file, the files that appeared as it went. None if there is no record of its going."""


class RenameTracker:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._traces: dict[str, Trace] = {}

    def trace(self, path: str) -> Trace:
        """What became of a file or a folder that is no longer there."""
        if path not in self._traces:
            self._traces[path] = Trace()
            # A partial clone or a missing git only means that less is known.
            with contextlib.suppress(GitError):
                self._traces[path] = self._follow(path)
        return self._traces[path]

    def uncommitted_origin(self, path: str) -> str | None:
        """The committed name of a file that was renamed in the work tree."""
        changes = self._uncommitted
        staged = [old for old, new in changes.renamed.items() if new == path]
        if staged or path not in changes.added:
            return next(iter(staged), None)
        return _most_alike(self._checkout.source(path), self._committed, changes.deleted)

    def _follow(self, path: str) -> Trace:
        for _ in range(_MAX_RENAMES):
            changes = self._removal(path)
            if changes is None:
                break
            is_folder = path not in changes.renamed and path not in changes.deleted
            successor = _folder_successor(path, changes) if is_folder else changes.renamed.get(path)
            if successor is None:
                return Trace(added_files=changes.added)
            if self._checkout.holds(successor):
                return Trace(successor)
            path = successor
        return Trace()

    def _removal(self, path: str) -> PathChanges | None:
        """The change that took `path` away."""
        repo, tip = self._checkout.repo, self._checkout.tip
        if repo is None or tip is None:
            return None
        pending = self._uncommitted
        if gone := self._uncommitted_under.get(path):
            pairs = {old: pending.renamed.get(old) or self._unstaged_name(old) for old in gone[:_MAX_COMPARISONS]}
            renamed = {old: new for old, new in pairs.items() if new}
            return PathChanges(renamed, pending.added, [old for old in pairs if old not in renamed])
        past = self._checkout.past
        removals = (each.commit for each in past.revisions(path) if not each.blob and not each.merge)
        commit = next(removals, None) or last_removal(repo, tip, path)
        return past.changes_of(commit) if commit else None

    def _unstaged_name(self, old: str) -> str | None:
        copies = self._added_by_blob.get(self._committed_blobs.get(old, ""), [])
        if len(copies) == 1 and related_suffixes(copies[0]) == related_suffixes(old):
            return copies[0]
        return _most_alike(self._committed.source(old), self._checkout, copies or self._uncommitted.added)

    @cached_property
    def _uncommitted_under(self) -> dict[str, list[str]]:
        """The files that the work tree has lost, under their own path and under each folder above them."""
        gone: dict[str, list[str]] = {}
        for old in (*self._uncommitted.renamed, *self._uncommitted.deleted):
            path = old
            while path:
                gone.setdefault(path, []).append(old)
                path = posixpath.dirname(path)
        return gone

    @cached_property
    def _committed_blobs(self) -> dict[str, str]:
        repo, tip = self._checkout.repo, self._checkout.tip
        return list_tree(repo, tip, ["."]) if repo and tip else {}

    @cached_property
    def _added_by_blob(self) -> dict[str, list[str]]:
        """Only worth reading every new file for when there are too many to compare."""
        added: dict[str, list[str]] = {}
        for path in self._uncommitted.added if len(self._uncommitted.deleted) > _MAX_RENAMES else ():
            if (source := self._checkout.source(path)) and source.content.strip():
                added.setdefault(blob_id(source.content, like=self._checkout.tip or ""), []).append(path)
        return added

    @cached_property
    def _uncommitted(self) -> PathChanges:
        repo, tip = self._checkout.repo, self._checkout.tip
        return (
            uncommitted_path_changes(repo, tip)
            if repo and tip and not self._checkout.commit
            else PathChanges({}, [], [])
        )

    @cached_property
    def _committed(self) -> Checkout:
        return Checkout(self._checkout.root, self._checkout.repo, None, self._checkout.tip)


def _folder_successor(folder: str, changes: PathChanges) -> str | None:
    """The folder that took in at least half of the files, under the names they had."""
    tails = {old: old.removeprefix(folder) for old in (*changes.renamed, *changes.deleted) if is_under(old, folder)}
    homes = Counter(
        new.removesuffix(tail)
        for old, tail in tails.items()
        if tail and (new := changes.renamed.get(old, "")).endswith(tail)
    )
    return next((home for home, count in homes.most_common(1) if 2 * count >= len(tails)), None)


def _most_alike(source: CodeFile | None, checkout: Checkout, paths: list[str]) -> str | None:
    """The one of `paths` that shares most of its text with `source`; one of the same name for choice."""
    if source is None:
        return None
    name, suffixes = posixpath.basename(source.path), related_suffixes(source.path)
    same_name = [path for path in paths if path == name or path.endswith(f"/{name}")]
    related = (path for path in paths if related_suffixes(path) == suffixes)
    for candidates in (same_name, related):
        scores = {path: _similarity(source, checkout.source(path)) for path in islice(candidates, _MAX_COMPARISONS)}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= _SIMILAR:
            return best
    return None


def _similarity(one: CodeFile, other: CodeFile | None) -> float:
    if other is None:
        return 0
    ours, theirs = Counter(one.lines), Counter(other.lines)
    weights = [sum(len(line) * count for line, count in lines.items()) for lines in (ours & theirs, ours, theirs)]
    if not max(weights):
        return posixpath.basename(one.path) == posixpath.basename(other.path)
    return weights[0] / max(weights)
