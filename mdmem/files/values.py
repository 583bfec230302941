"""Frontmatter as strings, lists and dicts. Nothing is retyped: `3.10`, `012345` and `no` stay as they were written."""

import re
import tomllib
from collections.abc import Iterator
from datetime import date, time
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler

from mdmem.files.header import Header, entries

MAX_HEADER_BYTES = 64 * 1024
MAX_DEPTH = 20

_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("null", "Null", "NULL", "~")
_TEXT_KEYS = ("title", "name", "description", "summary", "tags")
# Cursor reads `globs: **/*.py` and `globs: "a", "b"`, and a template has `created: {{date}}`.
_NOT_YAML = re.compile(r"(?m)^((?:globs|applyTo|paths|fileMatchPattern): *+(?=[*{!\"'])|[\w-]++: *+(?=\{\{))(.*)$")
_CURSOR_DESCRIPTION = re.compile(r"(?m)^(description: *+)([^\"'>|\n].*: .*)$(?!\n[ \t])")
_BEFORE_A_VALUE = re.compile(r"(?m)^[ \xa0-]*+(?:[\w-]++[ \xa0]*+:[ \xa0]++)?")
_NOT_YAML_ITEM = re.compile(r"(?m)^( *+- ++)(\*[*./].*?)(?=[ \t]++# |$)")
# Obsidian's users write `- #walrus` under `tags`, which to YAML is an empty item and a comment.
_TAGS_ENTRY = re.compile(r"(?mi)^tags?:.*+(?:\n[ \t#-].*+|\n(?=\n))*+")
_HASH_TAG_ITEM = re.compile(r"(?m)^( *+- ++)(#[\w\[].*?)(?=[ \t]++# |$)")


class HeaderError(Exception):
    """Frontmatter that cannot be read. `line` counts from 0 at its first line."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class HeaderLimitError(HeaderError):
    """Frontmatter that is too large or too deep to read safely."""


class _StringsHandler(BaseHandler):  # type: ignore[misc,unused-ignore]
    """Lets python-frontmatter drive our loaders. Its own handlers retype values and miss a closing `...`."""

    FM_BOUNDARY = re.compile(r"\A(?:---|\+\+\+)\n|^---\Z", re.MULTILINE)

    def __init__(self, is_toml: bool) -> None:
        super().__init__()
        self.is_toml = is_toml

    def load(self, fm: str, **_: object) -> dict[str, Any]:
        value = _load_toml(fm) if self.is_toml else load_yaml(fm)
        if value and not isinstance(value, dict):
            raise HeaderError("expected `key: value` lines")
        return value or {}


def read_values(lines: list[str], header: Header) -> dict[str, Any]:
    """The frontmatter's keys and values. `lines` end in line feeds."""
    text = "".join(lines[header.start : header.end])
    if len(text.encode("utf-8", "replace")) > MAX_HEADER_BYTES:
        raise HeaderLimitError("it is larger than 64 KiB")
    if not header.closed:
        raise HeaderError(f"the closing {header.fence} is missing", -1)
    if not header.is_toml:
        text = with_plain_spaces(text)
        if re.search(r"(?m)^(?:globs|alwaysApply):", text):
            text = _CURSOR_DESCRIPTION.sub(_quoted, text)
        text = _NOT_YAML_ITEM.sub(_quoted, _NOT_YAML.sub(_quoted, text))
        text = _TAGS_ENTRY.sub(lambda entry: _HASH_TAG_ITEM.sub(_quoted, entry[0]), text)
    values: dict[str, Any] = frontmatter.parse(f"---\n{text}---", handler=_StringsHandler(header.is_toml))[0]
    if "#" in text and not header.is_toml:
        _keep_hash_signs(lines, header, values)
    return values


def with_plain_spaces(text: str) -> str:
    """YAML that was copied from a web page has no-break spaces in its indentation and after its keys."""
    return _BEFORE_A_VALUE.sub(lambda found: found[0].replace("\xa0", " "), text) if "\xa0" in text else text


def _quoted(found: re.Match[str]) -> str:
    """Only what would not be read otherwise: an open quote may go on in the next line."""
    value = found[2].strip()
    is_string = value[0] in "\"'" and not re.match(r"""("[^"]*+"|'[^']*+') *,""", value)
    is_yaml = is_string or re.fullmatch(r"\*[\w-]+|\{[^{}]*: .*\}", value)
    return found[0] if is_yaml else "{} '{}'".format(found[1].rstrip(), value.replace("'", "''"))


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)


def recover_values(lines: list[str], header: Header) -> dict[str, Any]:
    """What can be saved of broken frontmatter: each entry by itself, or else its first line as text."""
    values: dict[str, Any] = {}
    for entry in entries(lines, header):
        try:
            values |= read_values(lines, Header(header.fence, entry.start, entry.end, closed=True))
        except HeaderLimitError:
            raise
        except HeaderError:
            values[entry.key] = lines[entry.start][entry.column :].strip().strip("\"'")
    return values


def _keep_hash_signs(lines: list[str], header: Header, values: dict[str, Any]) -> None:
    """To YAML, `title: fix #12` ends in a comment. To its author it does not."""
    for entry in entries(lines, header):
        value, written = values.get(entry.key), lines[entry.start][entry.column :].strip()
        is_text = entry.key.lower() in _TEXT_KEYS and isinstance(value, str)
        if is_text and re.match(re.escape(f"{value} #".lstrip()) + r"\w", written):
            values[entry.key] = re.split(r"\s+# ", written)[0]


def load_yaml(text: str) -> Any:
    """Built from the parser's events, so that tags construct nothing and depth and aliases can be bounded."""
    try:
        return _Builder(yaml.parse(text, Loader=LOADER)).document()
    except yaml.MarkedYAMLError as error:
        # Some builds of libyaml look ahead and reach a limit of their own before we see an event.
        if "nesting depth" in (error.problem or ""):
            raise HeaderLimitError(_TOO_DEEP) from None
        mark = error.context_mark if error.context and "scanning" in error.context else error.problem_mark
        raise HeaderError(error.problem or "invalid YAML", mark.line if mark else 0) from error
    except (yaml.YAMLError, UnicodeError) as error:
        lines = (number for number, line in enumerate(text.split("\n")) if not line.expandtabs().isprintable())
        raise HeaderError("it holds a control character", next(lines, 0)) from error


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.size = 0
        self.deepest = 0

    def document(self) -> Any:
        documents = [self.node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent)]
        return documents[0] if documents else None

    def node(self, event: Any, depth: int) -> Any:
        size_before, deepest_before = self.size, self.deepest
        self.deepest = 0
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise HeaderError(f"*{event.anchor} names no anchor", event.start_mark.line)  # type: ignore[union-attr]
            value, size, height = self.anchors[event.anchor]
            self.grow(size, depth + height)
        elif isinstance(event, yaml.ScalarEvent):
            value = "" if not event.style and event.value in _NULLS else event.value
            self.grow(len(value) + 1, depth)
        else:
            self.grow(1, depth + 1)
            value = self.collection(event, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.size - size_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def collection(self, opening: Any, depth: int) -> list[Any] | dict[str, Any]:
        items, lines = [], []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            items.append(self.node(event, depth))
            lines.append(event.start_mark.line)
        if isinstance(opening, yaml.SequenceStartEvent):
            return items
        mapping: dict[str, Any] = {}
        for key, value, line in zip(items[::2], items[1::2], lines[::2], strict=True):
            if not isinstance(key, str):
                raise HeaderError("a key is not plain text", line)
            if key in mapping:
                raise HeaderError(f"the key {key!r} appears twice", line)
            mapping[key] = value
        return mapping

    def grow(self, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if self.size > 2 * MAX_HEADER_BYTES:
            raise HeaderLimitError("its aliases expand past 64 KiB")
        _check_depth(depth)


def _load_toml(text: str) -> Any:
    try:
        return _as_strings(tomllib.loads(text, parse_float=str), 1)
    except RecursionError:
        raise HeaderLimitError(_TOO_DEEP) from None
    except ValueError as error:
        line = re.search(r" \(at line (\d+).*", str(error))
        message = str(error).removesuffix(line[0] if line else "")
        raise HeaderError(message, int(line[1]) - 1 if line else 0) from error


def _as_strings(value: Any, depth: int) -> Any:
    if isinstance(value, dict | list):
        _check_depth(depth)
    if isinstance(value, dict):
        return {key: _as_strings(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_strings(item, depth + 1) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise HeaderLimitError(_TOO_DEEP)
