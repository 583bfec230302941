"""What the repository had at earlier commits. Each blob is read once, and every finished answer is kept."""

from collections.abc import Collection, Iterator, Sequence, Sized
from functools import cached_property, lru_cache, partial
from typing import Any

from mdmem.cache import Cache, digest
from mdmem.code.checkout import MAX_SOURCE_BYTES
from mdmem.git.edits import FileEdit, edits_to
from mdmem.git.repo import Repo
from mdmem.git.trees import blob_sizes, is_ancestor, own_files, read_blobs
from mdmem.model.errors import GitError
from mdmem.ties.mentions.budget import Budget
from mdmem.ties.mentions.matching import DEFINED, PathSet, ProbeMatcher
from mdmem.ties.mentions.model import PATH_KINDS, Probe
from mdmem.ties.mentions.signatures import history_signature
from mdmem.ties.mentions.sources import is_code

BLOBS_PER_STEP = 200
_MOST_EDITS_TO_FOLLOW = 1000
_MOST_FACTS = 50_000


class CodeHistory:
    """`written` and `removals` belong to the modules that work them out, and hold for `tip`."""

    def __init__(self, repo: Repo, tip: str, cache: Cache, subject: str, budget: Budget) -> None:
        self.repo, self.tip, self.budget = repo, tip, budget
        self._cache, self._subject, self._signature = cache, subject, history_signature(repo)
        known = cache.get(subject, self._signature)
        self.written: dict[tuple[str, tuple[str, ...], str], tuple[str, ...]] = known.get("written", {})
        self.removals: dict[tuple[Probe, str], tuple[Any, ...]] = known.get("removals", {})
        self.values: dict[tuple[Any, ...], Any] = known.get("values", {})
        self.incomplete: set[str] = known.get("incomplete", set())
        """The commits of which a partial clone lacks some code."""
        self.unfinished: dict[Any, Any] = known.get("unfinished", {})
        """Steps towards an answer, kept only until it is there."""
        self._holders: dict[tuple[str, Probe], dict[str, int]] = known.get("holders", {})
        self._matcher, self._found = ProbeMatcher(()), dict[str, dict[Probe, int] | None]()
        self._sought: set[Probe] = set()
        self._is_code = lru_cache(None)(is_code)
        self.tree = lru_cache(4)(partial(own_files, repo))
        if known and known["tip"] != tip:
            self._move_from(known["tip"])

    def save(self, *, finished: bool) -> None:
        facts: dict[str, Sized] = {
            "written": self.written,
            "removals": self.removals,
            "holders": self._holders,
            "values": self.values,
        }
        kept = {name: each for name, each in facts.items() if not finished or len(each) <= _MOST_FACTS}
        state = {"tip": self.tip, "incomplete": self.incomplete, "unfinished": {} if finished else self.unfinished}
        self._cache.put(self._subject, self._signature, kept | state)

    def look_for(self, probes: Collection[Probe]) -> None:
        """Name all that will be asked for, so that a blob which several commits share is read only once."""
        names = sorted(probe for probe in probes if probe[0] not in PATH_KINDS)
        wider = self._found if self._sought.issuperset(names) else {}
        self._matcher, self._found = ProbeMatcher(names), self.unfinished.setdefault(digest(names), dict(wider))
        self._sought = set(names)
        for key in list(self.unfinished)[:-20]:
            del self.unfinished[key]

    def holders(self, commit: str, probes: Collection[Probe]) -> dict[Probe, dict[str, int]]:
        """For each probe, the paths that have it at a commit, and whether they use or define it."""
        if unknown := [probe for probe in probes if (commit, probe) not in self._holders]:
            tree = self.tree(commit)
            paths = PathSet(tree)
            found: dict[Probe, dict[str, int]] = {
                probe: dict.fromkeys(paths.find(probe), DEFINED) if probe[0] in PATH_KINDS else {} for probe in unknown
            }
            if any(probe[0] not in PATH_KINDS for probe in unknown):
                code = [(path, blob) for path, blob in tree.items() if self._is_code(path)]
                for (path, _), levels in zip(code, self.scan(code), strict=True):
                    if levels is None:
                        self.incomplete.add(commit)
                    elif levels:
                        for probe in levels.keys() & found.keys():
                            found[probe][path] = levels[probe]
            self._holders.update({(commit, probe): places for probe, places in found.items()})
            self.budget.step()
        return {probe: self._holders[commit, probe] for probe in probes}

    def scan(self, files: Sequence[tuple[str, str]]) -> list[dict[Probe, int] | None]:
        """What each path's blob has of the probes; None for a blob that the clone lacks."""
        keys = [blob + path for path, blob in files]
        unread = [file for file, key in zip(files, keys, strict=True) if key not in self._found]
        for first in range(0, len(unread), BLOBS_PER_STEP):
            self.budget.step()
            batch = unread[first : first + BLOBS_PER_STEP]
            contents = self.read([blob for _, blob in batch])
            for path, blob in batch:
                self._found[blob + path] = self._matcher.find(path, contents[blob]) if blob in contents else None
        return [self._found[key] for key in keys]

    def read(self, blobs: Collection[str]) -> dict[str, bytes]:
        """Without those that the clone lacks. No blob, and one that is too large, are empty."""
        wanted = list(set(blobs) - {""})
        sizes = blob_sizes(self.repo, wanted) if wanted else {}
        small = [blob for blob, size in sizes.items() if size <= MAX_SOURCE_BYTES]
        return dict.fromkeys(("", *sizes), b"") | dict(zip(small, read_blobs(self.repo, small), strict=True))

    def edits(self, paths: Collection[str], since: str | None = None, *, merges: bool = False) -> list[FileEdit]:
        key = (self.tip, digest(sorted(paths)), since, merges)
        if key not in self.unfinished:
            self.budget.step()
            revisions = [self.tip, *([f"^{since}"] if since else [])]
            self.unfinished[key] = list(map(tuple, edits_to(self.repo, revisions, paths, merges=merges)))
        return list(map(FileEdit._make, self.unfinished[key]))

    @cached_property
    def files(self) -> dict[str, str]:
        return self.tree(self.tip)

    def _move_from(self, old: str) -> None:
        """Keep what the commits since `old` cannot have changed."""
        try:
            edits = edits_to(self.repo, [self.tip, f"^{old}"], ()) if is_ancestor(self.repo, old, self.tip) else None
        except GitError:
            edits = None
        if edits is None or len(edits) > _MOST_EDITS_TO_FOLLOW:
            self.written, self.removals, self.values = {}, {}, {}
            return
        touched = {edit.path for edit in edits}
        self.written = {key: commits for key, commits in self.written.items() if key[0] not in touched}
        back = set(self._brought_back({probe for probe, _ in self.removals}, edits)) if self.removals else set()
        self.removals = {key: removal for key, removal in self.removals.items() if key[0] not in back}

    def _brought_back(self, probes: set[Probe], edits: list[FileEdit]) -> Iterator[Probe]:
        paths = PathSet([edit.path for edit in edits])
        yield from (probe for probe in probes if probe[0] in PATH_KINDS and paths.find(probe))
        code = [edit for edit in edits if is_code(edit.path)]
        matcher, contents = ProbeMatcher(p for p in probes if p[0] not in PATH_KINDS), self.read([e.blob for e in code])
        for edit in code:
            yield from matcher.find(edit.path, contents.get(edit.blob, b""))
