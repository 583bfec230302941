"""Listing commits, and what they and the present branch change."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdmem.git.log import merge_base, paths_between, uncommitted_paths
from mdmem.git.repo import Repo, split_paths

MAX_COMMITS = 100_000
# Use the author's time, which survives a rebase as a memory's own time does.
_FORMAT = "--format=%H%x00%at%x00%aN%x00%s"
LOG = ("log", "-z", "--encoding=UTF-8", "--no-notes", "--no-ext-diff", "--no-textconv")


class Commit(NamedTuple):
    id: str
    timestamp: int
    author: str
    unredacted_subject: str
    repo: Repo

    @property
    def subject(self) -> str:
        """Redacted when it is asked for, since few of a long history's commits are ever shown."""
        return self.repo.subject(self.unredacted_subject)


class Person(NamedTuple):
    name: str
    email: str


def list_commits(repo: Repo, path: str | None = None, most: int = MAX_COMMITS) -> list[Commit]:
    """The checked-out history, children first, up to `most`. A file's is followed through its renames."""
    if repo.head() is None:
        return []
    follow = ["--follow"] if path and not (repo.root / path).is_dir() else []
    arguments = (*LOG, _FORMAT, f"--max-count={most}", *follow, "HEAD", "--", *([path] if path else []))
    return _parse_commits(repo, repo.run(*arguments))


def count_commits(repo: Repo) -> int:
    return int(repo.run("rev-list", "--count", "HEAD", "--")) if repo.head() else 0


def find_commit(repo: Repo, revision: str) -> Commit | None:
    commit = repo.commit_of(revision)
    return _parse_commits(repo, repo.run(*LOG, _FORMAT, "--max-count=1", commit, "--"))[0] if commit else None


def changed_paths(repo: Repo, commits: Sequence[str]) -> dict[str, list[str]]:
    """Return the paths that each commit changes. A merge changes none of its own. No file's content is needed."""
    paths: dict[str, list[str]] = {commit: [] for commit in commits}
    arguments = ("diff-tree", "-r", "-z", "--raw", "--no-renames", "--root", "--stdin")
    output = repo.run(*arguments, stdin="".join(f"{each}\n" for each in commits).encode())
    fields, commit = iter(split_paths(output)), ""
    for field in fields:
        if field.startswith(":"):
            paths[commit].append(next(fields))
        else:
            commit = field
    return paths


def first_authors(repo: Repo, folders: Sequence[str], tip: str | None = None) -> dict[str, Person]:
    """Who added each file under `folders`, by its latest name."""
    authors: dict[str, Person] = {}
    if repo.head() is None or not folders:
        return authors
    arguments = ("--format=%x01%aN <%aE>", "--name-status", "-M", "--diff-filter=AR", "--root", "--reverse")
    for author, status, names in _parse_changes(repo.run(*LOG, *arguments, tip or "HEAD", "--", *folders)):
        authors[names[-1]] = authors.pop(names[0], _person(author)) if status.startswith("R") else _person(author)
    return authors


def own_identity(repo: Repo) -> Person:
    """Whom a commit made now would name. Empty if git does not know."""
    return _person(repo.run("var", "GIT_AUTHOR_IDENT", ok=(0, 128)).decode(errors="replace"))


def branch_changes(repo: Repo, default: str | None) -> list[str]:
    """The paths changed since this branch left the history of the commit `default`, uncommitted work first."""
    head = repo.head()
    base = merge_base(repo, default, head) if head and default and head != default else None
    return list(dict.fromkeys([*uncommitted_paths(repo), *(paths_between(repo, base, head) if base and head else ())]))


def _person(identity: str) -> Person:
    name, _, rest = identity.partition("<")
    return Person(name.strip(), rest.partition(">")[0])


def _parse_commits(repo: Repo, output: bytes) -> list[Commit]:
    fields = output.decode(errors="replace").split("\0")
    return [
        Commit(fields[at], int(fields[at + 1] or 0), fields[at + 2], fields[at + 3], repo)
        for at in range(0, len(fields) - 3, 4)
    ]


def _parse_changes(output: bytes) -> Iterator[tuple[str, str, list[str]]]:
    """Each change of a `--name-status` log: its commit's header, its status, and its one or two paths."""
    fields = iter(output.split(b"\0"))
    header = ""
    for field in fields:
        if field.startswith(b"\x01"):
            header = field[1:].decode(errors="replace")
        elif status := field.strip().decode():
            yield header, status, [os.fsdecode(next(fields)) for _ in range(2 if status[0] in "RC" else 1)]
