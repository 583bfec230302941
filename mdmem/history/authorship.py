"""When words in a note were written.

This is blame for a name and the words around it, instead of for a line. A name keeps its date while its sentence is
reflowed, corrected, extended or moved to another file, and gets a new one only in a sentence that says something else.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.files.naming import EXTENSIONS
from mdmem.git.edits import Edit, edits_of
from mdmem.git.log import uncommitted_paths
from mdmem.history.history import history_of
from mdmem.text.encoding import decode, with_line_feeds

_WORD = re.compile(r"[^\W_]+")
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
        if line and not _STARTS_A_BLOCK.match(lines[line]):
            before = f"{lines[line - 1][-_REACH:]} {before}"
        if line + 1 < len(lines) and not _STARTS_A_BLOCK.match(lines[line + 1]):
            after = f"{after} {lines[line + 1][:_REACH]}"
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
        self._version = lru_cache(256)(self._read_version)
        self._losses = lru_cache(4)(self._read_losses)
        self.lacks_versions = False
        """Whether a partial clone lacked an earlier version of a note."""

    def commits(self, note: NoteVersion, places: Collection[Place]) -> dict[Place, tuple[str, ...]]:
        """Return the commits that wrote and reworded each place, oldest first. Uncommitted places are left out."""
        tip, history = self._checkout.tip, self._history
        assert tip
        found: dict[Place, tuple[str, ...]] = {}
        trails = [_Trail(place, place, ()) for place in places]
        for path in self._committed_homes(note.path):
            if committed := self._version(path, blob := history.blob_at(tip, path)):
                staying = None if path == note.path else self._checkout.source(path)
                kept, trails = _step(trails, note, committed, _version_of(staying) if staying else None)
                found |= self._follow(path, blob, kept, 0, _MOST_MOVES)
            if not trails:
                break
        return found

    def _committed_homes(self, path: str) -> Iterator[str]:
        yield path
        yield from (each for each in self._uncommitted_notes if each != path)

    def _follow(
        self, path: str, blob: str, trails: list[_Trail], position: int, moves: int
    ) -> dict[Place, tuple[str, ...]]:
        """Versions are told apart by their blobs, so branches need no bookkeeping."""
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
            for other, old, staying in self._losses(edit.commit) if new and left and moves else ():
                if new and left and other.path != path:
                    kept, left = _step(left, new, old, staying, edit.commit)
                    since = history.positions[edit.commit]
                    found |= self._follow(other.path, other.old_blobs[0], kept, since, moves - 1)
            found |= {trail.start: _with(edit.commit, trail).commits for trail in left}
            if not waiting:
                break
        return found

    def _read_losses(self, commit: str) -> list[tuple[Edit, NoteVersion, NoteVersion | None]]:
        """Return the notes that a commit changed or deleted, each before and after."""
        repo = self._checkout.repo
        edits = edits_of(repo, [commit]) if repo and commit in self._history.positions else ()
        notes = (each for each in edits if _is_note(each.path) or (not each.blob and each.path.endswith(".txt")))
        olds = ((each, self._version(each.path, each.old_blobs[0])) for each in notes)
        return [(each, old, self._version(each.path, each.blob)) for each, old in olds if old]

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
    lost: dict[str, list[int]] | None = None
    for trail in trails:
        line = new.lines[trail.place.line]
        if line in old.line_numbers and (is_same_file or line not in remaining):
            kept.append(trail._replace(place=trail.place._replace(line=old.line_numbers[line])))
            continue
        lost = _lines_by_word(old, remaining) if lost is None else lost
        candidates = list(_places_of(trail.place.text, old, lost))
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


@lru_cache(2048)
def _words_by_line(version: NoteVersion, numbers: tuple[int, ...]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for number in numbers:
        for word in set(_WORD.findall(version.lines[number])):
            found[word].append(number)
    return found


def _lines_by_word(old: NoteVersion, remaining: Collection[str]) -> dict[str, list[int]]:
    return _words_by_line(old, tuple(number for number, line in enumerate(old.lines) if line not in remaining))


def _places_of(text: str, version: NoteVersion, lines_by_word: dict[str, list[int]]) -> Iterator[Place]:
    numbers = min((lines_by_word.get(word, []) for word in _WORD.findall(text)), key=len, default=[])
    whole = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)") if numbers else None
    for number in [each for each in numbers if text in version.lines[each]][:_MOST_CANDIDATES]:
        assert whole
        yield from (Place(text, number, found.start()) for found in whole.finditer(version.lines[number]))


def _likeness(one: list[str], other: list[str]) -> float:
    """Return 0 if the two say different things."""
    if not (one and other):
        return _LEAST_SHARED_WORDS
    shared = len({*one} & {*other}) / min(len({*one}), len({*other}))
    if shared >= _LEAST_SHARED_WORDS:
        return shared
    # In a short sentence, one corrected letter changes much of the words.
    is_short = min(len(one), len(other)) <= _WORDS_OF_A_SHORT_SENTENCE
    is_close = is_short and SequenceMatcher(None, " ".join(one), " ".join(other)).ratio() >= _LEAST_SHARED_LETTERS
    return _LEAST_SHARED_WORDS if is_close else 0


def _version_of(source: CodeFile) -> NoteVersion:
    return NoteVersion(source.path, with_line_feeds(decode(source.content).text))


def _is_note(path: str) -> bool:
    return path.lower().endswith(EXTENSIONS)
