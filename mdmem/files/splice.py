"""Editing a file by replacing only the lines that must change.

Loading and dumping would sort keys, drop comments and requote values.
"""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from mdmem.files.comments import comments_in, with_flow_items
from mdmem.files.compose import as_read, entry_lines, inline, item_lines, scalar
from mdmem.files.endings import retyped
from mdmem.files.header import Entry, Header, canonical_key, entries, find_header, split_lines
from mdmem.files.values import HeaderError, load_yaml, read_values
from mdmem.model.errors import InvalidInputError
from mdmem.text.encoding import with_line_feeds

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_VALUE_AND_COMMENT = re.compile(rf"(\s*+)((?:{_QUOTED}|(?!\s++#).)*+)(\s++#.*)?")
_FLOW_ITEM = re.compile(rf"\s*+({_QUOTED}|[^,]++)")
_ITEM = re.compile(r"( *)-(?:\s|$)")


def splice(text: str, values: Mapping[str, Any], body: str | None = None) -> str:
    """`text` with these keys set (an empty value removes one) and, if given, this body."""
    lines = split_lines(with_line_feeds(text))
    if body is not None:
        lines = _with_body(lines, body)
    known = header_values(lines) if values else {}
    for key, value in values.items():
        before = known
        known = {name: old for name, old in before.items() if name != key} | ({key: as_read(value)} if value else {})
        if known != before:
            lines = _with_value(lines, key, value, expected=known)
    return retyped(text, "".join(lines))


def header_values(lines: list[str]) -> dict[str, Any]:
    header = find_header(lines)
    return {canonical_key(key): value for key, value in read_values(lines, header).items()} if header else {}


def _with_body(lines: list[str], body: str) -> list[str]:
    header = find_header(lines)
    start = header.body_start if header else 0
    first = next((index for index in range(start, len(lines)) if lines[index].strip()), None)
    new = split_lines(body)
    if not header and find_header(new):
        return ["---\n", "---\n", "\n", *new]
    if first is not None and new:
        return lines[:first] + new
    kept = [line.removesuffix("\n") + "\n" for line in lines[:start]]
    return [*kept, "\n", *new] if kept and new else kept + new


def _with_value(lines: list[str], key: str, value: Any, expected: dict[str, Any]) -> list[str]:
    header = find_header(lines)
    if header is None:
        lines, header = ["---\n", "---\n", *(["\n"] if lines else []), *lines], Header("---", 1, 1, closed=True)
    candidates = (_toml_edits if header.is_toml else _yaml_edits)(lines, header, key, value)
    # Anchors and flow mappings tie lines to each other, so no edit is trusted until it reads back right.
    for candidate in candidates:
        try:
            if header_values(candidate) == expected:
                return candidate
        except HeaderError:
            continue
    raise InvalidInputError(f"{key} cannot be changed without disturbing other frontmatter. Edit the file by hand.")


def _yaml_edits(lines: list[str], header: Header, key: str, value: Any) -> list[list[str]]:
    """Ways to make the edit, the gentlest first."""
    entry = next((each for each in entries(lines, header) if canonical_key(each.key) == key), None)
    if entry is None:
        return [lines[: header.end] + _ended(entry_lines(key, value)) + lines[header.end :]]
    old = lines[entry.start : entry.end]
    comments = [line for line in old[1:] if line.lstrip().startswith("#")]
    if not value:
        return [lines[: entry.start] + kept + lines[entry.end :] for kept in (_unindented(comments), [])]
    first, *rest = entry_lines(key, value)
    plain = _ended([old[0][: entry.column] + first[len(scalar(key)) + 1 :], *rest, *comments_in(old)])
    gentle = _in_place(old, entry, value) or with_flow_items(old, value)
    return [lines[: entry.start] + new + lines[entry.end :] for new in (gentle, plain) if new]


def _in_place(old: list[str], entry: Entry, value: Any) -> list[str] | None:
    """The entry in the style that it has, with its comments."""
    label, rest = old[0][: entry.column], old[0][entry.column :].rstrip("\n")
    found = _VALUE_AND_COMMENT.match(rest)
    assert found
    gap, written, comment = found[1] or " ", found[2].rstrip(), found[3] or ""
    if written.startswith("#"):
        gap, written, comment = " ", "", rest if written.startswith("# ") else ""
    if re.match(r" #\w", comment) and entry.key.lower() in ("title", "description") and written[:1] not in "\"'":
        comment = ""  # part of the old text, as in `fix #12`
    below = old[1:]
    if isinstance(value, list) and not written and any(map(_ITEM.match, below)):
        return [old[0], *_block_list(below, value)]
    if any(line.strip() and not line.lstrip().startswith("#") for line in below) or written[:1] in ("|", ">"):
        return None
    quote = written[0] if written[:1] in ("'", '"') else ""
    if isinstance(value, str):
        new = scalar(value, quote=quote)
    elif not isinstance(value, list):
        new = inline(value)
    elif written.startswith("[") or entry.key.lower() == "tags":
        new = _flow_list(written, value)
    else:
        return None
    return [f"{label}{gap}{new}{comment}\n", *below]


def _flow_list(written: str, value: list[Any]) -> str:
    """Items that stay keep their quotes."""
    spellings = {item.strip().strip("\"'"): item.strip() for item in _FLOW_ITEM.findall(written[1:-1])}
    kept = spellings if written.startswith("[") else {}
    items = (kept.get(str(as_read(item))) or inline(item, in_flow=True) for item in value)
    padding = " " if written.startswith("[ ") else ""
    return f"[{padding}{', '.join(items)}{padding}]"


def _block_list(lines: list[str], value: list[Any]) -> list[str]:
    """Items that stay keep their lines; comment lines stay where they are."""
    marks = [(index, found[1]) for index, line in enumerate(lines) if (found := _ITEM.match(line))]
    indent = marks[0][1]
    bounds = [*(index for index, margin in marks if margin == indent), len(lines)]
    blocks = [lines[start:end] for start, end in pairwise(bounds)]
    old = [repr(_read_item(block)) for block in blocks]
    result = lines[: bounds[0]]
    matcher = SequenceMatcher(None, old, [repr(as_read(item)) for item in value], autojunk=False)
    for action, old_start, old_end, start, end in matcher.get_opcodes():
        gone = [line for block in blocks[old_start:old_end] for line in block]
        if action == "equal":
            result += gone
        else:
            new = _ended([line for item in value[start:end] for line in item_lines(item, indent)])
            result += _reusing(gone, new)
    return result


def _reusing(old: list[str], new: list[str]) -> list[str]:
    """`new`, spelt as in `old` wherever a line says the same, and followed by `old`'s comment lines."""
    spellings = {repr(value): line for line in old if (value := _read_item([line]))}
    comments = [line for line in old if line.lstrip().startswith("#")]
    # A comment after a key of an item stays with that key when its value changes.
    remarks = {
        line.partition(":")[0]: f"  {found[0]}" for line in old if ": " in line and (found := comments_in([line]))
    }
    remarked = (
        line.removesuffix("\n") + remarks.get(line.partition(":")[0], "") + "\n" if not _ITEM.match(line) else line
        for line in new
    )
    return [spellings.get(repr(_read_item([line])), line) for line in remarked] + comments


def _read_item(lines: list[str]) -> Any:
    try:
        value = load_yaml("".join(lines))
    except HeaderError:
        return None
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _toml_edits(lines: list[str], header: Header, key: str, value: Any) -> list[list[str]]:
    """A new key goes right after the last plain one: tomlkit would add a blank line before the first table."""
    whole = _toml_edit(lines, header, key, value)
    plain = entries(lines, header)
    if key in header_values(lines) or not plain:
        return [whole]
    end = plain[-1].end
    return [_toml_edit(lines, header._replace(start=end, end=end), key, value), whole]


def _toml_edit(lines: list[str], header: Header, key: str, value: Any) -> list[str]:
    import tomlkit

    table = tomlkit.parse("".join(lines[header.start : header.end]))
    name = next((name for name in table if canonical_key(name) == key), key)
    if not value:
        del table[name]
    elif isinstance(value, list):
        items = table.setdefault(name, tomlkit.array())
        if not isinstance(items, list):
            items = table[name] = tomlkit.array()
        wanted = as_read(value)
        for index in reversed(range(len(items))):
            if items[index] not in wanted:
                del items[index]
        for index, item in enumerate(wanted):
            if index >= len(items) or items[index] != item:
                items.insert(index, item)
        del items[len(wanted) :]
    else:
        table[name] = value
    return lines[: header.start] + split_lines(tomlkit.dumps(table)) + lines[header.end :]


def _unindented(comments: list[str]) -> list[str]:
    return [line for line in comments if line.startswith("#")]


def _ended(lines: list[str]) -> list[str]:
    return [line + "\n" for line in lines]
