"""What happened between two versions of a memory."""

from dataclasses import replace

from mdmem.files.parse import CONFIRMED_BY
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
    unsigned = [{key: value for key, value in each.extra.items() if key != CONFIRMED_BY} for each in (old, new)]
    as_before = replace(new, files=old.files, confidence=old.confidence, extra=old.extra)
    only_vouched = len(new.files) == len(old.files) and as_before == old and unsigned[0] == unsigned[1]
    return "confirmed" if _is_vouched_anew(old, new) and only_vouched and new.confidence == "confirmed" else "edited"


def confirming_agent(old: Memory | None, new: Memory) -> str | None:
    """The agent that confirmed `new` since `old`, if no person has done so after it."""
    agent = new.extra.get(CONFIRMED_BY)
    return agent if agent and isinstance(agent, str) and (old is None or _is_vouched_anew(old, new)) else None


def _is_vouched_anew(old: Memory, new: Memory) -> bool:
    before, after = (
        ([tie.hash for tie in each.files], each.confidence, each.extra.get(CONFIRMED_BY)) for each in (old, new)
    )
    return before != after


def is_reworded(old: Memory, new: Memory) -> bool:
    """Whether what the memory says has changed, and not just how it is filed."""
    return (old.title, old.description, old.body.split()) != (new.title, new.description, new.body.split())
