"""`History`: the one walker of git's past.

What a commit did never changes, so each commit is read once and kept. Commits are read from the latest backwards, and
only as far as a question needs.
"""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

from mdmem.cache import Table
from mdmem.code.checkout import MAX_SOURCE_BYTES, Checkout
from mdmem.code.code_file import CodeFile, shared_code_file
from mdmem.code.signatures import Signatures
from mdmem.git.edits import Edit, TreeChange, commit_graph, edits_of, is_line_from, title_and_day, tree_changes
from mdmem.git.objects import GitObject
from mdmem.workspace import is_under

_FEWEST_PER_STEP, _MOST_PER_STEP = 250, 2000
_FILES_IN_MEMORY = 64
_LOOKUPS_IN_MEMORY = 100_000
_NO_BLOB = "-"


class History:
    """The commits behind a checkout. Get it with `history_of`. Without git or a commit, it is empty."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._repo = checkout, checkout.repo if checkout.tip else None
        self._depth = 0
        """How many of the latest commits have been read."""
        self._edits: dict[str, list[Edit]] = {}
        self._by_commit: dict[tuple[str, ...], dict[str, list[Edit]]] = {}
        self._old_paths: dict[str, dict[str, str]] = {}
        self._find = lru_cache(_LOOKUPS_IN_MEMORY)(self._look_up)
        self.source: Callable[[str, str], CodeFile | None] = lru_cache(_FILES_IN_MEMORY)(self._source)
        """Given a path and a blob, returns that version. It is None if it is too large or not in this clone."""

    @property
    def commits(self) -> list[str]:
        """The latest comes first, and no parent comes before its children."""
        return self._graph[0]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {commit: position for position, commit in enumerate(self.commits)}

    def commits_during(self, start: float, end: float) -> list[str]:
        """Return the commit that was the latest at `start`, and those made from then until `end`, oldest first."""
        found = []
        for commit, time in zip(*self._graph, strict=True):
            if time <= end:
                found.append(commit)
            if time <= start:
                break
        return found[::-1]

    def edits(self, path: str) -> Iterator[Edit]:
        """Yield the edits of one file, latest first. Stop as early as you can, since older commits may be unread."""
        for folder, inner in self._submodules.items():
            if path.startswith(folder):
                yield from (each._replace(path=path) for each in inner.edits(path.removeprefix(folder)))
                return
        done = 0
        for _ in self._reading_further():
            known = self._known_edits(path)
            yield from known[done:]
            done = len(known)

    def edits_in(self, commit: str, suffixes: tuple[str, ...]) -> list[Edit]:
        """Return what a commit that `edits` has yielded did to the files with these suffixes."""
        if suffixes not in self._by_commit:
            found = self._by_commit[suffixes] = defaultdict(list)
            for path in sorted(each for each in self._table["edits"] if each.lower().endswith(suffixes)):
                for edit in self._known_edits(path):
                    found[edit.commit].append(edit)
        return self._by_commit[suffixes].get(commit, [])

    def edits_since(self, path: str, blob: str, *, past_creation: bool = False) -> list[Edit]:
        """Return the edits that came after the file had this blob, latest first.

        They end at the file's latest creation, since looking `past_creation` may read all of history.
        """
        later = []
        for edit in self.edits(path):
            if edit.blob == blob:
                break
            later.append(edit)
            if not (past_creation or any(edit.old_blobs)):
                break
        return later

    def latest_edits(self, count: int) -> list[Edit]:
        """Return the edits that the latest `count` commits made to any file, latest first."""
        while self._depth < min(count, len(self.commits)):
            self._read_more()
        edits = (each for path in self._table["edits"] for each in self._known_edits(path)) if self.commits else ()
        recent = (each for each in edits if self.positions[each.commit] < count)
        return sorted(recent, key=lambda each: self.positions[each.commit])

    def lineage(self, path: str) -> Iterator[Edit]:
        """Yield the edits of a file, and then those under its earlier names, back to its creation."""
        edits = self.edits(path)
        while edit := next(edits, None):
            yield edit
            if not any(edit.old_blobs):
                origin = self.origin_of(edit)
                edits = self._edits_before(origin, edit.commit) if origin else iter(())

    def origin_of(self, creation: Edit) -> str | None:
        """Return the earlier name of the file that this edit created, if git sees a rename."""
        # One commit may have added thousands of notes, each of which asks.
        if creation.commit not in self._old_paths:
            changes = self.changes_of(creation.commit) if creation.commit in self.positions else []
            self._old_paths[creation.commit] = {
                each.path: each.old_path for each in changes if each.old_path != each.path
            }
        return self._old_paths[creation.commit].get(creation.path)

    def last_removal(self, path: str) -> Edit | None:
        """Return the latest edit that deleted this file, or a file in this folder."""
        for _ in self._reading_further():
            files = (file for file in self._table["edits"] if file.startswith(path) and is_under(file, path))
            edits = [each for file in files for each in self._known_edits(file)]
            if removals := [each for each in edits if not each.blob and any(each.old_blobs)]:
                return min(removals, key=lambda each: self.positions[each.commit])
        return None

    def changes_of(self, commit: str) -> list[TreeChange]:
        """Return all that a commit changed, with renames paired. A merge changes nothing of its own."""

        def read() -> list[tuple[str, ...]]:
            self._checkout.budget.step()
            return [tuple(each) for each in tree_changes(self._repo, [], commit)] if self._repo else []

        return list(map(TreeChange._make, self.answers.remember(("changes", commit), read)))

    def parents_of(self, commit: str) -> list[str]:
        header = (self._checkout.objects.read(commit, MAX_SOURCE_BYTES) or b"").partition(b"\n\n")[0]
        parents = (line[7:].decode() for line in header.split(b"\n") if line.startswith(b"parent "))
        return [parent for parent in parents if parent in self.positions]

    def title_and_day(self, commit: str) -> tuple[str, str]:
        repo = self._repo
        assert repo
        title, day = self.answers.remember(("title", commit), lambda: title_and_day(repo, commit))
        return repo.subject(title), day

    def blob_at(self, commit: str, path: str) -> str:
        """The result is empty if the commit has no such file."""
        found = self._find(commit, path)
        return found.id if found and found.kind == "blob" else ""

    def has_path(self, commit: str, path: str) -> bool:
        """Tell whether the commit has this file or folder."""
        return self._find(commit, path) is not None

    def names_in(self, commit: str, folder: str) -> list[str]:
        """Return what a folder held at a commit. The top is "", and a subfolder's name ends in a slash."""

        def read() -> list[str]:
            tree = self._find(commit, folder)
            content = self._checkout.objects.read(tree.id, MAX_SOURCE_BYTES) if tree and tree.kind == "tree" else b""
            entries = re.findall(rb"(?s)(\d+) ([^\0]*)\0.{%d}" % (len(commit) // 2), content or b"")
            return [os.fsdecode(name) + "/" * (mode == b"40000") for mode, name in entries]

        return self.answers.remember(("names in", commit, folder), read)

    def source_at(self, commit: str, path: str) -> CodeFile | None:
        return self.source(path, self.blob_at(commit, path))

    @cached_property
    def answers(self) -> Table:
        """The table for results that depend only on commits and blobs. Put their ids in the key."""
        return self._checkout.cache.table("answers from history", self._checkout.derived(Signatures).of_fetched)

    def _source(self, path: str, blob: str) -> CodeFile | None:
        content = self._checkout.blob_content(path, blob) if blob else None
        return None if content is None else shared_code_file(path, content)

    def _look_up(self, commit: str, path: str) -> GitObject | None:
        objects = self._checkout.objects
        for folder in self._submodules:
            if path.startswith(folder):
                inner = objects.find(f"{commit}:{folder[:-1]}")
                return inner and objects.find(f"{inner.id}:{path.removeprefix(folder)}")
        return objects.find(f"{commit}:{path}")

    def _edits_before(self, path: str, commit: str) -> Iterator[Edit]:
        return (each for each in self.edits(path) if self.positions[each.commit] > self.positions[commit])

    def _known_edits(self, path: str) -> list[Edit]:
        if path not in self._edits:
            commits, lines = self._table["commits"], self._table["edits"].get(path, "").splitlines()
            rows = ([word if word != _NO_BLOB else "" for word in line.split()] for line in lines)
            edits = (Edit(commits[int(number)], path, blob, tuple(old)) for number, blob, *old in rows)
            reached = (each for each in edits if self.positions.get(each.commit, self._depth) < self._depth)
            self._edits[path] = sorted(reached, key=lambda each: self.positions[each.commit])
        return self._edits[path]

    def _reading_further(self) -> Iterator[None]:
        """Yield once for the commits that have been read, and again after each further batch is read."""
        depth = 0
        while depth < len(self.commits):
            if depth == self._depth:
                self._read_more()
            depth = self._depth
            yield

    def _read_more(self) -> None:
        assert self._repo
        commits, table, depth = self.commits, self._table, self._depth
        read = set(table["commits"])
        step = min(max(depth, _FEWEST_PER_STEP), _MOST_PER_STEP)
        if unread := [commit for commit in commits[depth : depth + step] if commit not in read]:
            self._checkout.budget.step()
            numbers = {commit: number for number, commit in enumerate(unread, len(table["commits"]))}
            added = defaultdict(list)
            for commit, path, blob, old_blobs in edits_of(self._repo, unread):
                added[path].append(f"{numbers[commit]} {' '.join(each or _NO_BLOB for each in (blob, *old_blobs))}\n")
            edits = {path: table["edits"].get(path, "") + "".join(lines) for path, lines in added.items()}
            table.update(commits=table["commits"] + unread, edits=table["edits"] | edits)
            table.is_changed = True
            read.update(unread)
        self._depth = next((at for at in range(depth, len(commits)) if commits[at] not in read), len(commits))
        self._edits.clear()
        self._by_commit.clear()

    @cached_property
    def _table(self) -> Table:
        """`edits` has a line for each edit of a file: the commit's index in `commits`, the blob, and the old blobs."""
        table = self._checkout.cache.table(
            f"edits in {self._checkout.root}", self._checkout.derived(Signatures).of_fetched
        )
        if not table:
            table.update(commits=[], edits={})
        return table

    @cached_property
    def _graph(self) -> tuple[list[str], list[int]]:
        """The commits and their times. Commits that were only added on top of the known ones cost no walk of those."""
        checkout, repo, tip = self._checkout, self._repo, self._checkout.tip
        if not (repo and tip):
            return [], []
        subject, signature = f"commits of {checkout.name}", checkout.derived(Signatures).of_fetched
        known = checkout.cache.get(subject, signature)
        commits, times = known.get("commits", []), known.get("times", [])
        if commits[:1] == [tip]:
            return commits, times
        checkout.budget.step()
        is_there = commits and checkout.objects.find(commits[0])
        new = list(commit_graph(repo, [tip, f"^{commits[0]}"], checkout.budget.timeout)) if is_there else []
        if not (new and is_line_from(commits[0], new)):
            new, commits, times = list(commit_graph(repo, [tip], checkout.budget.timeout)), [], []
        commits, times = [each[1] for each in new] + commits, [each[0] for each in new] + times
        checkout.cache.put(subject, signature, {"commits": commits, "times": times})
        return commits, times

    @cached_property
    def _submodules(self) -> dict[str, "History"]:
        inner = self._repo.submodules() if self._repo else {}
        return {f"{path}/": history_of(self._checkout.of_submodule(repo)) for path, repo in inner.items() if repo}


def history_of(checkout: Checkout) -> History:
    return checkout.derived(History)


def first_edit_with(edits: Sequence[Edit], has_changed: Callable[[Edit], bool]) -> Edit | None:
    """Return the edit from which on `has_changed` holds, or None if it does not hold now. `edits` come latest first."""
    if not edits or not has_changed(edits[0]):
        return None
    ordered = edits[::-1]
    return ordered[bisect_left(ordered, True, hi=len(ordered) - 1, key=has_changed)]
