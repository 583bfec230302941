"""Bringing an extract's file up to date, without undoing what a person did to it."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from mdmem.files.lists import with_ties
from mdmem.files.parse import parse
from mdmem.files.splice import header_values, splice
from mdmem.files.sweep import read_memory_file
from mdmem.model.drafts import Draft
from mdmem.model.ids import derived_id
from mdmem.model.memory import Memory
from mdmem.model.remedies import Command, Message
from mdmem.reader.reader import Reader
from mdmem.sessions.ledger import SUBFOLDER, LastWritten, Ledger, digest, save_ledger
from mdmem.text.encoding import decode
from mdmem.text.turns import read_turns
from mdmem.writing.adding import prepare
from mdmem.writing.disk import writing

Outcome = Literal["added", "updated", "unchanged"]


class Kept(NamedTuple):
    outcome: Outcome
    memory: Memory


class ExtractWriter:
    def __init__(
        self, reader: Reader, ledger: Ledger, *, restore: bool, dry_run: bool = False, undoable: bool = False
    ) -> None:
        """With `restore`, an extract that was removed is written again even if its session has not grown."""
        self._reader, self._workspace = reader, reader.workspace
        self._ledger, self._restore, self._dry_run = ledger, restore, dry_run
        # Hooks sync after every turn, and such steps would bury the writes that somebody asked for.
        self._undoable = undoable
        self.warnings: list[str] = []

    @cached_property
    def _paths(self) -> dict[str, str]:
        return {row.id: row.path for row in sorted(self._reader.rows.values(), key=lambda row: row.private)}

    def has(self, name: str) -> bool:
        """Whether the extract that was drafted with this id exists."""
        return name in self._ledger.extracts and self._ledger.extracts[name].id in self._paths

    def keep(self, draft: Draft) -> Kept:
        last = self._ledger.extracts.get(draft.id)
        return self._keep(draft.id, replace(draft, id=last.id if last else draft.id), last)

    def _keep(self, name: str, draft: Draft, last: LastWritten | None) -> Kept:
        content, written = prepare(self._reader, draft, subfolder=SUBFOLDER, trusted=True, redacted=True)
        new, path = written.memory, self._paths.get(draft.id)
        if path and self._workspace.is_private(path):
            return self._update(name, new, path, last)
        if path or last:
            shared = self._read(path) if path else None
            if digest(new.body) != (last.body if last else digest(shared.body if shared else "")):
                # It was promoted, perhaps on another branch, and has grown since. Its id is taken.
                return self._keep(
                    name, replace(draft, id=derived_id(draft.id), supersedes=[draft.id] if path else []), None
                )
            if path or not self._restore:
                self._note(name, new)
                return Kept("unchanged", shared or new)
        if not self._dry_run:
            with writing(self._workspace, undoable=self._undoable) as disk:
                disk.write(new.path, content)
            self._paths[new.id] = new.path
        self._note(name, new)
        return Kept("added", new)

    def _update(self, name: str, new: Memory, path: str, last: LastWritten | None) -> Kept:
        with writing(self._workspace, undoable=self._undoable) as disk:
            raw = disk.read(path)
            parsed = parse(path, raw, private=True)
            old = parsed.memory or new
            is_edited = parsed.broken or (
                last and not last.is_generated(old.body) and digest(old.body) != digest(new.body)
            )
            if last and is_edited and digest(new.body) != last.body:
                cause = f"extract {old.id} was edited, so it did not get its session's latest turns. "
                self.warnings.append(Message(cause, "To extract it anew, run ", Command("rm", old.id), " first."))
            # An older copy of a transcript must not shorten what may by now be the only record.
            if is_edited or len(read_turns(new.body)) < len(read_turns(old.body)):
                return Kept("unchanged", old)
            title = old.title if last and not last.is_generated(old.title) else new.title
            values: dict[str, Any] = {"title": title} if title != old.title else {}
            source = decode(raw)
            if new.files != old.files:
                values["files"] = with_ties(header_values(source.text), new.files)
            is_changed = values or digest(new.body) != digest(old.body)
            if is_changed and not self._dry_run:
                if last:
                    self._ledger.extracts[name] = last._replace(
                        begun=(*last.begun, digest(new.title), digest(new.body))
                    )
                    save_ledger(self._workspace, self._ledger)
                disk.write(path, source.encode(splice(source.text, values, new.body)))
        self._note(name, new)
        return Kept("updated" if is_changed else "unchanged", replace(old, title=title, files=new.files, body=new.body))

    def _read(self, path: str) -> Memory | None:
        return parse(path, read_memory_file(self._workspace, path)[0]).memory

    def _note(self, name: str, generated: Memory) -> None:
        self._ledger.extracts[name] = LastWritten(generated.id, digest(generated.title), digest(generated.body))
