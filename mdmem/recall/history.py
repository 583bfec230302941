"""When things happened: the commits, the order within a second, and each session once."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from mdmem.git.commits import MAX_COMMITS, Commit, list_commits
from mdmem.index.snapshot import Snapshot
from mdmem.model.dates import UNDATED
from mdmem.model.errors import GitError
from mdmem.reader.reader import Reader
from mdmem.workspace import Workspace

_WRITE_SECONDS = 3


def commits_of(workspace: Workspace, warnings: list[str], paths: Sequence[str] = ()) -> list[Commit]:
    """The commits that change any of `paths`, or all of them. What is missing is added to `warnings`."""
    if not (repo := workspace.repo):
        return []
    try:
        commits = list(dict.fromkeys(commit for path in paths or [""] for commit in list_commits(repo, path)))
    except GitError as error:
        warnings.append(f"commits are left out, because {error}")
        return []
    if len(commits) >= MAX_COMMITS:
        warnings.append(f"only the latest {MAX_COMMITS:,} commits were read.")
    if repo.is_shallow():
        warnings.append("this clone is shallow, so older commits are missing. `git fetch --unshallow` gets them.")
    return commits


def commit_time(commit: Commit) -> datetime:
    try:
        return datetime.fromtimestamp(commit.timestamp).astimezone()
    except (OverflowError, OSError, ValueError):
        return UNDATED


def split_seconds(reader: Reader, docs: Iterable[int]) -> dict[int, float]:
    """For memories created in the same second, how far into it each was written.

    Only a file that is untouched since then can tell. Any other counts as 0, so clones agree with each other.
    """
    rows, docs = reader.rows, list(docs)
    sharing, found = Counter(rows[doc].created for doc in docs), dict.fromkeys(docs, 0.0)
    for doc in docs:
        if sharing[rows[doc].created] > 1:
            with contextlib.suppress(OSError):
                delay = os.stat(reader.workspace.root / rows[doc].path).st_mtime - rows[doc].created
                found[doc] = delay if 0 < delay < _WRITE_SECONDS else 0.0
    return found


def first_parts(snapshot: Snapshot, docs: Iterable[int]) -> list[int]:
    """The sessions among `docs`. A long one is several extracts, and its earliest stands for it."""
    rows, first = snapshot.rows, dict[str, int]()
    sessions = (doc for doc in docs if rows[doc].type == "session" and not snapshot.lineage.is_superseded(doc))
    for doc in sorted(sessions, key=lambda doc: (rows[doc].created, len(rows[doc].path), rows[doc].path)):
        first.setdefault(rows[doc].session or rows[doc].id, doc)
    return list(first.values())
