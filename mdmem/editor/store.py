"""`EditorStore`: a `Store` that sees an editor's open files in place of those on disk."""

import os
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Self

from mdmem.alerts.engine import alerts_of, open_reader
from mdmem.code.checkout import MAX_SOURCE_BYTES
from mdmem.code.code_file import CodeFile
from mdmem.code.fingerprint import source_lines
from mdmem.editor.code import carried_over, is_half_typed, symbols_of, with_code, with_matches
from mdmem.editor.mentions import mention_at
from mdmem.editor.model import FileView, Reference, Suggestion, Target
from mdmem.editor.notes import with_note
from mdmem.editor.suggestions import as_typed, suggestions
from mdmem.editor.targets import backlinks, citations, note_targets
from mdmem.files.sweep import is_memory_path, sweep
from mdmem.model.drafts import Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.results import Hit
from mdmem.review.triage import follow
from mdmem.store import Store
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.workspace import Workspace, open_workspace


class EditorStore(Store):
    """A write to an open file changes `buffers`, and the editor is to make that change. It is not public API."""

    def __init__(self, workspace: Workspace, files: Mapping[Path, str]) -> None:
        """`files` has the text of every open file, of this repository or not, by its real path."""
        super().__init__(workspace)
        named = ((workspace.relative(file), text) for file, text in files.items())
        self.buffers = {
            path: text
            for path, text in named
            if not (path.startswith("../") or workspace.is_personal(path)) or workspace.is_private(path)
        }

    @classmethod
    def around(cls, place: Path, files: Mapping[Path, str]) -> Self:
        """The store of a file or a folder, which need not exist yet. A private memory lies in the git dir."""
        folder = next(each for each in (place, *place.parents) if os.path.isdir(each) and ".git" not in each.parts)
        workspace = open_workspace(folder)
        return cls(replace(workspace, cwd=workspace.config_path.parent), files)

    @property
    def home(self) -> Path:
        """The folder of the settings. A repository may have several."""
        return self._opened.cwd

    @property
    def exists(self) -> bool:
        """Whether there is anything to read. If not, nothing should be indexed or left behind."""
        workspace = self._opened
        folders = (workspace.root / folder for folder in (workspace.store, workspace.private) if folder)
        return os.path.exists(workspace.config_path) or any(map(os.path.isdir, folders))

    def path_of(self, file: Path) -> str:
        return self._opened.relative(file)

    def state(self) -> int:
        """A value that differs once a memory, the settings, the commit or the day does."""
        workspace = self._opened
        head = workspace.repo.head() if workspace.repo else None
        return hash((head, repr(workspace.config), date.today(), self.exists, *sweep(workspace).signatures.items()))

    def view(self, path: str, previous: FileView | None = None, *, thorough: bool = False) -> FileView:
        """All that there is to show of an open file. While its code is half-typed, `previous` stands.

        thorough: wait for git's history, where a first answer `is_pending`.
        """
        source = CodeFile(path, self.buffers.get(path, "").encode())
        if len(source.content) > MAX_SOURCE_BYTES:
            return FileView(path, warnings=(f"{path} is larger than 10 MiB, and is not checked.",))
        with open_reader(self._workspace(), thorough=thorough) as reader:
            # The checkout's, so that the ties and the lenses share one parse.
            source = known if (known := reader.checkout.source(path)) and known.lines == source.lines else source
            workspace, lines = reader.workspace, source.lines
            if previous and is_half_typed(reader.checkout, source):
                return with_matches(reader, source, carried_over(previous, lines))
            view = FileView(path, symbols=symbols_of(source), lines=tuple(lines))
            if not self.exists:
                return view
            targets = list(citations(reader.with_stores(), lines))
            if workspace.is_private(path) or is_memory_path(workspace, path):
                view = with_note(reader, view)
                stores = reader.with_stores()
                targets += note_targets(stores, stores.by_path[path], lines) if view.note else ()
            if not view.is_note or workspace.is_included(path):
                view = with_matches(reader, source, with_code(reader, source, view))
            warnings, is_pending = (
                tuple(reader.warnings(problems=False)),
                view.is_pending or alerts_of(reader).is_pending,
            )
            return replace(view, targets=tuple(targets), warnings=warnings, is_pending=is_pending)

    def as_typed(self, words: str, limit: int) -> tuple[Hit, ...]:
        with self._all_stores() as reader:
            return as_typed(reader, words, limit) if self.exists else ()

    def mention_at(self, path: str, line: int, column: int) -> Target | None:
        with self._reader() as reader:
            text = "\n".join(self._lines(path))
            return mention_at(reader, path, text, line, column)

    def backlinks(self, path: str) -> list[Reference]:
        with self._all_stores() as reader:
            return list(backlinks(reader, reader.resolve(path)))

    def suggestions(self, path: str, line: int, column: int) -> list[Suggestion]:
        """None for a file that is no memory."""
        workspace = self._workspace()
        if not (workspace.is_private(path) or is_memory_path(workspace, path)):
            return []
        with open_reader(workspace) as reader:
            return suggestions(reader.with_stores(), path, self._lines(path), line, column)

    def follow(self, path: str, rule: str, subject: str) -> Written:
        """Put the new name of an alert's subject into a memory, as `triage` does."""
        with self._reader(thorough=True) as reader:
            doc = reader.resolve(path)
            alerts = [each for each in alerts_of(reader).of(doc) if (each.rule, each.subject) == (rule, subject)]
            if not any(each.replacement for each in alerts):
                raise InvalidInputError(f"`{subject}` has no new name any more. Look at the memory again.")
            return follow(reader, doc, alerts)

    def _lines(self, path: str) -> list[str]:
        return source_lines(self.buffers.get(path, "").encode())

    def _workspace(self) -> Workspace:
        workspace = super()._workspace()
        unsaved = {path: text.encode() for path, text in self.buffers.items() if _differs(workspace.root / path, text)}
        return replace(workspace, buffers=self.buffers, unsaved=unsaved)


def _differs(file: Path, text: str) -> bool:
    """Tell whether an editor's text differs from the file, apart from a byte order mark and line endings."""
    try:
        saved = decode(file.read_bytes()).text
    except OSError:
        return True
    return with_line_feeds(saved).rstrip("\n") != with_line_feeds(text).removeprefix("\ufeff").rstrip("\n")
