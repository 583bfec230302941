"""Whole commit messages, and which commit reverts which."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mdmem.git.commits import LOG, Person
from mdmem.git.repo import Repo

_FORMAT, _FIELDS = "--format=%H%x00%P%x00%aI%x00%aN%x00%aE%x00%s%x00%b", 7
_REVERTED_ID = re.compile(r"(?im)(?:^|\bthis )reverts\s+commit\s+([0-9a-f]{7,64})\b")
_REVERTED_SUBJECT = re.compile(r'(?i)revert:? "(.+)"(?: \([#!]\d+\))?')
_PULL_REQUEST = re.compile(r" \([#!]\d+\)$")
_SHORTEST_ID = 7


class CommitMessage(NamedTuple):
    id: str
    parents: tuple[str, ...]
    authored: str
    author: Person
    subject: str
    body: str


def read_messages(repo: Repo, commits: Sequence[str]) -> list[CommitMessage]:
    """In the order given."""
    arguments = (*LOG, _FORMAT, "--no-walk=unsorted", "--stdin")
    return _parse(repo.run(*arguments, stdin="\n".join(commits).encode())) if commits else []


def commit_ids(repo: Repo, revisions: Sequence[str], *, most: int = -1, paths: Sequence[str] = ()) -> list[str]:
    """Children first. A revision that is not here, as after a rebase and a `gc`, is passed over."""
    return repo.run("rev-list", "--ignore-missing", f"--max-count={most}", *revisions, "--", *paths).decode().split()


def authors_of(repo: Repo, tip: str) -> dict[str, Person]:
    fields = repo.run(*LOG, "--format=%H%x00%aN%x00%aE", tip, "--").decode(errors="replace").split("\0")
    return {fields[at]: Person(fields[at + 1], fields[at + 2]) for at in range(0, len(fields) - 2, 3)}


def possible_reverts(repo: Repo, tip: str, after: str) -> list[CommitMessage]:
    return _parse(repo.run(*LOG, _FORMAT, "--regexp-ignore-case", "--grep=revert", tip, f"^{after}", "--"))


class Reverts:
    """Tells which of `commits`, children first, a message reverts."""

    def __init__(self, repo: Repo, commits: Collection[str]) -> None:
        self._repo, self._commits = repo, commits

    def reverted_by(self, message: CommitMessage) -> tuple[str, ...]:
        named = _REVERTED_ID.findall(message.body.lower())
        found = [
            each for start in named for each in self._by_start.get(start[:_SHORTEST_ID], ()) if each.startswith(start)
        ]
        quoted = _REVERTED_SUBJECT.fullmatch(message.subject)
        # After a rebase or a squash the id is out of date, so match the quoted subject.
        if quoted and not found and message.id in self._positions:
            namesakes = self._by_subject.get(_PULL_REQUEST.sub("", quoted[1]), ())
            found = [each for each in namesakes if self._positions[each] > self._positions[message.id]][:1]
        return tuple(dict.fromkeys(found))

    def standing(self, messages: Iterable[CommitMessage]) -> dict[str, str]:
        """Map each reverted commit to its revert, unless that was reverted too. `messages` come children first."""
        found: dict[str, str] = {}
        for message in messages:
            if message.id not in found:
                found |= dict.fromkeys(self.reverted_by(message), message.id)
        return found

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {commit: position for position, commit in enumerate(self._commits)}

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        return _grouped((commit[:_SHORTEST_ID], commit) for commit in self._commits)

    @cached_property
    def _by_subject(self) -> dict[str, list[str]]:
        return _grouped(self._subjects())

    def _subjects(self) -> Iterator[tuple[str, str]]:
        arguments = (*LOG, "--format=%H %s", "--no-walk=unsorted", "--stdin")
        for record in self._repo.run(*arguments, stdin="\n".join(self._commits).encode()).split(b"\0")[:-1]:
            commit, _, subject = record.decode(errors="replace").partition(" ")
            yield _PULL_REQUEST.sub("", subject), commit


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def _parse(output: bytes) -> list[CommitMessage]:
    fields = output.decode(errors="replace").split("\0")
    records = (fields[at : at + _FIELDS] for at in range(0, len(fields) - _FIELDS + 1, _FIELDS))
    return [
        CommitMessage(commit, tuple(parents.split()), authored, Person(name, email), subject, body)
        for commit, parents, authored, name, email, subject, body in records
    ]
