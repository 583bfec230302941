"""Where in the repository's tree the memories and their alerts lie, and where code changes often without any."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN, language_of
from mdmem.code.paths import covers, inside_path, is_glob, split_glob
from mdmem.code.signatures import Signatures
from mdmem.git.commits import changed_paths, list_commits
from mdmem.model.errors import GitError, NotFoundError
from mdmem.reader.reader import Reader
from mdmem.recall.annotations import memories_about

RECENT_COMMITS = 500
_OFTEN = 3
_MOST_GAPS, _MOST_TRIED = 6, 12


class MapEntry(NamedTuple):
    """`memories` are the current ones that are tied to it or name its path. `commits` counts the recent ones."""

    path: str
    is_folder: bool
    memories: int
    alerts: int
    commits: int


@dataclass(frozen=True)
class CodeMap:
    """`entries` has folders first. `gaps` are the source files at any depth that change most and have no memory."""

    folder: str
    entries: tuple[MapEntry, ...]
    gaps: tuple[MapEntry, ...]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        entries, gaps = ([each._asdict() for each in listed] for listed in (self.entries, self.gaps))
        return {"folder": self.folder, "entries": entries, "gaps": gaps, "warnings": list(self.warnings)}


def code_map(reader: Reader, folder: str) -> CodeMap:
    """The memories' own files are left out of the tree."""
    plain = inside_path(folder or ".")
    prefix = "" if plain == "." else f"{plain}/"
    code = [path for path in reader.checkout.files if path not in reader.by_path]
    files = [path for path in code if path.startswith(prefix)] if plain else []
    if not files and prefix:
        raise NotFoundError(f"the repository has no folder {folder!r} with code in it, or git ignores it.")

    def entry_of(path: str) -> str:
        name, slash, _ = path[len(prefix) :].partition("/")
        return prefix + name + slash if path.startswith(prefix) else ""

    memories, names = defaultdict[str, set[int]](set), set(map(entry_of, files))
    for doc, path in chain(_tied(reader, files), _named(reader, code)):
        memories[entry_of(path)].add(doc)
    alerts = Counter(entry_of(alert.path) for each in alerts_of(reader).all.values() for alert in each)
    changes = _recent_changes(reader)
    commits = Counter(name for paths in changes for name in set(map(entry_of, paths)))
    entries = tuple(
        MapEntry(name.rstrip("/"), name.endswith("/"), len(memories[name]), alerts[name], commits[name])
        for name in sorted(names, key=lambda name: (not name.endswith("/"), name.casefold()))
    )
    return CodeMap(prefix.rstrip("/"), entries, _gaps(reader, files, changes), tuple(reader.warnings(problems=False)))


def _tied(reader: Reader, files: list[str]) -> Iterator[tuple[int, str]]:
    docs = [doc for doc, row in reader.rows.items() if row.files and reader.snapshot.is_current(doc)]
    by_pattern, present = defaultdict[str, list[int]](list), set(files)
    for doc in docs:
        paths = reader.rows[doc].files
        if not all(map(present.__contains__, paths)):
            paths = tuple(each.moved_to or each.tie.path for each in alerts_of(reader).ties(doc))
        for path in paths:
            by_pattern[path].append(doc)
    for pattern, tied in by_pattern.items():
        start = posixpath.normpath(split_glob(pattern)[0] if is_glob(pattern) else pattern).removeprefix(".")
        near = (path for path in files if start in path)
        covered = [pattern] if pattern in present else [path for path in near if covers(pattern, path)]
        yield from ((doc, path) for path in covered for doc in tied)


def _named(reader: Reader, code: list[str]) -> Iterator[tuple[int, str]]:
    """The end of a path will do, unless another file ends so too."""
    by_name = defaultdict(list)
    for path in code:
        by_name[posixpath.basename(path)].append(path)
    for doc, entry in reader.links.table.items():
        for written in entry.paths:
            if (namesakes := by_name.get(written.rpartition("/")[2])) and reader.snapshot.is_current(doc):
                beside = posixpath.normpath(posixpath.join(posixpath.dirname(reader.rows[doc].path), written))
                exact = [path for path in namesakes if path in (posixpath.normpath(written), beside)]
                meant = exact[:1] or [path for path in namesakes if f"/{path}".endswith(f"/{written.lstrip('/')}")]
                yield from ((doc, path) for path in meant if len(meant) == 1)


def _recent_changes(reader: Reader) -> list[list[str]]:
    """The paths, other than memories, of each recent commit."""
    checkout, repo = reader.checkout, reader.workspace.repo
    if repo is None:
        return []
    subject, signature = "paths of recent commits", checkout.derived(Signatures).of_history
    if not (kept := checkout.cache.get(subject, signature)):
        try:
            changed = changed_paths(repo, [commit.id for commit in list_commits(repo, most=RECENT_COMMITS)])
        except GitError as error:
            reader.notices.append(f"commits were not counted, because {error}")
            return []
        kept = {"paths": list(changed.values())}
        checkout.cache.put(subject, signature, kept)
    return [[path for path in paths if path not in reader.by_path] for paths in kept["paths"]]


def _gaps(reader: Reader, files: list[str], changes: list[list[str]]) -> tuple[MapEntry, ...]:
    counts = Counter(chain.from_iterable(changes))
    often = [
        path
        for path in files
        if counts[path] >= _OFTEN and language_of(path, "") not in (None, MARKDOWN, *DATA_FORMATS)
    ]
    known = {path for _, path in _tied(reader, often)}
    tried = sorted((path for path in often if path not in known), key=lambda path: -counts[path])[:_MOST_TRIED]
    bare = (path for path in tried if not memories_about(reader, path))
    return tuple(MapEntry(path, False, 0, 0, counts[path]) for path in islice(bare, _MOST_GAPS))
