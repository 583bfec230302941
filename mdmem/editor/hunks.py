"""The runs of lines in which two versions of a file differ."""

from collections.abc import Sequence
from typing import NamedTuple

from mdmem.history import aligning


class Hunk(NamedTuple):
    """The lines `old` of the earlier version became the lines `new`."""

    old: range
    new: range


def hunks_between(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    return [Hunk(range(*each.old), range(*each.new)) for each in aligning.hunks(old, new)]


def moved_line(hunks: Sequence[Hunk], line: int) -> int:
    """Where a line of the earlier version is now. One that was rewritten stays within its hunk."""
    shift = 0
    for hunk in hunks:
        if line in hunk.old:
            return hunk.new.start + min(line - hunk.old.start, max(len(hunk.new) - 1, 0))
        if line >= hunk.old.stop:
            shift = hunk.new.stop - hunk.old.stop
    return line + shift
