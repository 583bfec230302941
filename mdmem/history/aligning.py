"""Where some lines of a file stood in another version of it, or in another file. Nothing here asks git."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from mdmem.code.fingerprint import Block

_WORD = re.compile(r"\w+|[^\w\s\"']")
_MOST_PAIRS = 4_000_000
"""Two stretches whose lengths multiply to more than this are not compared piece by piece."""
_CONTEXT_LINES = 5
_LEAST_SHARE = 0.5
_LEAST_MOVED = 40
"""Moved code must have this many letters and digits, as for `git blame -C`. Shorter code is alike by chance."""


class ChangedLines(NamedTuple):
    old: Block
    new: Block


def weight(texts: Sequence[str]) -> int:
    return sum(map(str.isalnum, "".join(texts)))


def hunks(old: Sequence[str], new: Sequence[str]) -> list[ChangedLines]:
    """Return the runs of lines that differ. Unique lines are matched first, as in a patience diff, for speed."""
    bounds = [(-1, -1), *_anchors(old, new), (len(old), len(new))]
    found = []
    for (old_first, first), (old_stop, stop) in pairwise(bounds):
        old_first, first = old_first + 1, first + 1
        while old_first < old_stop and first < stop and old[old_first] == new[first]:
            old_first, first = old_first + 1, first + 1
        while old_first < old_stop and first < stop and old[old_stop - 1] == new[stop - 1]:
            old_stop, stop = old_stop - 1, stop - 1
        if (old_stop - old_first) * (stop - first) > _MOST_PAIRS:
            found.append(ChangedLines((old_first, old_stop), (first, stop)))
        elif old_first < old_stop or first < stop:
            edits = SequenceMatcher(None, old[old_first:old_stop], new[first:stop]).get_opcodes()
            found += [
                ChangedLines((old_first + a, old_first + b), (first + c, first + d))
                for tag, a, b, c, d in edits
                if tag != "equal"
            ]
    return found


def earlier_block(
    old: Sequence[str], new: Sequence[str], changes: Sequence[ChangedLines], block: Block
) -> Block | None:
    """Return the lines of `old` that `block` of `new` was made from, or None if all of it is new."""
    first, stop = block
    kept, edited, position, shift = list[int](), list[int](), 0, 0
    for hunk in (*changes, ChangedLines((len(old), len(old)), (len(new), len(new)))):
        kept += [line + shift for line in range(max(position, first), min(hunk.new[0], stop))]
        if hunk.new[0] < stop and first < hunk.new[1]:
            edited += _edited_from(old, new, hunk, (max(first, hunk.new[0]), min(stop, hunk.new[1])))
        position, shift = hunk.new[1], hunk.old[1] - hunk.new[1]
    # A brace or a blank line that the diff happened to keep does not make new code old.
    if not edited and len(kept) < stop - first and not weight([old[line] for line in kept]):
        return None
    lines = [*kept, *edited]
    return (min(lines), max(lines) + 1) if lines else None


def moved_block(old: Sequence[str], removed: set[int], new: Sequence[str], block: Block) -> tuple[int, Block] | None:
    """Find the block among the `removed` lines of `old`. Return the weight of the shared text, and the place."""
    start, end = max(block[0] - _CONTEXT_LINES, 0), min(block[1] + _CONTEXT_LINES, len(new))
    around = new[start:end]
    offered = [line if number in removed else None for number, line in enumerate(old)]
    if len(around) * len(old) > 10 * _MOST_PAIRS or set(filter(None, around)).isdisjoint(offered):
        return None
    runs = SequenceMatcher(None, around, offered).get_matching_blocks()
    best = max(runs, key=lambda run: weight(around[run.a : run.a + run.size]))
    low, high = max(best.b - best.a - _CONTEXT_LINES, 0), best.b - best.a + len(around) + _CONTEXT_LINES
    window, inner = old[low:high], (block[0] - start, block[1] - start)
    shared = Counter(around) & Counter(filter(None, offered[low:high]))
    evidence = weight(list(shared.elements()))
    if evidence < _LEAST_MOVED or evidence < _LEAST_SHARE * weight(new[slice(*block)]):
        return None
    found = earlier_block(window, around, hunks(window, around), inner)
    if found is None or removed.isdisjoint(range(low + found[0], low + found[1])):
        return None
    return evidence, (low + found[0], low + found[1])


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest series of lines that each side has once, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: number for number, line in enumerate(old) if in_old[line] == 1}
    pairs = [(places[line], number) for number, line in enumerate(new) if line in places and in_new[line] == 1]
    ends: list[int] = []
    lengths = []
    for place, _ in pairs:
        lengths.append(length := bisect_left(ends, place))
        ends[length : length + 1] = [place]
    series = list[tuple[int, int]]()
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(series) - 1:
            series.append(pair)
    return series[::-1]


def _edited_from(old: Sequence[str], new: Sequence[str], hunk: ChangedLines, part: Block) -> list[int]:
    """Return the old lines of a hunk that `part` was made from. Words are compared, so rewrapping is ignored."""
    before, after = list(_words(old, hunk.old)), list(_words(new, hunk.new))
    lines, shared = list[int](), list[str]()
    if len(before) * len(after) <= _MOST_PAIRS:
        matcher = SequenceMatcher(None, [word for word, _ in before], [word for word, _ in after])
        for run in matcher.get_matching_blocks():
            pairs = zip(before[run.a : run.a + run.size], after[run.b : run.b + run.size], strict=True)
            for (word, source), (_, line) in pairs:
                if part[0] <= line < part[1] and weight([word]):
                    lines.append(source)
                    shared.append(word)
    is_in_place = hunk.old[1] - hunk.old[0] == hunk.new[1] - hunk.new[0] <= _CONTEXT_LINES
    if lines and ((part == hunk.new and is_in_place) or weight(shared) >= _LEAST_SHARE * weight(new[slice(*part)])):
        return lines
    return [line + hunk.old[0] - hunk.new[0] for line in range(*part)] if is_in_place else []


def _words(lines: Sequence[str], block: Block) -> Iterator[tuple[str, int]]:
    return ((word, number) for number in range(*block) for word in _WORD.findall(lines[number]))
