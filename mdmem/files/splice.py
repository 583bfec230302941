"""Editing a file by replacing only the characters that must change.

Loading and dumping would sort keys, drop comments and requote values.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import yaml

from mdmem.files.compose import as_read
from mdmem.files.endings import retyped
from mdmem.files.header import Header, canonical_key, entries, find_header, split_lines
from mdmem.files.values import HeaderError, read_values
from mdmem.files.yaml_edits import edit_yaml
from mdmem.model.errors import InvalidInputError
from mdmem.text.encoding import with_line_feeds


def splice(text: str, values: Mapping[str, Any], body: str | None = None) -> str:
    """`text` with these keys set (an empty value removes one) and, if given, this body."""
    lines = split_lines(with_line_feeds(text))
    if body is not None:
        lines = _with_body(lines, body)
    for key, value in values.items():
        lines = _with_value(lines, key, value)
    return retyped(text, "".join(lines))


def _with_empty_header(lines: list[str]) -> list[str]:
    return ["---\n", "---\n", *(["\n"] if lines else []), *lines]


def without_empty_header(lines: list[str]) -> list[str]:
    """The reverse of `_with_empty_header`. The fences stay if the body would otherwise be read as frontmatter."""
    is_empty = [line.strip() for line in lines[:3]] in (["---", "---"], ["---", "---", ""])
    return lines[3:] if is_empty and find_header(lines[3:]) is None else lines


def header_values(text: str) -> dict[str, Any]:
    """The frontmatter as it is written, by canonical key."""
    lines = split_lines(with_line_feeds(text))
    header = find_header(lines)
    return {canonical_key(key): value for key, value in read_values(lines, header).items()} if header else {}


def _with_body(lines: list[str], body: str) -> list[str]:
    header = find_header(lines)
    start = header.body_start if header else 0
    first = next((index for index in range(start, len(lines)) if lines[index].strip()), None)
    new = split_lines(body)
    if not header and find_header(new):
        return _with_empty_header(new)
    if first is not None and new:
        return lines[:first] + new
    kept = [line.removesuffix("\n") + "\n" for line in lines[:start]]
    return [*kept, "\n", *new] if kept and new else kept + new


def _with_value(lines: list[str], key: str, value: Any) -> list[str]:
    header = find_header(lines)
    if header is None:
        return _with_value(_with_empty_header(lines), key, value) if value else lines
    old = read_values(lines, header)
    # Of `Tags` and `tags`, the reader takes the last.
    name = next((name for name in reversed(old) if canonical_key(name) == key), key)
    new = old | {name: value} if value else {each: item for each, item in old.items() if canonical_key(each) != key}
    if as_read(new) == old:
        return lines
    # Anchors tie values to each other, so no edit is trusted until it reads back right.
    with suppress(HeaderError, yaml.YAMLError, ValueError, IndexError):
        for text in _edited_headers(lines, header, old, new):
            edited = lines[: header.start] + split_lines(text) + lines[header.end :]
            with suppress(HeaderError):
                if (found := find_header(edited)) and read_values(edited, found) == as_read(new):
                    return without_empty_header(edited)
    raise InvalidInputError(f"{key} cannot be changed without disturbing other frontmatter. Edit the file by hand.")


def _edited_headers(lines: list[str], header: Header, old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    """Ways to make the edit, the gentlest first."""
    text = "".join(lines[header.start : header.end])
    if not header.is_toml:
        yield edit_yaml(text, old, new)
        return
    from mdmem.files.toml_edits import edit_toml

    # A new key goes right after the last plain one: tomlkit would add a blank line before the first table.
    if (added := {key: new[key] for key in new if key not in old}) and (plain := entries(lines, header)):
        end = plain[-1].end
        yield "".join([*lines[header.start : end], edit_toml("", {}, added), *lines[end : header.end]])
    yield edit_toml(text, old, new)
