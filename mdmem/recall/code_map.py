"""Where in the repository's tree the memories and their alerts lie, and where code changes often without any."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.alerts.pending import pending_alerts, places_of
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN, language_of
from mdmem.code.paths import inside_path
from mdmem.git.messages import read_messages
from mdmem.index.commit_text import commit_memory
from mdmem.model.errors import GitError, NotFoundError
from mdmem.model.memory import Memory
from mdmem.model.results import Hit
from mdmem.reader.reader import Reader
from mdmem.recall.file_memories import FileMemories
from mdmem.recall.recent_commits import RecentCommits
from mdmem.workspace import is_under

_OFTEN = 3


class MapEntry(NamedTuple):
    """`memories` are the current ones about it, `alerts` its items in the triage queue, `commits` the recent ones."""

    path: str
    is_folder: bool
    memories: int
    alerts: int
    commits: int


@dataclass(frozen=True)
class CodeMap:
    """`entries` has folders first. `whole` counts each memory, alert and commit of the folder once."""

    folder: str
    entries: tuple[MapEntry, ...]
    gaps: tuple[MapEntry, ...]
    """The source files at any depth that change often and have no memory but a folder's or a glob's, busiest first."""
    whole: MapEntry
    gone: frozenset[str] = frozenset()
    """The entries that no longer exist, and are listed for their alerts."""
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        entries, gaps = ([each._asdict() for each in listed] for listed in (self.entries, self.gaps))
        lists = {"entries": entries, "gaps": gaps, "gone": sorted(self.gone), "warnings": list(self.warnings)}
        return {"folder": self.folder, "whole": self.whole._asdict(), **lists}


@dataclass(frozen=True)
class CodeDetails:
    """One page of the memories and of the commits that `whole` counts, the newest first."""

    whole: MapEntry
    memories: tuple[Hit, ...]
    commits: tuple[Memory, ...]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        lists = {name: [each.to_dict() for each in getattr(self, name)] for name in ("memories", "commits")}
        return {"whole": self.whole._asdict(), **lists, "warnings": list(self.warnings)}


def code_map(reader: Reader, folder: str) -> CodeMap:
    tree = _Tree(reader, folder)
    if not tree.is_folder:
        raise NotFoundError(f"{tree.path} is a file, and not a folder.")
    start, members = len(tree.path) + bool(tree.path), defaultdict[str, list[str]](list)
    for path in tree.paths:
        name, slash, _ = path[start:].partition("/")
        members[path[:start] + name + (slash or ("/" if path in tree.alerted_folders else ""))].append(path)
    members.pop(f"{tree.path}/", None)
    present = set(tree.files)
    listed = (name for name, paths in members.items() if any(each in present or each in tree.alerts for each in paths))
    names = sorted(listed, key=lambda name: (not name.endswith("/"), name.casefold()))
    entries = tuple(tree.entry(name.rstrip("/"), name.endswith("/"), members[name]) for name in names)
    gone = frozenset(each.path for each in entries if each.alerts and not reader.checkout.holds(each.path))
    gaps = tuple(sorted(tree.gaps(), key=lambda each: (-each.commits, each.path)))
    return CodeMap(tree.path, entries, gaps, tree.whole, gone, tuple(reader.warnings(problems=False)))


def code_details(reader: Reader, path: str, limit: int | None, offset: int) -> CodeDetails:
    tree, repo = _Tree(reader, path), reader.workspace.repo
    about = tree.docs(tree.paths)
    alerts_of(reader).load(docs := [doc for doc in reader.rows if doc in about][offset:][:limit])
    ids = [tree.recent.commits[at] for at in sorted(tree.commits(tree.paths))[offset:][:limit] if tree.recent]
    patterns = reader.workspace.config.redact_patterns
    commits = tuple(commit_memory(each, (), patterns) for each in (read_messages(repo, ids) if repo else ()))
    return CodeDetails(tree.whole, tuple(map(reader.hit, docs)), commits, tuple(reader.warnings(problems=False)))


class _Tree:
    """All that lies at or under one path. The store's own files count only where the store itself is asked for."""

    def __init__(self, reader: Reader, path: str) -> None:
        plain, workspace = inside_path(path or "."), reader.workspace
        self._reader, self.path = reader, "" if plain == "." else plain or path
        self._prefix = f"{self.path}/" if self.path else ""
        self._hides_store = not (self.path and is_under(self.path, workspace.store))
        self.files = list(filter(self._holds, reader.checkout.files)) if plain else []
        self.is_folder = (self.files or list(self.alerts)) != [self.path]
        if self.path and not (self.files or (plain and self.alerts)):
            raise NotFoundError(f"the repository has no file or folder {path!r}, or git ignores it.")

    @cached_property
    def paths(self) -> list[str]:
        """The files, and those that are gone but have commits or alerts."""
        changed = filter(self._holds, self.recent.positions if self.recent else ())
        return list(dict.fromkeys([*self.files, *changed, *self.alerts]))

    @cached_property
    def whole(self) -> MapEntry:
        return self.entry(self.path, self.is_folder, self.paths)

    @cached_property
    def recent(self) -> RecentCommits | None:
        try:
            return self._reader.checkout.derived(RecentCommits)
        except GitError as error:
            self._reader.notices.append(f"commits were not counted, because {error}")
            return None

    @cached_property
    def alerts(self) -> dict[str, set[str]]:
        """The keys of the queue's items, by place."""
        found = defaultdict(set)
        for key, (doc, alert) in pending_alerts(self._reader).items():
            for place in places_of(self._reader, doc, alert):
                if place == self.path or place.startswith(self._prefix):
                    found[place].add(key)
        return dict(found)

    @cached_property
    def alerted_folders(self) -> set[str]:
        return set(filter(self._reader.checkout.is_folder, self.alerts))

    def entry(self, path: str, is_folder: bool, paths: list[str]) -> MapEntry:
        alerts = {key for each in paths for key in self.alerts.get(each, ())}
        return MapEntry(path, is_folder, len(self.docs(paths)), len(alerts), len(self.commits(paths)))

    def docs(self, paths: list[str]) -> set[int]:
        return set().union(*map(self._memories.of, paths))

    def commits(self, paths: list[str]) -> set[int]:
        return {at for path in paths for at in self.recent.positions.get(path, ())} if self.recent else set()

    def gaps(self) -> Iterator[MapEntry]:
        for path in self.files:
            is_bare = len(self.commits([path])) >= _OFTEN and not self._memories.own.get(path)
            if is_bare and language_of(path, "") not in (None, MARKDOWN, *DATA_FORMATS):
                yield self.entry(path, False, [path])

    @cached_property
    def _memories(self) -> FileMemories:
        return FileMemories(self._reader, self.files, self.recent.former_names if self.recent else {})

    def _holds(self, path: str) -> bool:
        if path != self.path and not path.startswith(self._prefix):
            return False
        workspace = self._reader.workspace
        is_stored = path in self._reader.by_path or (workspace.store != "." and is_under(path, workspace.store))
        if is_stored and self._hides_store and not workspace.is_included(path):
            return False
        return not self._reader.withholds(path)
