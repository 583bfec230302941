"""Telling the matches that a change adds from those that were there before it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from mdmem.code.code_file import CodeFile
from mdmem.forbidding.rules import CodeRule
from mdmem.forbidding.scanner import ScannedFile
from mdmem.history.aligning import hunks
from mdmem.model.rule_matches import RuleMatch

_TOKEN = re.compile(r"\w+|[^\w\s,;\"'`]")
"""Formatters change spaces, commas, semicolons and quotes."""
_MOST_CHARACTERS, _MOST_LINES = 2000, 50


class _Version(NamedTuple):
    """A file before or after the change, and its matches."""

    source: CodeFile
    matches: list[RuleMatch]


class _Found(NamedTuple):
    match: RuleMatch
    source: CodeFile
    edit: "_FileChange | None"
    side: int
    """0 before the change, and 1 after it."""


def rules_matched(files: Sequence[ScannedFile]) -> list[CodeRule]:
    """Return the rules with only the entries that match in these files. No others need be tried on the old code."""
    by_memory: dict[int, list[RuleMatch]] = defaultdict(list)
    for match in (match for _, matches in files for match in matches):
        by_memory[id(match.memory)].append(match)
    return [CodeRule(matches[0].memory, [each.entry for each in matches]) for matches in by_memory.values()]


def added_matches(old_files: Sequence[ScannedFile], new_files: Sequence[ScannedFile]) -> list[RuleMatch]:
    """Return the matches that are new. Each old match is first paired with at most one new one, surest first."""
    before, after = ([_Version(*each) for each in files if each[1]] for files in (old_files, new_files))
    edits = _edits(before, after)
    old, new = (
        [_Found(match, each.source, edits.get(id(each)), side) for each in versions for match in each.matches]
        for side, versions in enumerate((before, after))
    )
    for likeness in _LIKENESSES:
        if not (old and new):
            break
        free: dict[Hashable, list[_Found]] = defaultdict(list)
        for each in old:
            free[_key(each, likeness)].append(each)
        new = [each for each in new if not ((key := _key(each, likeness)) and free[key] and free[key].pop())]
        old = [each for alike in free.values() for each in alike]
    return [each.match for each in new]


class _FileChange:
    """The two versions of one file."""

    def __init__(self, old: CodeFile, new: CodeFile) -> None:
        self._sources = old, new

    @cached_property
    def rows(self) -> tuple[list[Hashable], list[Hashable]]:
        """A value for each line of each version. An untouched line has the same in both, and so has a whole hunk."""
        old, new = ([line.strip() for line in source.lines] for source in self._sources)
        rows: tuple[list[Hashable], list[Hashable]] = [], []
        for hunk in (*hunks(old, new), ((len(old), len(old)), (len(new), len(new)))):
            untouched = range(len(rows[0]), hunk[0][0])
            for own, (first, stop) in zip(rows, hunk, strict=True):
                own += [*untouched, *[hunk] * (stop - first)]
        return rows

    @cached_property
    def renamed(self) -> set[str]:
        """The words that came or went in several places, as a variable's does when it is renamed."""
        old, new = (Counter(re.findall(r"\b[^\W\d]\w*", source.utf8.decode())) for source in self._sources)
        return {word for word in old | new if abs(old[word] - new[word]) > 1}


def _edits(before: Sequence[_Version], after: Sequence[_Version]) -> dict[int, _FileChange]:
    """A file that is new here continues the one that is gone and has most of its lines, if any."""
    by_path = {each.source.path: each for each in before}
    pairs = [(by_path.pop(new.source.path, None), new) for new in after]
    by_name = {path.rpartition("/")[2]: each for path, each in by_path.items()}
    edits = {}
    for old, new in pairs:
        if old is None and by_path:
            lines = set(map(str.strip, new.source.lines))
            namesake = by_name.get(new.source.path.rpartition("/")[2])
            shared = {
                each.source.path: len(lines.intersection(map(str.strip, each.source.lines)))
                for each in ([namesake] if namesake else by_path.values())
            }
            best = max(shared, key=shared.__getitem__)
            old = by_path.pop(best, None) if 2 * shared[best] > len(lines) else None
        if old:
            edits[id(old)] = edits[id(new)] = _FileChange(old.source, new.source)
    return edits


def _key(found: _Found, likeness: Callable[[_Found], Hashable]) -> Hashable:
    value, memory = likeness(found), found.match.memory
    return value and (memory.id, memory.path, found.match.entry.identity, value)


def _tokens(found: _Found, *, whole_lines: bool = False) -> tuple[str, ...]:
    line, column, end_line, end_column = found.match.place
    lines = found.source.lines[line : min(end_line + 1, line + _MOST_LINES)]
    if not whole_lines and lines:
        lines[-1] = lines[-1][: end_column if len(lines) == end_line - line + 1 else None]
        lines[0] = lines[0][column : column + _MOST_CHARACTERS]
    return ("", *_TOKEN.findall("\n".join(lines)[:_MOST_CHARACTERS]))


def _row(found: _Found) -> Hashable:
    return found.edit and (found.edit, found.edit.rows[found.side][found.match.place.line])


def _on_an_untouched_line(found: _Found) -> Hashable:
    """Pair matches that start on the same unchanged line, even if their later lines changed."""
    row = found.edit.rows[found.side][found.match.place.line] if found.edit else None
    return (found.edit, row) if isinstance(row, int) else None


def _edited_in_place(found: _Found) -> Hashable:
    """Pair matches with the same tokens in the same hunk, as when a line was edited elsewhere or rewrapped."""
    return found.edit and (_row(found), _tokens(found))


def _moved(found: _Found) -> Hashable:
    """Pair matches with the same tokens anywhere. Matches of a text pattern read alike, so their whole lines count."""
    return _tokens(found, whole_lines=found.match.entry.is_text)


def _with_other_names(found: _Found) -> Hashable:
    renamed = found.edit.renamed if found.edit else ()
    return found.edit and (_row(found), tuple("" if token in renamed else token for token in _tokens(found)))


_LIKENESSES: tuple[Callable[[_Found], Hashable], ...] = (
    _on_an_untouched_line,
    _edited_in_place,
    lambda found: found.edit and (found.edit, _moved(found)),
    _moved,
    _with_other_names,
)
