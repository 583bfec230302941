"""A successor takes the labels and the ties of what it replaces, so that it is found and checked in its place."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from mdmem.model.drafts import Draft
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory, Tie
from mdmem.model.query import SESSION_TYPES
from mdmem.model.stores import is_read_only
from mdmem.reader.reader import Reader
from mdmem.ties.stamping import restamp
from mdmem.writing.fields import as_list


class Inherited(NamedTuple):
    draft: Draft
    fields: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def inherit(reader: Reader, draft: Draft, given: Collection[str]) -> Inherited:
    """Fills in the fields that are not `given`, and that `draft` leaves at their defaults."""
    replaced = (reader.memory(reader.locate(reference)[0]) for reference in as_list(draft.supersedes))
    olds = [old for old in replaced if old.type not in SESSION_TYPES]
    if not olds:
        return Inherited(draft)
    blank = Draft(draft.title)
    wanted = [name for name in ("type", "tags", "domain", "files") if name not in given]
    wanted = [name for name in wanted if not getattr(draft, name) or getattr(draft, name) == getattr(blank, name)]
    ties, warnings = _restamped(reader, olds) if "files" in wanted else ([], [])
    # A successor often reverses the rule, so patterns are not inherited.
    if not (draft.forbid or draft.forbid_text or draft.private):
        warnings += [f"the patterns that {old.id} forbids are not inherited." for old in olds if old.forbid]
    offered: dict[str, Any] = {
        "type": next((old.type for old in olds if old.type != blank.type), ""),
        "tags": list(dict.fromkeys(tag for old in olds for tag in old.tags)),
        "domain": next((old.domain for old in olds if old.domain), ""),
        "files": ties,
    }
    taken = {name: offered[name] for name in wanted if offered[name]}
    return Inherited(replace(draft, **taken), tuple(taken), tuple(warnings))


def _restamped(reader: Reader, olds: list[Memory]) -> tuple[list[Tie], list[str]]:
    ties, warnings = [], []
    for tie in dict.fromkeys(tie for old in olds if not is_read_only(old.store) for tie in old.files):
        try:
            ties.append(restamp(reader.checkout, tie))
        except InvalidInputError as error:
            warnings.append(f"a tie was not inherited: {error}")
    return ties, warnings
