"""A piece of code in one version of a file, and what one change did to it."""

import contextlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from mdmem.code.code_file import CodeFile
from mdmem.code.fingerprint import Block, overlap
from mdmem.code.tokens.excerpts import tokens_in
from mdmem.code.tokens.model import same_behaviour
from mdmem.history.aligning import ChangedLines, earlier_block, hunks, moved_block, weight

Effect = Literal["none", "cosmetic", "moved", "changed", "added"]

_LEAST_UNIQUE = 12
_LEAST_KEPT = 0.5


class FileVersion(CodeFile):
    @cached_property
    def bare(self) -> list[str]:
        """The lines without their indentation."""
        return [line.strip() for line in self.lines]

    @cached_property
    def ended(self) -> list[str]:
        """The lines, and one more that stands for the end of the file."""
        return [*self.lines, "\0"]


class TracedCode(NamedTuple):
    """Some lines of a file, or the whole file if there are no `blocks`. `names` is set for a symbol."""

    file: FileVersion
    blocks: tuple[Block, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def span(self) -> Block:
        return max(self.blocks, key=lambda block: block[1] - block[0], default=(0, len(self.file.lines)))

    @property
    def text(self) -> list[str]:
        return [line for block in self.blocks for line in self.file.lines[slice(*block)]]


def earlier_region(region: TracedCode, old: FileVersion) -> TracedCode | None:
    """The same code in the file's earlier version. None if it is new there."""
    if not region.blocks:
        return TracedCode(old)
    if untouched := _untouched(region, old):
        return untouched
    if region.names and (symbols := old.outline.with_stored_name(".".join(region.names))):
        return TracedCode(old, symbols[0].blocks, region.names)
    new = region.file
    changes = hunks(old.bare, new.bare)
    block = earlier_block(old.bare, new.bare, changes, region.span)
    found = _as_region(region, old, block) if block else None
    return found or moved_region(region, [(old, new)])


def moved_region(region: TracedCode, others: Iterable[tuple[FileVersion, FileVersion | None]]) -> TracedCode | None:
    """Find the code among the lines that a change removed from `others`, which are files before and after it."""
    found: list[tuple[int, TracedCode]] = []
    for old, new in others:
        if not old.is_text or (new and not region.blocks):
            continue
        blocks = [hunk.old for hunk in hunks(old.bare, new.bare)] if new else [(0, len(old.lines))]
        removed = {line for block in blocks for line in range(*block)}
        moved = moved_block(old.bare, removed, region.file.bare, region.span)
        if moved and (earlier := _as_region(region, old, moved[1]) if region.blocks else TracedCode(old)):
            found.append((moved[0], earlier))
    return max(found, key=lambda each: each[0])[1] if found else None


def effect_of(before: TracedCode, after: TracedCode) -> Effect:
    if before.text == after.text if after.blocks else before.file.content == after.file.content:
        return "none" if before.file.path == after.file.path else "moved"
    if not (before.file.is_text and after.file.is_text):
        return "changed"
    is_cosmetic = _is_cosmetic(before, after) if after.blocks else _is_file_cosmetic(before.file, after.file)
    return "changed" if not is_cosmetic else "cosmetic" if before.file.path == after.file.path else "moved"


def _untouched(region: TracedCode, old: FileVersion) -> TracedCode | None:
    """Find the code unchanged in `old` by a plain search, which spares most commits a diff and a parse."""
    new = region.file
    blocks = []
    for first, stop in region.blocks:
        # Match a symbol together with the lines beside it, in case the change moved its edges.
        margins = (2,) if region.names else (2, 0) if weight(new.lines[first:stop]) >= _LEAST_UNIQUE else (2,)
        places = (_only_place(old, new, (max(first - each, 0), stop + each), first) for each in margins)
        if (place := next((each for each in places if each is not None), None)) is None:
            return None
        blocks.append((place, place + stop - first))
    return TracedCode(old, tuple(blocks), region.names)


def _only_place(old: FileVersion, new: FileVersion, block: Block, line: int) -> int | None:
    """Where `line` of the block is in `old`, if each version has the block once."""
    wanted = new.ended[slice(*block)]
    before, after = (_places(each.ended, wanted) for each in (old, new))
    return before[0] + line - block[0] if len(before) == len(after) == 1 else None


def _places(lines: list[str], wanted: list[str]) -> list[int]:
    offset, key = max(enumerate(wanted), key=lambda each: len(each[1]))
    starts = [-1]
    with contextlib.suppress(ValueError):
        while True:
            starts.append(lines.index(key, starts[-1] + 1 + offset) - offset)
    return [start for start in starts[1:] if lines[start : start + len(wanted)] == wanted]


def _as_region(region: TracedCode, old: FileVersion, block: Block) -> TracedCode | None:
    """Turn a block of `old` into the earlier form of the code.

    For a symbol, that is the old symbol with most of these lines, unless its name still exists in the new version.
    """
    if not region.names:
        return TracedCode(old, (block,))
    lines = set(range(*block))

    def likeness(blocks: Sequence[Block]) -> float:
        own = {line for each in blocks for line in range(*each)}
        return len(own & lines) / len(own | lines)

    best = max(old.symbols_at((block,)), key=lambda symbol: likeness(symbol.blocks), default=None)
    if best and likeness(best.blocks) >= _LEAST_KEPT:
        stays = old.path == region.file.path and region.file.outline.with_stored_name(".".join(best.names))
        if not stays:
            return TracedCode(old, best.blocks, best.names)
    # The symbol may have been extracted from another function.
    shared = set(old.bare[slice(*block)]).intersection(own := region.file.bare[slice(*region.span)])
    return TracedCode(old, (block,)) if weight(list(shared)) >= _LEAST_KEPT * weight(own) else None


def _is_cosmetic(before: TracedCode, after: TracedCode) -> bool:
    old, new = (tokens_in(each.file, each.blocks, each.names) for each in (before, after))
    if not any(token.runs for token in new):
        # If the code is only a comment, any change to its words counts.
        return [token.text for token in old] == [token.text for token in new]
    if same_behaviour(old, new):
        return True
    if after.names:
        return False
    if "".join(before.text).split() == "".join(after.text).split():
        return True
    # A formatter moves code between lines, so a line alone may differ where the lines around it do not.
    changes = [each for each in hunks(before.file.bare, after.file.bare) if overlap((each.new,), after.blocks)]
    return bool(changes) and all(_is_hunk_cosmetic(before.file, after.file, hunk) for hunk in changes)


def _is_file_cosmetic(old: FileVersion, new: FileVersion) -> bool:
    changes = hunks(old.lines, new.lines)
    if not changes:
        return True
    first, last = changes[0], changes[-1]
    return _is_hunk_cosmetic(old, new, ChangedLines((first.old[0], last.old[1]), (first.new[0], last.new[1])))


def _is_hunk_cosmetic(old: FileVersion, new: FileVersion, hunk: ChangedLines) -> bool:
    return same_behaviour(tokens_in(old, [hunk.old]), tokens_in(new, [hunk.new]))
