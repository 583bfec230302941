"""The input and the result of a write. Defining these classes takes milliseconds, so no read imports them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, TypeVar

from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory, Tie
from mdmem.model.rule_matches import RuleMatches


@dataclass(frozen=True)
class Draft:
    """A memory about to be written.

    A string in `files` is what a user types (`src/a.py#Symbol`) and is checked against the code; a `Tie` is stored
    as it is. `id` and `created` default to a random id and the present time.
    """

    title: str
    body: str = ""
    why: str = ""
    impact: str = ""
    type: str = "note"
    description: str = ""
    tags: Sequence[str] = ()
    domain: str = ""
    project: str = ""
    source: str = ""
    session: str = ""
    confidence: str = "unverified"
    status: str = ""
    pinned: bool = False
    stale_after: date | str | None = None
    supersedes: Sequence[str] = ()
    files: Sequence[str | Tie] = ()
    private: bool = False
    id: str = ""
    created: datetime | str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    personal: bool = False
    forbid: Sequence[str] | None = None
    forbid_text: Sequence[str] | None = None
    forbid_except: Sequence[str] | None = None


@dataclass(frozen=True)
class Changes:
    """An edit. None leaves a field alone, and an empty value removes it."""

    title: str | None = None
    body: str | None = None
    append: str | None = None
    why: str | None = None
    impact: str | None = None
    type: str | None = None
    description: str | None = None
    tags: Sequence[str] | None = None
    add_tags: Sequence[str] = ()
    remove_tags: Sequence[str] = ()
    domain: str | None = None
    project: str | None = None
    source: str | None = None
    session: str | None = None
    confidence: str | None = None
    status: str | None = None
    pinned: bool | None = None
    stale_after: date | str | None = None
    created: datetime | str | None = None
    supersedes: Sequence[str] | None = None
    files: Sequence[str | Tie] | None = None
    add_files: Sequence[str | Tie] = ()
    remove_files: Sequence[str] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)
    forbid: Sequence[str] | None = None
    forbid_text: Sequence[str] | None = None
    forbid_except: Sequence[str] | None = None


_Form = TypeVar("_Form", Draft, Changes)
_LISTS = ("tags", "add_tags", "remove_tags", "supersedes", "files", "add_files", "remove_files")
_PATTERNS = ("forbid", "forbid_text", "forbid_except")
_KINDS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("pinned", "private", "personal"), (bool, "True or False")),
    **dict.fromkeys((*_LISTS, *_PATTERNS), (Collection, "text or a list of texts")),
    **dict.fromkeys(("created", "stale_after"), (date | str | int | float | None, "a date")),
    "extra": (Mapping, "a dict"),
}


def filled(form: _Form, values: Mapping[str, Any]) -> _Form:
    """`form` with the `values` that are not None. Refuses a field that is unknown or has the wrong type."""
    if unknown := values.keys() - vars(form):
        raise InvalidInputError(f"unknown field {min(unknown)!r}. Use: {', '.join(vars(form))}.")
    form = replace(form, **{name: value for name, value in values.items() if value is not None})
    for name, value in vars(form).items():
        if value is None and (isinstance(form, Changes) or name in _PATTERNS):
            continue
        kind, expected = _KINDS.get(name, (str, "text"))
        items = value if kind is Collection and isinstance(value, kind) and not isinstance(value, Tie) else ()
        if not isinstance(value, kind) or not all(isinstance(item, str | Tie) for item in items):
            raise InvalidInputError(f"{name} must be {expected}, not {value!r:.80}.")
    return form


@dataclass(frozen=True)
class Written:
    """A memory after a write. `redacted` names the kinds of secret that were kept out of it."""

    memory: Memory
    changed: bool = True
    redacted: tuple[str, ...] = ()
    similar: tuple[Memory, ...] = ()
    warnings: tuple[str, ...] = ()
    conflicts: tuple[Memory, ...] = ()
    """Current memories on the same subject that seem to disagree."""
    inherited: tuple[str, ...] = ()
    """The fields that a successor took from what it supersedes."""
    rule: RuleMatches | None = None
    """What its patterns match today, if the write changed them or their scope."""

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.memory.to_dict(),
            "body": self.memory.body,
            "changed": self.changed,
            "redacted": list(self.redacted),
            "similar": list(map(_named, self.similar)),
            "conflicts": list(map(_named, self.conflicts)),
            "inherited": list(self.inherited),
            **({"rule": self.rule.to_dict()} if self.rule else {}),
            "warnings": list(self.warnings),
        }


def _named(memory: Memory) -> dict[str, str]:
    return {"id": memory.id, "path": memory.path, "title": memory.title}
