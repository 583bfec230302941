"""Following a piece of code back through history, across renames, moves between files, and merges."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.git.edits import Edit, TreeChange, tree_changes
from mdmem.git.log import uncommitted_paths
from mdmem.git.repo import Repo
from mdmem.history.history import history_of
from mdmem.history.regions import Effect, FileVersion, TracedCode, earlier_region, effect_of, moved_region

IGNORE_FILE = ".git-blame-ignore-revs"
_MOST_ORIGINS = 40


class TracedChange(NamedTuple):
    """What a commit did to the code. `commit` is empty for the work tree."""

    commit: str
    effect: Effect
    old_path: str = ""


class _Trail(NamedTuple):
    """The code as it is in `commit`, whose file is `blob`."""

    commit: str
    blob: str
    region: TracedCode


class Tracer:
    """`lost` is the commit and the path where a version that was needed is not in this clone, or is too large."""

    def __init__(self, checkout: Checkout, repo: Repo, head: str) -> None:
        self._checkout, self._repo, self._head = checkout, repo, head
        self._history = history_of(checkout)
        self._trails: list[_Trail] = []
        self.lost: tuple[str, str] | None = None

    def changes(self, region: TracedCode) -> Iterator[TracedChange]:
        """Yield the changes from the work tree back to where the code was written. History is read lazily."""
        yield self._uncommitted(region)
        seen = set()
        while self._trails:
            for change in self._follow(self._trails.pop(0)):
                if change.commit not in seen:
                    seen.add(change.commit)
                    yield change

    @cached_property
    def ignored(self) -> tuple[str, ...]:
        """The commits, or starts of their ids, that the team has told `git blame` to look past."""
        configured = self._repo.run("config", "--get-all", "blame.ignoreRevsFile", ok=(0, 1)).decode(errors="replace")
        files = filter(None, map(self._checkout.source, {IGNORE_FILE, *configured.splitlines()}))
        return tuple(
            re.findall(r"(?m)^\s*([0-9a-f]{7,64})\b", "\n".join(x for each in files for x in each.lines).lower())
        )

    def _uncommitted(self, region: TracedCode) -> TracedChange:
        path = region.file.path
        blob = self._history.blob_at(self._head, path)
        if blob and self._file(path, blob) is None:
            self.lost = self._head, path
            return TracedChange("", "none")
        trail = self._in_same_file(region, self._head, path, blob) or self._in_uncommitted_moves(region)
        self._trails += [trail] if trail else []
        return _change("", region, trail)

    def _in_uncommitted_moves(self, region: TracedCode) -> _Trail | None:
        paths = _likeliest(region, uncommitted_paths(self._repo))
        blobs = {path: blob for path in paths if (blob := self._history.blob_at(self._head, path))}
        now = {path: FileVersion(path, file.content) for path in blobs if (file := self._checkout.source(path))}
        pairs = [(old, now.get(path)) for path, blob in blobs.items() if (old := self._file(path, blob))]
        found = moved_region(region, pairs)
        return _Trail(self._head, blobs[found.file.path], found) if found else None

    def _follow(self, start: _Trail) -> Iterator[TracedChange]:
        """Follow the code through one path's edits. Versions are keyed by blob, which also handles branches."""
        path, waiting = start.region.file.path, {start.blob: start.region}
        positions = self._history.positions
        for step in self._history.edits(path):
            if positions[step.commit] < positions[start.commit] or (region := waiting.pop(step.blob, None)) is None:
                continue
            if any(blob and self._file(path, blob) is None for blob in step.old_blobs):
                self.lost = step.commit, path
                return
            trails = self._earlier(step, region)
            for trail in trails:
                if trail.region.file.path == path:
                    waiting.setdefault(trail.blob, trail.region)
                else:
                    self._trails.append(trail)
            change = _change(step.commit, region, trails[0] if trails else None)
            # Skip a merge that only combines its parents' lines, since their own commits are reported.
            if len(trails) > 1 and _is_combined(region, trails):
                continue
            if change.effect == "changed" and step.commit.startswith(self.ignored):
                change = change._replace(effect="cosmetic")
            if change.effect != "none":
                yield change
            if not waiting:
                return

    def _earlier(self, step: Edit, region: TracedCode) -> list[_Trail]:
        """Find the code in each parent of the commit. If one parent has it unchanged, return only that one."""
        trails, path = [], region.file.path
        sides = sorted(
            zip(self._history.parents_of(step.commit), step.old_blobs, strict=False), key=lambda side: not side[1]
        )
        for parent, blob in sides:
            trail = self._in_same_file(region, parent, path, blob)
            if trail is None and not (blob and len(sides) > 1):
                trail = self._in_other_files(region, parent, tree_changes(self._repo, [parent], step.commit))
            if trail and region.blocks and trail.region.text == region.text:
                return [trail]
            trails += [trail] if trail else []
        return trails

    def _in_same_file(self, region: TracedCode, commit: str, path: str, blob: str) -> _Trail | None:
        old = self._file(path, blob)
        found = earlier_region(region, old) if old else None
        return _Trail(commit, blob, found) if found else None

    def _in_other_files(self, region: TracedCode, parent: str, changes: Sequence[TreeChange]) -> _Trail | None:
        path = region.file.path
        for change in changes:
            is_renamed = change.path == path != change.old_path
            if is_renamed and (trail := self._in_same_file(region, parent, change.old_path, change.old_blob)):
                return trail
        by_path = {
            each.old_path: each for each in changes if each.old_blob not in ("", each.blob) and each.path != path
        }
        origins = [by_path[each] for each in _likeliest(region, list(by_path))]
        olds = ((self._file(each.old_path, each.old_blob), each) for each in origins)
        found = moved_region(region, ((old, self._file(each.path, each.blob)) for old, each in olds if old))
        return _Trail(parent, by_path[found.file.path].old_blob, found) if found else None

    def _file(self, path: str, blob: str) -> FileVersion | None:
        source = self._history.source(path, blob)
        return FileVersion(path, source.content) if source else None


def _change(commit: str, region: TracedCode, earlier: _Trail | None) -> TracedChange:
    if earlier is None:
        return TracedChange(commit, "added")
    old_path = earlier.region.file.path
    return TracedChange(commit, effect_of(earlier.region, region), old_path if old_path != region.file.path else "")


def _is_combined(region: TracedCode, parents: list[_Trail]) -> bool:
    """Whether each line of a merge's code is one of its parents'."""
    had = {line for each in parents for line in each.region.file.bare}
    return had.issuperset(map(str.strip, region.text) if region.blocks else region.file.bare)


def _likeliest(region: TracedCode, paths: list[str]) -> list[str]:
    """Return the files that the code may have come from: those with its suffix, the nearest first."""
    own = region.file.path
    alike = [path for path in paths if path != own and posixpath.splitext(path)[1] == posixpath.splitext(own)[1]]
    name = posixpath.basename(own)
    alike.sort(key=lambda path: (posixpath.basename(path) != name, -len(posixpath.commonprefix([path, own]))))
    return alike[:_MOST_ORIGINS]
