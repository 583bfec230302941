"""Every version that the files under some folders have had."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdmem.git.repo import Repo, split_paths

ContentDates = dict[str, dict[str, str]]
"""For each path, the date on which it first had each of its blobs, oldest first."""


class Version(NamedTuple):
    """A commit's new content for a path. `old_path` differs from `path` after a rename."""

    commit: str
    authored: str
    status: str
    old_path: str
    path: str
    blob: str


def versions(repo: Repo, revisions: Sequence[str], folders: Sequence[str]) -> Iterator[Version]:
    """Oldest first. `revisions` are object ids, or `^id` to leave a commit's history out."""
    options = ("--reverse", "--topo-order", "--full-history", "--root", "--raw", "--no-abbrev", "-M", "-z")
    arguments = ("log", *options, "--diff-filter=AMR", "--format=%H %aI")
    fields = iter(split_paths(repo.run(*arguments, *revisions, "--", *folders)))
    commit = authored = ""
    for field in fields:
        words = field.split()
        if not words[0].startswith(":"):
            commit, authored = words
            continue
        old_path = next(fields)
        path = next(fields) if words[4].startswith("R") else old_path
        if words[1].startswith("100"):
            yield Version(commit, authored, words[4][0], old_path, path, words[3])


def dates_added(repo: Repo, commit: str, folders: Sequence[str]) -> dict[str, str]:
    """When each path was first committed, through renames, as an ISO timestamp."""
    return {path: next(iter(dates.values())) for path, dates in content_dates(repo, [commit], folders, {}).items()}


def content_dates(repo: Repo, revisions: Sequence[str], folders: Sequence[str], earlier: ContentDates) -> ContentDates:
    """Add what `revisions` wrote to the dates from `earlier` commits. A renamed file keeps its dates."""
    contents = {path: dict(dates) for path, dates in earlier.items()}
    for version in versions(repo, revisions, folders):
        if version.path not in contents:
            contents[version.path] = dict(contents.get(version.old_path, {}))
        contents[version.path].setdefault(version.blob, version.authored)
    return contents


def date_of(repo: Repo, commit: str) -> str:
    """Return the commit's author date as an ISO timestamp."""
    return repo.run("log", "--max-count=1", "--format=%aI", commit, "--").decode().strip()


def unmerged_branches(repo: Repo, commit: str) -> dict[str, str]:
    """The local and remote branches that `commit` does not contain, with their commits."""
    fields = "--format=%(objectname) %(refname:short) %(symref)"
    lines = repo.run("for-each-ref", f"--no-merged={commit}", fields, "refs/heads", "refs/remotes")
    return {
        words[1]: words[0] for words in map(str.split, lines.decode(errors="replace").split("\n")) if len(words) == 2
    }
