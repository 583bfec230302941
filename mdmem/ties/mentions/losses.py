"""A quick way to clear a note: while no code has ever changed, only a path that was deleted can be a dead mention.

That holds for a repository of notes alone, and for a young one. There a search need not parse its hits or start git.
"""

import contextlib
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.files.signatures import is_settled, signature_of
from mdmem.git.repo import Repo, name_statuses
from mdmem.model.errors import GitError, OutOfTimeError

_CODE_CHANGED = {"code changed": True}
_MOST_OTHER_FILES = 1000
_SECONDS_FOR_GIT = 0.5
_CHANGES = ("-z", "--name-status", "--no-renames", "--diff-filter=MDT")


def lost_names(repo: Repo, cache_dir: Path, notes: Iterable[str], notes_state: object) -> set[str] | None:
    """A note that has none of these words has no dead mention. None if any note may have one.

    `notes` are paths whose coming or going changes `notes_state`, and which therefore need no look here.
    """
    cache, head = cache_dir / "lost-paths", repo.head()
    known = read_sealed(cache) or {}
    if not head or known == _CODE_CHANGED or repo.is_shallow() or repo.is_partial() or repo.is_sparse():
        return None
    if known.get("state") != (head, notes_state, _signatures(repo, known.get("others", ()))):
        try:
            known = _look(repo, head, known, set(notes), notes_state)
        except (GitError, OutOfTimeError):
            known = _CODE_CHANGED
        with contextlib.suppress(OSError):
            write_sealed(cache, known)
    names: set[str] | None = known.get("names")
    return names


def _look(repo: Repo, head: str, known: dict[str, Any], notes: set[str], notes_state: object) -> dict[str, Any]:
    """What any commit ever lost is kept, since too many names cost only a closer look."""
    from mdmem.git.trees import tree_entries

    tree = {path: entry.id for path, entry in tree_entries(repo, head).items() if path not in notes}
    if len(tree) > _MOST_OTHER_FILES:
        return _CODE_CHANGED
    seen = [f"^{known['state'][0]}"] if known else []
    log = ("-c", "log.follow=false", "log", "--format=", "-m", *_CHANGES, head, *seen, "--")
    if (committed := _names(repo.run(*log, seconds=_SECONDS_FOR_GIT))) is None:
        return _CODE_CHANGED
    committed |= known.get("committed", set())
    state = head, notes_state, _signatures(repo, tree)
    gone = {name for path in tree if not os.path.lexists(repo.root / path) for name in _names_in(path)}
    names = None if _has_edited_code(repo, tree) else committed | gone
    return {"state": state, "others": list(tree), "committed": committed, "names": names}


def _has_edited_code(repo: Repo, blobs: dict[str, str]) -> bool:
    from mdmem.code.checkout import Checkout
    from mdmem.git.trees import blob_id
    from mdmem.ties.mentions.sources import is_code

    checkout = Checkout(repo.root, repo, None)
    sources = ((checkout.source(path), blob) for path, blob in blobs.items() if is_code(path))
    return any(not source or blob_id(source.content, like=blob) != blob for source, blob in sources)


def _names(changes: bytes) -> set[str] | None:
    from mdmem.ties.mentions.sources import is_code

    found = set[str]()
    for status, (path,) in name_statuses(changes):
        if is_code(path):
            return None
        if status == "D":
            found.update(_names_in(path))
    return found


def _names_in(path: str) -> list[str]:
    """A link may leave the extension out."""
    return [name.partition(".")[0] or name for name in path.lower().split("/")]


def _signatures(repo: Repo, paths: Iterable[str]) -> list[int]:
    found = []
    for path in paths:
        try:
            status = os.lstat(os.path.join(repo.root, path))
            found.append(signature_of(status) if is_settled(status) else time.time_ns())
        except OSError:
            found.append(0)
    return found
