"""What happened to the memories' files lately: what is not committed, and what the last commits did."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from mdmem.cache import digest
from mdmem.code.listing import stat_signature
from mdmem.code.signatures import Signatures
from mdmem.files.sweep import is_memory_path
from mdmem.git.log import FileChange, latest_changes, uncommitted_statuses
from mdmem.git.repo import Repo
from mdmem.model.errors import GitError
from mdmem.model.memory import Memory
from mdmem.reader.reader import Reader

_MOST_UNCOMMITTED = 50
_COMMITS_PER_CHANGE, _KEPT_PER_CHANGE = 3, 50


class ActivityEntry(NamedTuple):
    """`action` is `added`, `edited` or `deleted`. A deleted file has no `memory`, and nor have the settings."""

    path: str
    action: str
    memory: Memory | None
    commit: str = ""
    date: str = ""
    author: str = ""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"memory": self.memory and self.memory.to_dict()}


@dataclass(frozen=True)
class Activity:
    """`uncommitted` may be only the first of `uncommitted_total`. `recent` is latest first, and has a memory once."""

    uncommitted: tuple[ActivityEntry, ...] = ()
    uncommitted_total: int = 0
    recent: tuple[ActivityEntry, ...] = ()
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        lists = {name: [each.to_dict() for each in getattr(self, name)] for name in ("uncommitted", "recent")}
        return {**vars(self), **lists, "warnings": list(self.warnings)}


def activity(reader: Reader, limit: int) -> Activity:
    workspace, repo = reader.workspace, reader.workspace.repo
    if repo is None:
        return Activity()
    settings = workspace.relative(workspace.config_path)
    try:
        statuses = uncommitted_statuses(repo, (*workspace.shared_folders, settings))
        recent = tuple(islice(_recent(reader, repo, limit), limit))
    except GitError as error:
        return Activity(warnings=(f"recent and uncommitted changes are not shown, because {error}",))
    paths = sorted((path for path in statuses if path == settings or is_memory_path(workspace, path)), reverse=True)
    uncommitted = (_change(reader, path, statuses[path]) for path in paths[:_MOST_UNCOMMITTED])
    return Activity(tuple(uncommitted), len(paths), recent)


def _recent(reader: Reader, repo: Repo, limit: int) -> Iterator[ActivityEntry]:
    seen = set()
    for each in _latest_changes(reader, repo, limit):
        if each.path in reader.by_path and each.path not in seen:
            seen.add(each.path)
            yield _change(reader, each.path, each.status)._replace(
                commit=each.commit, date=each.authored, author=each.author
            )


def _latest_changes(reader: Reader, repo: Repo, limit: int) -> Iterator[FileChange]:
    """Return the latest changes to memories. They are cached, since one commit may add thousands of files."""
    checkout, folders = reader.checkout, reader.workspace.shared_folders
    subject = f"{limit} latest changes"
    signature = digest(
        checkout.derived(Signatures).of_history, reader.workspace.config, stat_signature(repo.root, [".mailmap"])
    )
    if not (kept := checkout.cache.get(subject, signature)):
        changes = latest_changes(repo, checkout.tip, folders, limit * _COMMITS_PER_CHANGE) if checkout.tip else ()
        present = (each for each in changes if each.status != "D" and is_memory_path(reader.workspace, each.path))
        kept = {"changes": [tuple(each) for each in islice(present, limit * _KEPT_PER_CHANGE)]}
        checkout.cache.put(subject, signature, kept)
    return map(FileChange._make, kept["changes"])


def _change(reader: Reader, path: str, status: str) -> ActivityEntry:
    action = "deleted" if "D" in status else "added" if status.strip()[0] in "A?" else "edited"
    return ActivityEntry(path, action, reader.memory(reader.by_path[path]) if path in reader.by_path else None)
