"""`undo`: giving the files of one step the bytes that they had before it."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from mdmem.model.errors import InvalidInputError, NotFoundError, StorageError
from mdmem.model.remedies import Argument, Command, Message
from mdmem.workspace import Workspace
from mdmem.writing.disk import writing
from mdmem.writing.journal import ABSENT, KEPT_DAYS, Journal, Step, Write, content_of, digest_of

_MOST_NAMED = 5
_LISTING = Command("undo", arguments=(Argument("list"),))


class ChangedFile(NamedTuple):
    path: str
    action: str
    """What the step did to the file: `added`, `edited` or `removed`."""
    old_text: str | None
    """The file that holds its bytes from before the step."""
    changed_since: bool


@dataclass(frozen=True)
class UndoStep:
    id: str
    time: datetime
    files: tuple[ChangedFile, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "time": self.time.isoformat(), "files": [each._asdict() for each in self.files]}


@dataclass(frozen=True)
class UndoList:
    steps: tuple[UndoStep, ...]
    total: int

    def to_dict(self) -> dict[str, Any]:
        return {"steps": [step.to_dict() for step in self.steps], "total": self.total}


@dataclass(frozen=True)
class Undone:
    step: UndoStep
    redo: str
    """The id of the undo itself. Undoing that step makes the change again."""
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {**self.step.to_dict(), "redo": self.redo, "warnings": list(self.warnings)}


def list_steps(workspace: Workspace, limit: int | None) -> UndoList:
    """A step counts as `changed_since` only if undoing the steps above it would not give its files back."""
    steps = [step for step in Journal(workspace).steps() if not step.undoes]
    digests: dict[Path, str] = {}
    listed = []
    for step in steps[:limit]:
        listed.append(described := _describe(workspace, step, digests))
        if not any(file.changed_since for file in described.files):
            digests |= {file: writes[0].before for file, writes in _by_file(step).items()}
    return UndoList(tuple(listed), len(steps))


def undo(workspace: Workspace, step_id: str) -> Undone:
    """Reverses the whole step, or refuses and changes nothing."""
    with writing(workspace, personal=os.path.isdir(workspace.personal)) as disk:
        journal = Journal(workspace)
        step = _find(journal.steps(), step_id.strip().lower())
        described = _describe(workspace, step, {})
        _refuse_if_changed(described, step)
        firsts = {file: writes[0] for file, writes in _by_file(step).items()}
        old = {file: _old_bytes(step, write) for file, write in firsts.items()}
        warnings = tuple(
            f"{workspace.relative(file)} was already as before." for file in old if content_of(file) == old[file]
        )
        for file, write in reversed(firsts.items()):
            disk.put(file, old[file], write.mode)
            with contextlib.suppress(OSError):  # A folder that now holds something else stays.
                for folder in file.parents[: write.new_folders]:
                    folder.rmdir()
        journal.mark_as_undoing(step)
    return Undone(described, journal.step, warnings)


def _find(steps: list[Step], step_id: str) -> Step:
    if not step_id:
        if last := next((step for step in steps if not step.undoes), None):
            return last
        raise InvalidInputError(f"there is nothing to undo. mdmem keeps its own writes of the last {KEPT_DAYS} days.")
    if len(found := [step for step in steps if step.id.startswith(step_id)]) == 1:
        return found[0]
    cause = "names several steps" if found else "names no step, or one that is undone already"
    raise NotFoundError(Message(f"{step_id!r} {cause}. ", _LISTING, " shows what can be undone."))


def _by_file(step: Step) -> dict[Path, list[Write]]:
    files: dict[Path, list[Write]] = {}
    for write in step.writes:
        files.setdefault(step.file(write), []).append(write)
    return files


def _describe(workspace: Workspace, step: Step, digests: dict[Path, str]) -> UndoStep:
    """`digests` stands in for the files on disk."""

    def files() -> Iterator[ChangedFile]:
        for file, writes in _by_file(step).items():
            before, after = writes[0].before, writes[-1].after
            action = "added" if before == ABSENT else "removed" if after == ABSENT else "edited"
            old_text = None if before == ABSENT else str(step.old_copy(writes[0]))
            changed = not _leads_back(digests[file] if file in digests else _digest_now(file), writes)
            yield ChangedFile(workspace.relative(file), action, old_text, changed)

    return UndoStep(step.id, datetime.fromtimestamp(step.writes[-1].time_ns // 10**9).astimezone(), tuple(files()))


def _digest_now(file: Path) -> str | None:
    """None if a folder stands there now, or if a link has replaced one of its folders and could lead anywhere."""
    is_in_place = Path(os.path.realpath(file.parent)) == file.parent and (file.is_symlink() or not file.is_dir())
    return digest_of(content_of(file)) if is_in_place else None


def _leads_back(digest: str | None, writes: list[Write]) -> bool:
    """Whether reversing these writes loses nothing. One that a kill or an editor kept from the disk is passed over."""
    for write in reversed(writes):
        digest = write.before if digest == write.after else digest
    return digest == writes[0].before


def _refuse_if_changed(described: UndoStep, step: Step) -> None:
    changed = [file for file in described.files if file.changed_since]
    if not changed:
        return
    lines = [
        f"{file.path} has changed since it was {file.action}. "
        + (f"Its old text is in {file.old_text}" if file.old_text else "It had no text before.")
        for file in changed[:_MOST_NAMED]
    ]
    if len(changed) > _MOST_NAMED:
        lines.append(f"So have {len(changed) - _MOST_NAMED} more files. Their old texts are in {step.folder}")
    earlier = Message("To undo an earlier step, choose one from ", _LISTING, " and run ", Command("undo", "STEP"), ".")
    raise InvalidInputError(Message("nothing was undone: ", "\n".join(lines), "\n", earlier))


def _old_bytes(step: Step, write: Write) -> bytes | None:
    content = None if write.before == ABSENT else content_of(step.old_copy(write))
    if digest_of(content) != write.before:
        raise StorageError(f"nothing was undone: {step.old_copy(write)}, which held the old text, is damaged or gone.")
    return content
