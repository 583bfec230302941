"""When a mention was written.

It is blame for a few words instead of a line, so that reflowing a paragraph, or moving it to another file, does not
make it new. One call to git serves all the notes.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable

from mdmem.files.naming import EXTENSIONS
from mdmem.git.edits import FileEdit, commit_before, edits_in
from mdmem.model.errors import MdmemError
from mdmem.text.encoding import decode
from mdmem.ties.mentions.history import CodeHistory
from mdmem.ties.mentions.model import Mention, NoteText
from mdmem.ties.mentions.reading import words_of

_Key = tuple[str, tuple[str, ...], str]
"""A committed file, a mention's contexts, and the words of its line."""

_MOST_MOVES = 8


class WritingHistory:
    def __init__(self, history: CodeHistory) -> None:
        self._history = history
        self._words: dict[str, str] = {}
        self.lacks_versions = False
        """Whether a partial clone lacked an earlier version of a note."""

    def commits(
        self, mentions: Collection[tuple[NoteText, Mention]]
    ) -> dict[tuple[NoteText, Mention], tuple[str, ...]]:
        """The commit that first had each mention's words and, if it is another, the one that last wrote its line."""
        history, files = self._history, self._history.files
        notes = {note for note, _ in mentions}
        uncommitted = any(note.path not in files and not note.private for note in notes)
        moved = [path for path in files if uncommitted and _is_markdown(path) and not self._exists(path)]
        self._load(files[path] for path in (*moved, *(note.path for note in notes)) if path in files)
        keys: dict[tuple[NoteText, Mention], _Key] = {}
        for note, mention in mentions:
            for path in [note.path] if note.path in files else moved:
                if self._has(files[path], mention.contexts):
                    keys[note, mention] = (path, mention.contexts, mention.line_words)
        self._trace({key for key in keys.values() if key not in history.written})
        unsaved = {note: self._last_saved(note) if note.private else history.tip for note in notes}
        return {each: history.written[keys[each]] if each in keys else (unsaved[each[0]],) for each in mentions}

    def _trace(self, keys: set[_Key]) -> None:
        found: dict[_Key, list[str]] = {key: [] for key in keys}
        places = {key: key[0] for key in keys}
        for move in range(_MOST_MOVES):
            if not places:
                break
            by_path = defaultdict(list)
            for edit in self._history.edits(set(places.values())):
                by_path[edit.path].append(edit)
            self._load(blob for path in set(places.values()) for edit in by_path[path] for blob in edit[2:])
            first = {key: self._first(by_path[path], key[1]) for key, path in places.items()}
            for key, commit in first.items():
                line = "" if move else self._first(by_path[key[0]], (key[2],))
                found[key] = [*filter(None, (commit, line, *found[key][-1:]))]
            places = self._moved_from({key: commit for key, commit in first.items() if commit}, places)
        for key, commits in found.items():
            self._history.written[key] = tuple(dict.fromkeys(commits)) or (self._history.tip,)

    def _first(self, edits: list[FileEdit], contexts: tuple[str, ...]) -> str:
        """The latest commit that brought the words in. If a merge did, the nearest one that has them."""
        having = [edit for edit in edits if self._has(edit.blob, contexts)]
        bringing = (edit for edit in having if not self._has(edit.old_blob, contexts))
        return next((edit.commit for edit in (*bringing, *having[-1:], *edits[:1])), "")

    def _moved_from(self, commits: dict[_Key, str], places: dict[_Key, str]) -> dict[_Key, str]:
        """The other file that lost each mention's words in the commit that brought them."""
        losses = defaultdict(list)
        for edit in edits_in(self._history.repo, set(commits.values())):
            if edit.old_blob and (_is_markdown(edit.path) or (not edit.blob and edit.path.endswith((".txt", ".rst")))):
                losses[edit.commit].append(edit)
        self._load(edit.old_blob for edits in losses.values() for edit in edits)
        having = {
            key: [e for e in losses[commit] if e.path != places[key] and self._has(e.old_blob, key[1])]
            for key, commit in commits.items()
        }
        self._load(edit.blob for edits in having.values() for edit in edits)
        return {key: e.path for key, edits in having.items() for e in edits if not self._has(e.blob, key[1])}

    def _last_saved(self, note: NoteText) -> str:
        """A private note is never committed, so its file's time has to tell."""
        history = self._history
        try:
            saved = int(os.stat(history.repo.root / note.path).st_mtime)
        except OSError:
            return history.tip
        return commit_before(history.repo, history.tip, saved) or history.tip

    def _exists(self, path: str) -> bool:
        return os.path.lexists(self._history.repo.root / path)

    def _has(self, blob: str, contexts: tuple[str, ...]) -> bool:
        return any(context in self._words[blob] for context in contexts)

    def _load(self, blobs: Iterable[str]) -> None:
        wanted = set(blobs) - self._words.keys()
        contents = self._history.read(wanted)
        self.lacks_versions |= not wanted <= contents.keys()
        for blob in wanted:
            try:
                self._words[blob] = words_of(decode(contents.get(blob, b"")).text)
            except MdmemError:
                self._words[blob] = ""


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(EXTENSIONS)
