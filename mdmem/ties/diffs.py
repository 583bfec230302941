"""How a tie's code differs from what it was. The real lines are compared, and the redacted ones are shown."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile, Found, pins_code
from mdmem.code.paths import inside_path
from mdmem.model.errors import GitError
from mdmem.model.memory import Tie, TieStatus
from mdmem.ties.diff_excerpts import REST, lines_that_matter
from mdmem.ties.lookalikes import lookalike
from mdmem.ties.versions import stamped_version

_MOST_LINES = 200
_MOST_LINES_COMPARED = 5000
_LONGEST_LINE = 300
_CONTEXT = 3


class CodeDiff(NamedTuple):
    """`diff` is in the unified format. It is against the code at `commit`, which is empty if no commit has it."""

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


class _Side(NamedTuple):
    """Some lines of a file, by their indexes."""

    source: CodeFile | None
    numbers: Sequence[int]


def code_diffs(checkout: Checkout, statuses: Iterable[TieStatus], focus: Collection[str] = ()) -> tuple[CodeDiff, ...]:
    """Where a diff is too long to give whole, the lines that have a word of `focus` are kept."""
    stale = [each for each in statuses if each.state in ("changed", "missing") and pins_code(each.tie)]
    return tuple(_since_stamped(checkout, status, focus) for status in stale)


def diff_since(
    checkout: Checkout, status: TieStatus, old: CodeFile | None, stamped: Tie, commit: str, focus: Collection[str] = ()
) -> CodeDiff:
    """Compare the code of `stamped` in `old` with what `status` found in `checkout`."""
    before = old.find_intact(stamped) if old and pins_code(stamped) else None
    if not (old and before):
        return CodeDiff(status)
    likely = lookalike(checkout, status._replace(tie=stamped))
    new = checkout.source(likely.path if likely else status.moved_to or status.tie.path)
    after = new.find(likely or status.tie) if new else None
    diff = _unified(checkout, _Side(old, _numbers(before)), _Side(new, _numbers(after)), focus)
    return CodeDiff(status, commit, diff, after.blocks[0][0] + 1 if after else None, likely)


def file_diff(checkout: Checkout, old: CodeFile | None, new: CodeFile | None, focus: Collection[str]) -> str:
    """Compare two whole files, and keep the lines around the words of `focus`."""
    before, after = (source.lines if source else [] for source in (old, new))
    differing = (at for at, (one, other) in enumerate(zip(before, after, strict=False)) if one != other)
    start = max(next(differing, min(len(before), len(after))) - _CONTEXT, 0)
    return _unified(checkout, _Side(old, range(start, len(before))), _Side(new, range(start, len(after))), focus)


def _since_stamped(checkout: Checkout, status: TieStatus, focus: Collection[str]) -> CodeDiff:
    path = inside_path(status.tie.path)
    try:
        stamped = stamped_version(checkout, status.tie._replace(path=path)) if path else None
    except GitError:
        return CodeDiff(status)
    if stamped:
        return diff_since(checkout, status, stamped.source, status.tie, stamped.commit, focus)
    return CodeDiff(status, lookalike=lookalike(checkout, status))


def _numbers(found: Found | None) -> list[int]:
    return [index for block in (found.blocks if found else ()) for index in range(*block)]


def _unified(checkout: Checkout, old: _Side, new: _Side, focus: Collection[str]) -> str:
    real, shown = [], []
    for source, numbers in (old, new):
        quoted = checkout.quoted_lines(source) if source and numbers else []
        if numbers and not quoted:
            return ""
        real.append([source.lines[at].rstrip() for at in numbers[:_MOST_LINES_COMPARED]] if source else [])
        shown.append([quoted[at].rstrip() for at in numbers[:_MOST_LINES_COMPARED]])

    def hunks() -> Iterator[str]:
        for group in SequenceMatcher(None, real[0], real[1]).get_grouped_opcodes(_CONTEXT):
            yield f"@@ -{_range(old, group[0][1], group[-1][2])} +{_range(new, group[0][3], group[-1][4])} @@"
            for tag, old_first, old_stop, first, stop in group:
                yield from (("-", " ")[tag == "equal"] + line for line in shown[0][old_first:old_stop])
                yield from (f"+{line}" for line in shown[1][first:stop] if tag != "equal")

    lines = [line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE) for line in hunks()]
    lines = lines_that_matter(lines, focus, _MOST_LINES)
    is_cut = max(len(old.numbers), len(new.numbers)) > _MOST_LINES_COMPARED and lines[-1:] != [REST]
    return "\n".join([*lines, REST] if is_cut else lines)


def _range(side: _Side, first: int, stop: int) -> str:
    start = side.numbers[first] + 1 if stop > first else side.numbers[first - 1] + 1 if first else 0
    return str(start) if stop - first == 1 else f"{start},{stop - first}"
