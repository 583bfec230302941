"""Reading and editing JSON with comments. An edit splices the text, so all that it does not touch survives."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Location = Sequence[str | int]

_FILLER = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_DEFAULT_INDENT = "  "


@dataclass
class _Node:
    value: Any
    start: int  # of the key, for a member of an object
    end: int
    key: str | int = 0
    comma: int | None = None
    children: list["_Node"] = field(default_factory=list)


def load(text: str) -> Any:
    """The value of `text`. Raises `json.JSONDecodeError`."""
    return _parse(text).value


def is_blank(text: str) -> bool:
    """Whether `text` holds nothing but space and comments."""
    return _skip(text, 0) == len(text)


def insert(text: str, parent: Location, key: str | None, value: Any) -> str:
    """Add `value` as the last member of the object at `parent` or, with no key, as the last item of the array."""
    root = _parse(text)
    container = _find(root, parent)
    label = "" if key is None else f"{json.dumps(key)}: "
    last = container.children[-1] if container.children else None
    close = container.end - 1
    if last and "\n" not in text[container.start : close]:
        return f"{text[: last.end]}, {label}{json.dumps(value)}{text[last.end :]}"

    newline = "\r\n" if "\r\n" in text else "\n"
    step = (root.children and _indent_at(text, root.children[0].start)) or _DEFAULT_INDENT
    outer = _indent_at(text, container.start)
    indent = _indent_at(text, last.start) if last else outer + step
    entry = ("\n" + label + json.dumps(value, indent=step)).replace("\n", newline + indent)
    position = len(text[:close].rstrip(" \t\r\n"))
    if last is None and "\n" not in text[position:close]:
        entry += newline + outer
    if last is None:
        return text[:position] + entry + text[position:]
    if last.comma is not None:
        return f"{text[:position]}{entry},{text[position:]}"
    return f"{text[: last.end]},{text[last.end : position]}{entry}{text[position:]}"


def remove(text: str, location: Location) -> str:
    """Take out the member or item at `location`, with its comma and, if it had lines of its own, those lines."""
    container = _find(_parse(text), location[:-1])
    node = _find(container, location[-1:])
    head, tail = text[: node.start], text[node.end :]
    if node.comma is not None:
        tail = text[node.end : node.comma] + text[node.comma + 1 :]
    elif len(container.children) > 1 and (comma := container.children[-2].comma) is not None:
        head = head[:comma] + head[comma + 1 :]

    kept = head.rstrip(" \t")
    if kept.endswith("\n"):
        if not tail.lstrip(" \t").startswith(("\r", "\n")):
            return head + tail.lstrip(" \t")
        kept = kept.removesuffix("\n").removesuffix("\r")
    if len(container.children) == 1 and is_bare(text, location[:-1]):
        return kept.rstrip() + tail.lstrip()
    return kept + tail


def replace(text: str, location: Location, value: str) -> str:
    """Give the member at `location` another value."""
    member = _find(_parse(text), location)
    colon = _skip(text, _parse_value(text, member.start).end)
    return text[: _skip(text, colon + 1)] + json.dumps(value) + text[member.end :]


def is_bare(text: str, location: Location) -> bool:
    """Whether the object or array at `location` has no comments between its own entries."""
    container = _find(_parse(text), location)
    edges = [container.start, *(edge for child in container.children for edge in (child.start, child.end))]
    gaps = zip(edges[::2], [*edges[1::2], container.end], strict=True)
    return not any("/" in text[start:end] for start, end in gaps)


def _find(node: _Node, location: Location) -> _Node:
    for key in location:
        # Of two members with one name, readers of JSON take the later.
        node = next(child for child in reversed(node.children) if child.key == key)
    return node


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _skip(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


def _parse(text: str) -> _Node:
    root = _parse_value(text, _skip(text, 0))
    if (end := _skip(text, root.end)) < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    return root


def _parse_value(text: str, start: int) -> _Node:
    if not text.startswith(("{", "["), start):
        value, end = json.JSONDecoder().raw_decode(text, start)
        return _Node(value, start, end)
    is_object = text[start] == "{"
    closer = "}" if is_object else "]"
    children: list[_Node] = []
    position = _skip(text, start + 1)
    while not text.startswith(closer, position):
        if children and children[-1].comma is None:
            raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, position)
        child = _parse_member(text, position) if is_object else _parse_value(text, position)
        if not is_object:
            child.key = len(children)
        children.append(child)
        position = _skip(text, child.end)
        if text.startswith(",", position):
            child.comma = position
            position = _skip(text, position + 1)
    value = {child.key: child.value for child in children} if is_object else [child.value for child in children]
    return _Node(value, start, position + 1, children=children)


def _parse_member(text: str, start: int) -> _Node:
    if not text.startswith('"', start):
        raise json.JSONDecodeError("Expecting a name in double quotes", text, start)
    name = _parse_value(text, start)
    colon = _skip(text, name.end)
    if not text.startswith(":", colon):
        raise json.JSONDecodeError("Expecting ':'", text, colon)
    member = _parse_value(text, _skip(text, colon + 1))
    member.key, member.start = name.value, start
    return member
