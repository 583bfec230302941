"""What happened between two versions of a memory."""

from dataclasses import replace

from mdmem.model.memory import Memory


def action_between(old: Memory | None, new: Memory | None) -> str | None:
    """`added`, `deleted`, `archived`, `restored`, `confirmed`, `edited` or `renamed`; None if nothing did."""
    if old is None or new is None:
        return "added" if new else "deleted"
    if old.archived != new.archived:
        return "archived" if new.archived else "restored"
    # An id, a title and a date can all come from the file's name.
    moved = old.path != new.path
    new = replace(new, path=old.path, id=old.id, title=old.title, created=old.created) if moved else new
    new = replace(new, body_line=old.body_line)
    if new == old:
        return "renamed" if moved else None
    restamped = [tie.hash for tie in new.files] != [tie.hash for tie in old.files] or new.confidence != old.confidence
    only_vouched = len(new.files) == len(old.files) and replace(new, files=old.files, confidence=old.confidence) == old
    return "confirmed" if restamped and only_vouched and new.confidence == "confirmed" else "edited"


def is_reworded(old: Memory, new: Memory) -> bool:
    """Whether what the memory says has changed, and not just how it is filed."""
    return (old.title, old.description, old.body.split()) != (new.title, new.description, new.body.split())
