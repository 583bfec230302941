"""A quick way to clear a note in a repository that has never had code, so that a search need not parse its hits.

There, only a path that was deleted or a link can raise an alert.
"""

import os
import re
from collections.abc import Collection
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from mdmem.cache import digest
from mdmem.git.repo import Repo, split_paths
from mdmem.model.errors import GitError, OutOfTimeError
from mdmem.reader.reader import Reader

# A link, an import or a drawn tree can be wrong without any history.
_SIGN_OF_A_PLACE = re.compile(r"\][(:] ?(?!\w+:| )|(?:href|src)=|@\S+\.md|── ")
_HAS_CODE = {"has code": True}
_MOST_OTHER_FILES = 1000
_SECONDS_FOR_GIT = 0.5
_CHANGED_PATHS = ("log", "--no-follow", "--format=", "-m", "-z", "--name-only", "--no-renames")


class Codeless:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def clears(self, text: str) -> bool:
        """Tell whether a note with this text can have no alert on its claims."""
        if _SIGN_OF_A_PLACE.search(text) or self._lost_names is None:
            return False
        plain = unquote(text).lower()
        return not any(name in plain for name in self._lost_names)

    @cached_property
    def _lost_names(self) -> set[str] | None:
        """The names of the files and folders that are gone. It is None if the repository has code."""
        reader, repo, snapshot = self._reader, self._reader.workspace.repo, self._reader.snapshot
        head = repo.head() if repo and not (snapshot.origins or reader.workspace.unsaved) else None
        known = reader.cache.get("lost paths", "")
        if not (repo and head) or known == _HAS_CODE or repo.is_shallow() or repo.is_partial() or repo.is_sparse():
            return None
        state = digest(head, [each.name for each in snapshot.catalog.segments], len(snapshot.catalog.rows))
        if known.get("state") != state:
            notes = {row.path for row in snapshot.catalog.rows.values()}
            reader.cache.put("lost paths", "", known := _look(repo, head, notes) | {"state": state})
        if "others" not in known:
            reader.cache.put("lost paths", "", _HAS_CODE)
            return None
        gone = (path for path in known["others"] if not os.path.lexists(repo.root / path))
        # A link may leave the suffix out.
        return {name.partition(".")[0] or name for path in gone for name in path.lower().split("/")}


def _look(repo: Repo, head: str, notes: Collection[str]) -> dict[str, Any]:
    """Return the paths that any commit had, other than today's notes. Return nothing if one of them is code."""
    from mdmem.code.roles import is_code

    try:
        others = set(split_paths(repo.run(*_CHANGED_PATHS, head, "--", seconds=_SECONDS_FOR_GIT))).difference(notes)
    except (GitError, OutOfTimeError):
        return {}
    code = (path for path in others if is_code(path) and not path.rpartition("/")[2].startswith(".git"))
    return {} if len(others) > _MOST_OTHER_FILES or any(code) else {"others": sorted(others)}
