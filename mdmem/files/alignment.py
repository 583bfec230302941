"""Matching the items of a list before an edit with those after it, so that only the ones that differ are rewritten."""

from typing import Any, NamedTuple

from mdmem.files.compose import Commented, as_read
from mdmem.files.endings import unchanged_runs


class Alignment(NamedTuple):
    """Both fields are keyed by the position of an old item. An old item that is not in `kept` is removed."""

    kept: dict[int, Any]
    """What each item that stays has become."""
    added: dict[int, list[Any]]
    """The new items that follow each old one. Those that come before the first are at -1."""


def align(old: list[Any], new: list[Any]) -> Alignment:
    """`old` is as it was read, and `new` as it is to be written."""
    alignment, old_next, new_next = Alignment({}, {}), 0, 0
    for old_start, start, size in unchanged_runs(list(map(repr, old)), [repr(as_read(item)) for item in new]):
        _align_changed(alignment, old, range(old_next, old_start), new[new_next:start])
        alignment.kept.update(enumerate(new[start : start + size], old_start))
        old_next, new_next = old_start + size, start + size
    return alignment


def _align_changed(alignment: Alignment, old: list[Any], places: range, items: list[Any]) -> None:
    """`items` replace the old items at `places`."""
    if len(places) == len(items) and not any(isinstance(item, Commented) for item in items):
        alignment.kept.update(zip(places, items, strict=True))
        return
    first_free = places.start
    for item in items:
        match = next((index for index in range(first_free, places.stop) if _overlap(old[index], item)), None)
        if match is None:
            # It goes after an item that is removed rather than before it, since that item may be the first.
            first_free = max(first_free, min(places.start + 1, places.stop))
            alignment.added.setdefault(first_free - 1, []).append(item)
        else:
            alignment.kept[match], first_free = item, match + 1


def _overlap(old: Any, new: Any) -> bool:
    """Whether `new` is a mapping that still has a value of `old`, as `{path: a.py, hash: 1}` has of `a.py`."""
    if not isinstance(new, dict):
        return False
    if isinstance(old, dict):
        return any(as_read(new[key]) == item for key, item in old.items() if key in new)
    return old in as_read(new).values()
