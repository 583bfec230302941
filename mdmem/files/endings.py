"""Giving edited text the line endings that its file had."""

from difflib import SequenceMatcher

from mdmem.files.header import split_lines
from mdmem.text.encoding import with_line_feeds


def retyped(old: str, new: str) -> str:
    """`new` with the line endings of `old`: untouched lines keep their own, and others take the commonest."""
    original, lines = split_lines(old), split_lines(new)
    usual = usual_ending(original)
    result = [line.replace("\n", usual) for line in lines]
    if len(set(map(_ending, original)) - {""}) > 1:
        for old_start, start, size in unchanged_runs([with_line_feeds(line) for line in original], lines):
            result[start : start + size] = original[old_start : old_start + size]
    return "".join(result)


def usual_ending(lines: list[str]) -> str:
    return max(("\n", "\r\n", "\r"), key=list(map(_ending, lines)).count)


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def unchanged_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """Runs of equal lines. Both ends are compared first, since in a long file difflib skips common lines."""
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail]).get_matching_blocks()
    between = [(old_start + head, start + head, size) for old_start, start, size in middle]
    return [(0, 0, head), *between, (len(old) - tail, len(new) - tail, tail)]


def _common_start(old: list[str], new: list[str]) -> int:
    shorter = min(len(old), len(new))
    return next((index for index in range(shorter) if old[index] != new[index]), shorter)
