"""How a tie's code differs from what it was."""

import difflib
import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile, Found, pins_code
from mdmem.code.paths import inside_path
from mdmem.model.errors import GitError
from mdmem.model.memory import Tie, TieStatus
from mdmem.ties.diff_excerpts import REST, lines_that_matter
from mdmem.ties.lookalikes import lookalike

_MOST_LINES = 200
_MOST_LINES_COMPARED = 5000
_LONGEST_LINE = 300
_CONTEXT = 3


class CodeDiff(NamedTuple):
    """`diff` is in the unified format, against the code at `commit`. Both are empty if history lacks that code."""

    status: TieStatus
    commit: str = ""
    diff: str = ""
    line: int | None = None
    """Where the code starts now."""
    lookalike: Tie | None = None
    """What a missing symbol may have become. `diff` and `line` are then of that."""

    def to_dict(self) -> dict[str, Any]:
        likely = self.lookalike and f"{self.lookalike.path}#{self.lookalike.symbol}"
        since, diff = self.commit or None, self.diff or None
        return {**self.status.to_dict(), "line": self.line, "since": since, "diff": diff, "lookalike": likely}


def code_diffs(checkout: Checkout, statuses: Iterable[TieStatus], focus: Collection[str] = ()) -> tuple[CodeDiff, ...]:
    """Where a diff is too long to give whole, the lines that have a word of `focus` are kept."""
    stale = [each for each in statuses if each.state in ("changed", "missing") and pins_code(each.tie)]
    return tuple(_since_stamped(checkout, status, focus) for status in stale)


def diff_since(
    checkout: Checkout, status: TieStatus, old: CodeFile | None, stamped: Tie, commit: str, focus: Collection[str] = ()
) -> CodeDiff:
    """From the code of `stamped` in `old`, to what `status` found in `checkout`."""
    before = old.find_intact(stamped) if old and pins_code(stamped) else None
    if not (old and before):
        return CodeDiff(status)
    likely = lookalike(checkout, status._replace(tie=stamped))
    new = checkout.source(likely.path if likely else status.moved_to or status.tie.path)
    after = new.find(likely or status.tie) if new else None
    old_lines = [line for first, stop in before.blocks for line in old.lines[first:stop]]
    new_lines = [line for first, stop in after.blocks for line in new.lines[first:stop]] if new and after else []
    diff = _unified(old_lines, new_lines, _numbers(before), _numbers(after), focus)
    return CodeDiff(status, commit, diff, after.blocks[0][0] + 1 if after else None, likely)


def file_diff(old: CodeFile | None, new: CodeFile | None, focus: Collection[str]) -> str:
    """Of two whole files, around the words of `focus`."""
    before, after = (source.lines if source else [] for source in (old, new))
    differing = (at for at, (one, other) in enumerate(zip(before, after, strict=False)) if one != other)
    start = max(next(differing, min(len(before), len(after))) - _CONTEXT, 0)
    numbers = list(range(start + 1, max(len(before), len(after)) + 1))
    return _unified(before[start:], after[start:], numbers, numbers, focus)


def _since_stamped(checkout: Checkout, status: TieStatus, focus: Collection[str]) -> CodeDiff:
    path = inside_path(status.tie.path)
    try:
        stamped = checkout.past.stamped(status.tie._replace(path=path)) if path else None
    except GitError:
        return CodeDiff(status)
    if stamped:
        return diff_since(checkout, status, stamped.source, status.tie, stamped.revision.commit, focus)
    return CodeDiff(status, lookalike=lookalike(checkout, status))


def _numbers(found: Found | None) -> list[int]:
    return [index + 1 for block in (found.blocks if found else ()) for index in range(*block)]


def _unified(
    old: list[str], new: list[str], old_numbers: list[int], new_numbers: list[int], focus: Collection[str]
) -> str:
    def as_in_the_file(start: re.Match[str]) -> str:
        numbers = old_numbers if start[1] == "-" else new_numbers
        return f"{start[1]}{numbers[int(start[2]) - 1]}" if int(start[2]) else start[0]

    sides = ([line.rstrip() for line in side[:_MOST_LINES_COMPARED]] for side in (old, new))
    lines = list(difflib.unified_diff(next(sides), next(sides), lineterm=""))[2:]
    lines = [re.sub(r"([-+])(\d+)", as_in_the_file, line) if line.startswith("@@") else line for line in lines]
    lines = lines_that_matter(lines, focus, _MOST_LINES)
    shown = [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines]
    is_cut = max(len(old), len(new)) > _MOST_LINES_COMPARED and shown[-1:] != [REST]
    return "\n".join([*shown, REST] if is_cut else shown)
