"""When words in a note were written.

This is blame for a name and the words around it, instead of for a line. A name keeps its date while its sentence is
reflowed, corrected, extended or moved to another file, and gets a new one only in a sentence that says something else.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.files.naming import EXTENSIONS
from mdmem.git.edits import Edit
from mdmem.git.log import uncommitted_paths
from mdmem.history.history import history_of
from mdmem.text.encoding import decode, with_line_feeds

_WORD = re.compile(r"[^\W_]+")
_LETTER = re.compile(r"\w")
_STARTS_A_BLOCK = re.compile(r"\s*(?:$|[-*+] |\d+[.)] |[#|]|```|---|\w+: )")
_REACH, _CONTEXT_WORDS = 120, 8
_LEAST_SHARED_WORDS, _LEAST_SHARED_LETTERS = 0.5, 0.8
_WORDS_OF_A_SHORT_SENTENCE = 4
_MOST_CANDIDATES = 20
_MOST_MOVES = 8


class Place(NamedTuple):
    """Some text, and where it stands. The line and the column count from 0."""

    text: str
    line: int
    column: int


class NoteVersion:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.lines = path, text.split("\n")

    @cached_property
    def line_numbers(self) -> dict[str, int]:
        return {line: number for number, line in enumerate(self.lines)}

    def context(self, place: Place) -> list[str]:
        """Return the words around a place, reaching into the lines beside it if they belong to its paragraph."""
        lines, (text, line, column) = self.lines, place
        end = column + len(text)
        before, after = lines[line][max(column - _REACH, 0) : column], lines[line][end : end + _REACH]
        above, below = line, line + 1
        while above and len(before) < _REACH and not _STARTS_A_BLOCK.match(lines[above]):
            above -= 1
            before = f"{lines[above][-_REACH:]} {before}"
        while below < len(lines) and len(after) < _REACH and not _STARTS_A_BLOCK.match(lines[below]):
            after = f"{after} {lines[below][:_REACH]}"
            below += 1
        return _WORD.findall(before.lower())[-_CONTEXT_WORDS:] + _WORD.findall(after.lower())[:_CONTEXT_WORDS]


class _Trail(NamedTuple):
    """A place that is being followed back: where it is today, where it is in this version, and its commits so far."""

    start: Place
    place: Place
    commits: tuple[str, ...]


class Authorship:
    """Get a checkout's with `checkout.derived(Authorship)`."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._history = checkout, history_of(checkout)
        self._version = lru_cache(32)(self._read_version)
        self._losses = lru_cache(256)(self._read_losses)
        self.lacks_versions = False
        """Whether a partial clone lacked an earlier version of a note."""

    def commits(self, note: NoteVersion, places: Collection[Place]) -> dict[Place, tuple[str, ...]]:
        """Return the commits that wrote and reworded each place, oldest first. Uncommitted places are left out."""
        tip, history = self._checkout.tip, self._history
        assert tip
        found: dict[Place, tuple[str, ...]] = {}
        trails = [_Trail(place, place, ()) for place in places]
        for path in self._paths_to_try(note.path):
            if committed := self._version(path, blob := history.blob_at(tip, path)):
                staying = None if path == note.path else self._checkout.source(path)
                kept, trails = _step(trails, note, committed, _version_of(staying) if staying else None)
                found |= self._follow(path, blob, kept, 0, _MOST_MOVES)
            if not trails:
                break
        return found

    def _paths_to_try(self, path: str) -> Iterator[str]:
        yield path
        yield from (each for each in self._uncommitted_notes if each != path)

    def _follow(
        self, path: str, blob: str, trails: list[_Trail], position: int, moves: int
    ) -> dict[Place, tuple[str, ...]]:
        """Follow places back through one file's edits. Versions are keyed by blob, which also handles branches."""
        found: dict[Place, tuple[str, ...]] = {}
        waiting, history = {blob: trails} if trails else {}, self._history
        for edit in history.edits(path) if waiting else ():
            if history.positions.get(edit.commit, position) < position or edit.blob not in waiting:
                continue
            new, left = self._version(path, edit.blob), waiting.pop(edit.blob)
            for old_blob in edit.old_blobs:
                if new and (old := self._version(path, old_blob)):
                    kept, left = _step(left, new, old, commit=edit.commit)
                    if kept:
                        waiting.setdefault(old_blob, []).extend(kept)
            for other, lost in self._losses(edit.commit) if new and left and moves else ():
                is_wanted = other.path != path and any(trail.place.text.encode() in lost for trail in left)
                if new and is_wanted and (old := self._version(other.path, other.old_blobs[0])):
                    kept, left = _step(left, new, old, self._version(other.path, other.blob), edit.commit)
                    since = history.positions[edit.commit]
                    found |= self._follow(other.path, other.old_blobs[0], kept, since, moves - 1)
            found |= {trail.start: _with(edit.commit, trail).commits for trail in left}
            if not waiting:
                break
        return found

    def _read_losses(self, commit: str) -> list[tuple[Edit, bytes]]:
        """Return the edits by which a commit changed or deleted notes, each with the lines that the note lost."""
        history, found = self._history, []
        for edit in history.edits_in(commit, (*EXTENSIONS, ".txt")):
            if (_is_note(edit.path) or not edit.blob) and (old := history.source(edit.path, edit.old_blobs[0])):
                new = history.source(edit.path, edit.blob)
                lost = set(old.utf8.split(b"\n")).difference(new.utf8.split(b"\n") if new else ())
                found.append((edit, b"\n".join(lost)))
        return found

    def _read_version(self, path: str, blob: str) -> NoteVersion | None:
        source = self._history.source(path, blob)
        self.lacks_versions |= bool(blob and not source)
        return _version_of(source) if source else None

    @cached_property
    def _uncommitted_notes(self) -> list[str]:
        checkout = self._checkout
        return list(filter(_is_note, uncommitted_paths(checkout.repo))) if checkout.repo and not checkout.commit else []


def _step(
    trails: list[_Trail], new: NoteVersion, old: NoteVersion, staying: NoteVersion | None = None, commit: str = ""
) -> tuple[list[_Trail], list[_Trail]]:
    """Return the trails that go on in `old`, and those that do not.

    If `old` is another file, `staying` is what became of it. A line that stayed there was copied, and not moved.
    """
    kept, left = [], []
    is_same_file = old.path == new.path
    remaining = new.line_numbers if is_same_file else staying.line_numbers if staying else {}
    lost: _LostLines | None = None
    for trail in trails:
        line = new.lines[trail.place.line]
        if line in old.line_numbers and (is_same_file or line not in remaining):
            kept.append(trail._replace(place=trail.place._replace(line=old.line_numbers[line])))
            continue
        lost = lost or _LostLines(old, remaining)
        candidates = list(lost.places_of(trail.place.text))
        context = new.context(trail.place) if candidates else []
        likeness, place = max(((_likeness(context, old.context(each)), each) for each in candidates), default=(0, None))
        if place and likeness:
            is_reworded = commit and context != old.context(place)
            kept.append((_with(commit, trail) if is_reworded else trail)._replace(place=place))
        else:
            left.append(trail)
    return kept, left


def _with(commit: str, trail: _Trail) -> _Trail:
    return trail._replace(commits=(commit, *trail.commits))


class _LostLines:
    """The lines of an old version that are not among the remaining ones."""

    def __init__(self, old: NoteVersion, remaining: Collection[str]) -> None:
        self._numbers = [number for number, line in enumerate(old.lines) if line not in remaining]
        self._text = "\n".join(old.lines[number] for number in self._numbers)
        self._starts = list(accumulate((len(old.lines[number]) + 1 for number in self._numbers), initial=0))

    def places_of(self, wanted: str) -> Iterator[Place]:
        text, start, count = self._text, -1, 0
        while count < _MOST_CANDIDATES and (start := text.find(wanted, start + 1)) >= 0:
            end = start + len(wanted)
            if not _LETTER.search(text[start - 1 : start] + text[end : end + 1]):
                index, count = bisect_right(self._starts, start) - 1, count + 1
                yield Place(wanted, self._numbers[index], start - self._starts[index])


def _likeness(one: list[str], other: list[str]) -> float:
    """Return 0 if the two say different things."""
    if not (one and other):
        return _LEAST_SHARED_WORDS
    shared = len({*one} & {*other}) / min(len({*one}), len({*other}))
    if shared >= _LEAST_SHARED_WORDS:
        return shared
    # In a short sentence, one corrected letter changes a large share of the words.
    is_short = min(len(one), len(other)) <= _WORDS_OF_A_SHORT_SENTENCE
    is_close = is_short and SequenceMatcher(None, " ".join(one), " ".join(other)).ratio() >= _LEAST_SHARED_LETTERS
    return _LEAST_SHARED_WORDS if is_close else 0


def _version_of(source: CodeFile) -> NoteVersion:
    return NoteVersion(source.path, with_line_feeds(decode(source.content).text))


def _is_note(path: str) -> bool:
    return path.lower().endswith(EXTENSIONS)
