"""`import`: writing what another tool holds, but nothing that is here already."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from mdmem.importers import claude_mem, claude_memory, echovault, mcp_memory, memai
from mdmem.importers.reading import Reading
from mdmem.model.drafts import Draft
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.model.remedies import Argument, Command, Message
from mdmem.reader.reader import Reader
from mdmem.sessions.extract_writer import ExtractWriter
from mdmem.sessions.ledger import open_ledger
from mdmem.sessions.places import Places
from mdmem.sessions.reports import ImportReport, Saved
from mdmem.writing.adding import prepare
from mdmem.writing.disk import writing
from mdmem.writing.fields import Fields, UnsureSecretError
from mdmem.writing.redacting import as_indexed


class Importer(Protocol):
    def default_path(self, reading: Reading) -> Path: ...
    def read(self, path: Path, reading: Reading) -> Iterator[Draft]: ...


IMPORTERS: dict[str, Importer] = {
    claude_mem.KIND: claude_mem,
    memai.KIND: memai,
    echovault.KIND: echovault,
    claude_memory.KIND: claude_memory,
    mcp_memory.KIND: mcp_memory,
}

_WITHOUT_PROJECTS = (claude_memory.KIND, mcp_memory.KIND)
_MOST_NAMED = 5
_ALREADY_HERE = "already imported"
_DIFFERENT_HERE = "already imported, and kept though the text differs"


def import_from(
    reader: Reader, kind: str, path: Path | None, *, project: str, all_projects: bool, dry_run: bool
) -> ImportReport:
    if kind not in IMPORTERS:
        raise InvalidInputError(f"unknown kind of import {kind!r}. Use one of: {', '.join(IMPORTERS)}.")
    workspace = reader.workspace
    places, fields = Places(workspace.root, workspace.repo), Fields(reader, private=False)
    names = (project,) if project else (workspace.project, Path(places.roots[0]).name)
    reading = Reading(workspace.root, places, fields.without_secrets, names, all_projects)
    source = workspace.cwd / (path or IMPORTERS[kind].default_path(reading)).expanduser()
    if not source.exists():
        raise InvalidInputError(f"{source} does not exist. Give the path of what {kind} has stored.")
    # All is read before anything is written, so that a damaged source leaves no half of an import.
    drafts = list(IMPORTERS[kind].read(source, reading))
    with open_ledger(workspace, save=not dry_run) as ledger:
        extracts = ExtractWriter(reader, ledger, restore=True, dry_run=dry_run, undoable=True)
        writer = _Writer(reader, extracts, reading.skipped, dry_run)
        for number, draft in enumerate(drafts, 1):
            writer.take(draft)
            if workspace.progress:
                workspace.progress("Importing", number, len(drafts))
    if writer.saved and not dry_run:
        reader.refresh()
    warnings = [*fields.warnings, *(f"{gap}: {count}." for gap, count in reading.gaps.items()), *extracts.warnings]
    warnings += [*reading.warnings, *writer.warnings]
    if project and kind in _WITHOUT_PROJECTS:
        warnings.append(
            Message(
                Argument("project"),
                f" had no effect: the records of {kind} name no project. Choose them by their path.",
            )
        )
    if differing := writer.differing:
        more = f" and {len(differing) - _MOST_NAMED} more" if len(differing) > _MOST_NAMED else ""
        warnings.append(
            Message(
                f"{kind} has other text for {', '.join(differing[:_MOST_NAMED])}{more}. To take that text, run ",
                Command("rm", "ID"),
                " and import again.",
            )
        )
    if reading.foreign_records and not drafts:
        warnings.append(
            Message(
                f"no record is of the project {names[0]!r}. Give the name it had in {kind} with ",
                Argument("project"),
                ", or take every record with ",
                Argument("all_projects"),
                ".",
            )
        )
    redacted = tuple(dict.fromkeys([*fields.redacted, *writer.redacted]))
    return ImportReport(
        kind, str(source), dry_run, tuple(writer.saved), dict(reading.skipped), redacted, tuple(warnings)
    )


class _Writer:
    def __init__(self, reader: Reader, extracts: ExtractWriter, skipped: Counter[str], dry_run: bool) -> None:
        self._reader, self._workspace, self._extracts = reader, reader.workspace, extracts
        self._skipped, self._dry_run = skipped, dry_run
        self._docs = {row.id: doc for doc, row in reader.rows.items()}
        self._taken: set[str] = set()
        self.saved: list[Saved] = []
        self.redacted: list[str] = []
        self.differing: list[str] = []
        self.warnings: list[str] = []

    def take(self, draft: Draft) -> None:
        result: Memory | str
        if draft.id in self._taken:
            result = "a repeat of another record"
        elif draft.private and not self._workspace.repo:
            result = "private, which needs a git repository"
        else:
            try:
                result = self._extract(draft) if draft.private and draft.type == "session" else self._memory(draft)
            except InvalidInputError as error:
                result = f"{draft.title!r}, {error}"
        self._taken.add(draft.id)
        if isinstance(result, str):
            self._skipped[result] += 1
        else:
            self.saved.append(Saved.of(result))

    def _extract(self, draft: Draft) -> Memory | str:
        outcome, memory = self._extracts.keep(draft)
        return _ALREADY_HERE if outcome == "unchanged" else memory

    def _memory(self, draft: Draft) -> Memory | str:
        try:
            content, written = prepare(self._reader, draft, trusted=True)
        except UnsureSecretError:
            if not self._workspace.repo:
                raise
            # The source may be hard to edit, so the record waits where that is easy and nobody else sees it.
            content, written = prepare(self._reader, replace(draft, private=True), trusted=True)
        memory = written.memory
        if draft.id in self._docs:
            shown = as_indexed(self._reader.workspace, memory, content)
            is_same = self._reader.memory(self._docs[draft.id]).body.strip() == shown.body.strip()
            self.differing += [] if is_same else [draft.id]
            return _ALREADY_HERE if is_same else _DIFFERENT_HERE
        with writing(self._workspace) as disk:
            if disk.exists(memory.path):
                return _DIFFERENT_HERE
            if not self._dry_run:
                disk.write(memory.path, content)
        self.redacted += written.redacted
        if memory.private and not draft.private:
            self.warnings.append(f"{memory.id} has an unclosed <private>, so it is private. Close it, then promote.")
        return memory
