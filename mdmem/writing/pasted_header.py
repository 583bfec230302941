"""A body that starts with frontmatter, as when a whole file is pasted. Its keys are fields, and not text."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from mdmem.files.compose import inline
from mdmem.files.header import canonical_key, find_header, split_lines
from mdmem.files.lists import as_items
from mdmem.files.parse import KEYS, read_ties
from mdmem.files.values import HeaderError, read_values, recover_values, strings_in
from mdmem.files.yaml_spans import all_comments
from mdmem.model.drafts import Changes, Draft
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import MAX_MEMORY_BYTES, Tie
from mdmem.text.encoding import with_line_feeds
from mdmem.writing.fields import as_list

_Form = TypeVar("_Form", Draft, Changes)
_FIELDS = (*KEYS, "why", "impact", "private")
_LISTS, _FLAGS = ("tags", "supersedes", "files"), ("pinned", "private")


def with_pasted_header(form: _Form, given: Collection[str] = ()) -> tuple[_Form, list[str], list[str]]:
    """The form with the keys applied, their names, and a warning for each that a field of the form overrides."""
    if (pasted := _split(form.body or "")) is None:
        return form, [], []
    header, body = pasted
    blank = Draft("") if isinstance(form, Draft) else Changes()
    values: dict[str, Any] = {"body": body}
    extra: dict[str, Any] = {}
    warnings = []
    for key, written in header.items():
        name = canonical_key(key)
        if name not in _FIELDS:
            extra[key] = written
            continue
        value: Any = _value(name, written)
        own: Any = getattr(form, name, None)
        if name == "private" and value and not hasattr(form, name):
            raise InvalidInputError("not saved: the text's frontmatter says `private`, which an edit cannot set.")
        if not hasattr(form, name) or value in ("", [], own):
            continue
        if name in _LISTS:
            values[name] = [*as_list(own or ()), *value]
        elif (name in given or own != getattr(blank, name)) and not (name == "private" and value):
            warnings.append(f"the `{name}` in the text's frontmatter was left out, as another was given.")
        else:
            values[name] = value
    return replace(form, **values, extra=extra | dict(form.extra)), list(values), warnings


def _split(body: str) -> tuple[dict[str, Any], str] | None:
    """None unless the block has a key of a memory: other YAML may well be what the memory is about."""
    if len(body) > MAX_MEMORY_BYTES or not body.lstrip("\ufeff \t\r\n").startswith(("---", "+++")):
        return None
    lines = split_lines(with_line_feeds(body))
    if (header := find_header(lines)) is None or not header.closed:
        return None
    if not any(canonical_key(key) in _FIELDS for key in recover_values(lines, header)):
        return None
    try:
        values = read_values(lines, header)
    except HeaderError as error:
        raise InvalidInputError(
            f"not saved: the text starts with frontmatter that cannot be read: {error}. Quote the value, or give the "
            "keys as fields."
        ) from error
    text = "".join(lines[header.start : header.end])
    comments = re.findall(r"(?m)^ *(#.*)", text) if header.is_toml else all_comments(text, values)
    kept = [f"\n\n<!-- {each} -->" for each in (*comments, *_unread_items(values))]
    return values, "".join(lines[header.body_start :]).strip("\n") + "".join(kept)


def _unread_items(values: dict[str, Any]) -> Iterator[str]:
    """The mappings that a field cannot hold, as they would be written in one line."""
    for key, value in values.items():
        name = canonical_key(key)
        for item in as_items(value) if name in _FIELDS else ():
            is_tie = name == "files" and isinstance(item, dict) and "path" in item and item.keys() <= set(Tie._fields)
            if isinstance(item, dict) and not is_tie:
                yield f"{key}: {inline(item)}"


def _value(name: str, written: Any) -> Any:
    if name == "files":
        return [_typed(tie) for tie in read_ties(written)]
    texts = list(strings_in(written))
    if name in _LISTS:
        return [part.strip() for text in texts for part in text.split(",") if part.strip()]
    return " ".join(texts).strip().casefold() in ("true", "yes", "on", "1") if name in _FLAGS else " ".join(texts)


def _typed(tie: Tie) -> str | Tie:
    """As a user would type it, so that it is checked against the code and stamped."""
    return tie if tie.start else f"{tie.path}#{tie.symbol}" if tie.symbol else tie.path
