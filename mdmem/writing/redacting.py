"""Redacting a whole file, so that no secret's match reaches from one value, or one turn, into the next."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from mdmem.files.header import find_header, split_lines
from mdmem.files.redacted import parse_redacted
from mdmem.files.splice import header_values, splice
from mdmem.files.values import HeaderError
from mdmem.model.drafts import Changes
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.model.stores import PERSONAL
from mdmem.text.asides import asides
from mdmem.text.encoding import with_line_feeds
from mdmem.text.secrets import REDACTED
from mdmem.text.turns import split_body
from mdmem.workspace import Workspace
from mdmem.writing.fields import Fields

_REPLACED_FIELDS = ("title", "description", "body", "why", "impact", "tags", "domain", "files")


def redacted_file(fields: Fields, text: str, path: str, *, was: str = "") -> str:
    """`text` without its secrets or, if it is an edit of `was`, without those that it adds."""
    text = with_line_feeds(text)
    memory = fields.checked("edited.md", text.encode("utf-8", "replace")).memory
    assert memory
    (header, body), (old_header, old_body) = _header_and_body(text), _header_and_body(was)
    is_session = memory.type == "session"
    body = redacted_body(fields, body, is_session, was=old_body, place=path, first_line=header.count("\n") + 1)
    return _redacted_header(fields, header, old_header, path) + body


def redacted_body(
    fields: Fields, body: str, is_session: bool, *, was: str = "", place: str = "", first_line: int = 1
) -> str:
    pieces = split_body(body) if is_session else [body]
    old = split_body(was) if is_session else [was]
    unchanged = set(old) & set(pieces)
    replaced = "".join(piece for piece in old if piece not in unchanged)
    safe = []
    for piece in pieces:
        safe.append(
            piece if piece in unchanged else fields.text(piece, was=replaced, place=place, first_line=first_line)
        )
        first_line += piece.count("\n")
    return "".join(safe)


def as_indexed(workspace: Workspace, memory: Memory, content: bytes) -> Memory:
    """Return a memory that was just parsed from `content` as the index would give it, with its secrets hidden."""
    # An id that the file does not state comes from its path within its store.
    inner = memory.path.removeprefix(f"{workspace.personal}/")
    store = PERSONAL if inner != memory.path else ""
    shown = parse_redacted(
        inner, content, workspace.config.redact_patterns, private=memory.private and not store
    ).memory
    return replace(shown or memory, created=memory.created, path=memory.path, private=memory.private, store=store)


def refuse_a_redacted_view(workspace: Workspace, memory: Memory, content: bytes, changes: Changes) -> None:
    """Refuse an edit that sends back the redacted view of `content`, since saving it would lose what was hidden."""
    old = {**vars(memory), **memory.sections}
    for name in _REPLACED_FIELDS:
        if (given := getattr(changes, name)) is None:
            continue
        new, was = str(given), str(old.get(name, ""))
        if new.count(REDACTED) > was.count(REDACTED) and as_indexed(workspace, memory, content).has_secrets:
            cause = f"the new {name} has {REDACTED} where the file has text that mdmem hides"
        elif name in ("body", "why", "impact") and any(aside not in new for aside in asides(was)):
            cause = f"the {name} has a %%comment%% that mdmem hides, and it would be lost"
        else:
            continue
        raise InvalidInputError(f"not saved: {cause}. Append to the memory, or change {memory.path} in an editor.")


def _redacted_header(fields: Fields, header: str, was: str, path: str) -> str:
    """Values come first, which keeps the YAML valid. Then lines, for comments and for what only its key gives away."""
    old: dict[str, Any] = {}
    with suppress(HeaderError):  # The edit may be what repairs it.
        old = header_values(was)
    changed: dict[str, Any] = {}
    for key, value in header_values(header).items():
        safe = _redacted_value(fields, value, "\n".join(_texts(old.get(key, ""))), f"`{key}` in {path}")
        changed |= {key: safe} if safe != value else {}
    kept = set(split_lines(was))
    lines = split_lines(splice(header, changed))
    return "".join(line if line in kept else fields.without_secrets(line, was=was) for line in lines)


def _redacted_value(fields: Fields, value: Any, was: str, place: str) -> Any:
    if isinstance(value, dict):
        return {key: _redacted_value(fields, item, was, place) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted_value(fields, item, was, place) for item in value]
    return fields.text(value, was=was, place=place) if isinstance(value, str) and value != was else value


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _texts(item)]
    return [str(value)]


def _header_and_body(text: str) -> tuple[str, str]:
    lines = split_lines(text)
    header = find_header(lines)
    start = header.body_start if header else 0
    return "".join(lines[:start]), "".join(lines[start:])
