"""Writing YAML that every reader, typed or not, reads back as the same text."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

import yaml

_RESOLVER = yaml.resolver.Resolver()
_PLAIN = re.compile(r"[\w/.(][^\x00-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]*")
# Forms that YAML 1.2 or YAML 1.1 readers other than PyYAML would retype.
_RETYPED = re.compile(r"[yYnN]|0o[0-7]+|[-+]?[\d_.]+(?:[eE][-+]?\d+)?")
_UNBOUNDED_WIDTH = 2**30


class Commented(NamedTuple):
    """A list item with a note for people who read the file."""

    value: str
    comment: str


class Quoted(str):
    """Text that is always written in quotes."""


def compose(values: Mapping[str, Any], body: str) -> str:
    """A new file. Empty values are left out."""
    lines = [line for key, value in values.items() if value for line in entry_lines(key, value)]
    text = "\n".join(["---", *lines, "---", ""])
    return text + "\n" + body.strip("\n") + "\n" if body.strip() else text


def entry_lines(key: str, value: Any) -> list[str]:
    if isinstance(value, list) and key != "tags":
        return [f"{scalar(key)}:", *(line for item in value for line in item_lines(item, "  "))]
    return [f"{scalar(key)}: {inline(value)}"]


def item_lines(item: Any, indent: str) -> list[str]:
    if isinstance(item, Commented):
        return [f"{indent}- {scalar(item.value)}  # {''.join(filter(str.isprintable, item.comment))}".rstrip(" #")]
    if isinstance(item, dict) and item:
        pairs = [f"{scalar(key)}: {inline(value)}" for key, value in item.items()]
        return [f"{indent}{'  ' if position else '- '}{pair}" for position, pair in enumerate(pairs)]
    return [f"{indent}- {inline(item)}"]


def inline(value: Any, *, in_flow: bool = False) -> str:
    if isinstance(value, Commented):
        value = value.value
    if isinstance(value, list):
        return "[" + ", ".join(inline(item, in_flow=True) for item in value) + "]"
    if isinstance(value, dict):
        pairs = (f"{scalar(key, in_flow=True)}: {inline(item, in_flow=True)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    return scalar(value, in_flow=in_flow) if isinstance(value, str) else as_read(value)


def scalar(text: str, *, in_flow: bool = False, quote: str = "") -> str:
    """`text` bare if that is safe, or else in quotes. `quote` asks for the style that a file already has."""
    if quote == "'" and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    if not quote and not isinstance(text, Quoted) and _is_plain(text, in_flow):
        return text
    return yaml.safe_dump(str(text), default_style='"', allow_unicode=True, width=_UNBOUNDED_WIDTH).rstrip("\n")


def _is_plain(text: str, in_flow: bool) -> bool:
    return bool(
        _PLAIN.fullmatch(text)
        and not _RETYPED.fullmatch(text)
        and not re.search(r":\s|\s#|[\s:]$|^\.\.\." + (r"|[][{},:?]" if in_flow else ""), text)
        and _RESOLVER.resolve(yaml.ScalarNode, text, (True, False)) == _RESOLVER.DEFAULT_SCALAR_TAG  # type: ignore[no-untyped-call]
    )


def as_read(value: Any) -> Any:
    """`value` as the strings-only reader will give it back."""
    if isinstance(value, Commented):
        return value.value
    if isinstance(value, list):
        return [as_read(item) for item in value]
    if isinstance(value, dict):
        return {key: as_read(item) for key, item in value.items()}
    if isinstance(value, date):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)
