"""What `undo` reversed and what it can reverse, as text."""

from mdmem.render.terminal import counted, one_line
from mdmem.writing.undoing import UndoList, Undone, UndoStep

_REVERSALS = {"added": "Removed", "edited": "Restored", "removed": "Brought back"}


def undone_text(undone: Undone) -> str:
    lines = [one_line(f"{_REVERSALS[file.action]} {file.path}") for file in undone.step.files]
    closing = f"Undid the write of {undone.step.time:%Y-%m-%d %H:%M}. `mdmem undo {undone.redo}` makes it again."
    return "\n".join([*lines, closing])


def undo_list_text(listed: UndoList) -> str:
    lines = list(map(_step_line, listed.steps)) or ["Nothing to undo."]
    if earlier := listed.total - len(listed.steps):
        lines.append(f"{counted(earlier, 'earlier step')} not shown. Raise --limit to see more.")
    return "\n".join(lines)


def _step_line(step: UndoStep) -> str:
    first, *others = step.files
    more = f" and {counted(len(others), 'other file')}" if others else ""
    blocked = " (changed since)" if any(file.changed_since for file in step.files) else ""
    return one_line(f"{step.id} {step.time:%Y-%m-%d %H:%M} {first.action} {first.path}{more}{blocked}")
