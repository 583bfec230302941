"""A note as it may be shown: without its secrets, its private text and its asides. The file is not changed.

The index holds only this view, so whatever reads through it has nothing to leak. Writers read the file itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from mdmem.files.naming import EXTENSIONS
from mdmem.files.parse import Parsed, parse
from mdmem.model.memory import Memory, Tie
from mdmem.text.asides import without_asides
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.text.secrets import REDACTED, hide_in_prose, hide_secrets
from mdmem.text.turns import split_body

_TEXT_FIELDS = ("title", "description", "tags", "aliases", "domain", "project", "source", "status", "supersedes")


def parse_redacted(path: str, raw: bytes, patterns: Sequence[str], *, private: bool = False) -> Parsed:
    """As `parse`. `patterns` are the configured ones. Each line keeps its number."""
    parsed = parse(path, raw, private=private)
    problems = tuple(each._replace(message=hide_secrets(each.message, patterns)) for each in parsed.problems)
    if (memory := parsed.memory) is None:
        return parsed._replace(problems=problems)
    is_session = memory.type == "session"
    # A tag in one turn of a session does not reach into another.
    pieces = split_body(memory.body) if is_session else [memory.body]
    hide = _hiding(private)
    hidden = "".join(hide(piece, patterns) for piece in pieces)
    has_secrets, body = hidden != memory.body, hidden if is_session else without_asides(hidden)
    if body != memory.body:
        # The title, the tags and the sections may all come from the body.
        header = with_line_feeds(decode(raw).text).removesuffix(memory.body)
        parsed = parse(path, (header + body).encode("utf-8", "replace"), private=private)._replace(broken=parsed.broken)
        if parsed.memory is None:  # the marks made it larger than a memory may be
            return parsed
    assert parsed.memory
    shown = _with_redacted_keys(parsed.memory, patterns)
    if has_secrets or shown != parsed.memory:
        shown = replace(shown, has_secrets=True)
    return parsed._replace(memory=shown, problems=problems)


def redacted_text(text: str, patterns: Sequence[str]) -> str:
    """A whole markdown file, frontmatter included. Each line keeps its number."""
    return without_asides(hide_in_prose(text, patterns))


def redacted_source(path: str, text: str, patterns: Sequence[str]) -> str:
    """Any file of the repository. Each line keeps its number."""
    return redacted_text(text, patterns) if path.lower().endswith(EXTENSIONS) else hide_secrets(text, patterns)


def _hiding(private: bool) -> Callable[[str, Sequence[str]], str]:
    """Choose how to redact. An unclosed `<private>` hides the rest of a shared note, but not of a private one."""
    return hide_secrets if private else hide_in_prose


def _with_redacted_keys(memory: Memory, patterns: Sequence[str]) -> Memory:
    """Value by value, since a mark in place of a secret would not be valid YAML everywhere."""

    def hidden(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: hidden(item, name) for name, item in value.items()}
        if isinstance(value, Tie):
            return Tie(*map(hidden, value))
        if isinstance(value, list | tuple):
            return type(value)(hidden(item, key) for item in value)
        if not (value and isinstance(value, str)):
            return value
        # In `db_password: swordfish`, only the key gives the value away.
        assignment = f'{key}="{" ".join(value.split())}"'
        if key and hide_secrets(assignment, patterns).endswith(f'="{REDACTED}"'):
            return REDACTED
        return _hiding(memory.private)(value, patterns)

    return replace(memory, **{name: hidden(getattr(memory, name)) for name in (*_TEXT_FIELDS, "files", "extra")})
