"""Which of the latest commits changed each file, under whatever name it had then."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.code.signatures import Signatures
from mdmem.history.history import history_of
from mdmem.history.renames import renames_of

RECENT_COMMITS = 500


class RecentCommits:
    """Get it with `checkout.derived(RecentCommits)`. As in `git log --follow`, a merge changes nothing itself."""

    def __init__(self, checkout: Checkout) -> None:
        subject, signature = f"recent commits by file in {checkout.name}", checkout.derived(Signatures).of_history
        if not (kept := checkout.cache.get(subject, digest(signature, RECENT_COMMITS))):
            kept = _walk(checkout)
            checkout.cache.put(subject, digest(signature, RECENT_COMMITS), kept)
        self.commits: list[str] = kept["commits"]
        """The latest comes first."""
        self.positions: dict[str, list[int]] = dict(kept["positions"])
        """By a file's present name, or a deleted file's last one: its commits, as indexes of `commits`."""
        self.former_names: dict[str, list[str]] = dict(kept["former"])
        for old in set(kept["alive"]).difference(checkout.files):
            # The work tree has renamed or deleted it.
            if not checkout.holds(old) and (new := renames_of(checkout).trace(old).path):
                self.positions[new] = sorted({*self.positions.get(new, ()), *self.positions.pop(old)})
                self.former_names[new] = [old, *self.former_names.pop(old, ())]


def _walk(checkout: Checkout) -> dict[str, Any]:
    history = history_of(checkout)
    positions, former = defaultdict[str, list[int]](list), defaultdict[str, list[str]](list)
    present: dict[str, str] = {}
    alive = []
    edits = (each for each in history.latest_edits(RECENT_COMMITS) if not each.is_merge)
    for commit, group in groupby(edits, lambda each: each.commit):
        made = list(group)
        may_rename = any(not each.blob for each in made) and any(not any(each.old_blobs) for each in made)
        changes = history.changes_of(commit) if may_rename else []
        renamed = {each.old_path: present.get(each.path, each.path) for each in changes if each.old_path != each.path}
        for edit in (each for each in made if each.path not in renamed):
            name = present.get(edit.path, edit.path)
            alive += [name] if edit.blob and name not in positions else []
            positions[name].append(history.positions[commit])
        for old, name in renamed.items():
            former[name].append(old)
        present |= renamed
    commits = history.commits[:RECENT_COMMITS]
    return {"commits": commits, "positions": dict(positions), "former": dict(former), "alive": alive}
