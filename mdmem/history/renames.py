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
from mdmem.code.listing import walk
from mdmem.code.paths import inside_path
from mdmem.code.signatures import Signatures
from mdmem.git.renames import PathChanges, uncommitted_path_changes
from mdmem.git.trees import blob_id, list_tree
from mdmem.history.history import history_of
from mdmem.model.errors import GitError
from mdmem.workspace import is_under

_MAX_RENAMES = 20
_MAX_COMPARISONS = 200
_FOLDER_SAMPLES = 3
# Git's own threshold for a rename.
_SIMILAR = 0.5
_FOLDER_INDEXES = ("mod", "index", "__init__", "README")


class Trace(NamedTuple):
    path: str | None = None
    """The present name."""
    added_files: list[str] | None = None
    """For a deleted file, the files that the same change added. It is None if no change shows the deletion."""


class RenameTracker:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._traces: dict[str, Trace] = {}

    def trace(self, path: str) -> Trace:
        """What became of a file or a folder that is no longer there."""
        if path not in self._traces:
            try:
                self._traces[path] = self._follow(path)
            except GitError:
                # A partial clone or a missing git only means that less is known.
                self._traces[path] = Trace()
        return self._traces[path]

    def uncommitted_origin(self, path: str) -> str | None:
        """The committed name of a file that was renamed in the work tree."""
        changes = self._uncommitted
        staged = [old for old, new in changes.renamed.items() if new == path]
        if staged or path not in changes.added:
            return next(iter(staged), None)
        return _most_alike(self._checkout.source(path), self._committed, changes.deleted)

    def former_paths(self, path: str) -> list[str]:
        """Return the names that a file or a folder had before, latest first."""
        checkout, plain, names = self._checkout, inside_path(path), []
        if plain is None or plain == ".":
            return []
        with contextlib.suppress(GitError):
            if not checkout.is_folder(plain):
                names = self._former_file_paths(plain)
            else:
                inside = (file for file in checkout.files if file.startswith(plain + "/"))
                for file in islice(inside if checkout.commit else walk(checkout.root, plain), _FOLDER_SAMPLES):
                    tail = file.removeprefix(plain)
                    folders = [old.removesuffix(tail) for old in self._former_file_paths(file) if old.endswith(tail)]
                    names += [folder for folder in folders if not checkout.holds(folder)]
        return [name for name in dict.fromkeys(names) if name != plain]

    def _former_file_paths(self, path: str) -> list[str]:
        checkout = self._checkout
        if not checkout.tip:
            return []
        subject, signature = f"names of {path} in {checkout.name}", checkout.derived(Signatures).of_history
        if not (known := checkout.cache.get(subject, signature)):
            history = history_of(checkout)
            known = {"committed": bool(history.blob_at(checkout.tip, path))}
            is_new = checkout.is_file(path) and not known["committed"]
            known["names"] = list(dict.fromkeys(edit.path for edit in (() if is_new else history.lineage(path))))
            checkout.cache.put(subject, signature, known)
        origin = None if known["committed"] or not checkout.is_file(path) else self.uncommitted_origin(path)
        return [origin, *self._former_file_paths(origin)] if origin else list(known["names"])

    def _follow(self, path: str) -> Trace:
        for _ in range(_MAX_RENAMES):
            changes = self._removal(path)
            if changes is None:
                break
            is_folder = path not in changes.renamed and path not in changes.deleted
            successor = _folder_successor(path, changes) if is_folder else changes.renamed.get(path)
            if successor is None and not is_folder:
                successor = _with_same_stem(path, changes.added)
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
        history = history_of(self._checkout)
        if (removal := history.last_removal(path)) is None:
            return None
        changes = history.changes_of(removal.commit)
        return PathChanges(
            {each.old_path: each.path for each in changes if each.old_path != each.path},
            [each.path for each in changes if not each.old_blob],
            [each.path for each in changes if not each.blob],
        )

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
        """The new files by their content. It is filled only if too many files were deleted to compare in pairs."""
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
        assert self._checkout.tip
        return self._checkout.at(self._checkout.tip)


def renames_of(checkout: Checkout) -> RenameTracker:
    return checkout.derived(RenameTracker)


def _with_same_stem(path: str, added: list[str]) -> str | None:
    """Return the one new file that has the old one's place under another suffix, or as the index of a folder.

    Git misses such a move when the text changed with it, as from `cart.js` to `cart.ts` or from `config.rs` to
    `config/mod.rs`.
    """
    stem, suffix = posixpath.splitext(path)
    places = (stem, *(f"{stem}/{name}" for name in _FOLDER_INDEXES))
    found = [each for each in added if posixpath.splitext(each)[0] in places] if suffix else []
    return found[0] if len(found) == 1 else None


def _folder_successor(folder: str, changes: PathChanges) -> str | None:
    """Return the folder that at least half of the files moved to without changing their own names."""
    tails = {old: old.removeprefix(folder) for old in (*changes.renamed, *changes.deleted) if is_under(old, folder)}
    homes = Counter(
        new.removesuffix(tail)
        for old, tail in tails.items()
        if tail and (new := changes.renamed.get(old, "")).endswith(tail)
    )
    return next((home for home, count in homes.most_common(1) if 2 * count >= len(tails)), None)


def _most_alike(source: CodeFile | None, checkout: Checkout, paths: list[str]) -> str | None:
    """Return the one of `paths` that shares most of its text with `source`. A file of the same name is preferred."""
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
