"""Keeping the comments of a YAML entry that spans several lines. PyYAML drops them, but says where its tokens are."""

import re
from typing import Any

import yaml

from mdmem.files.compose import as_read, inline


def comments_in(lines: list[str]) -> list[str]:
    """Each comment of an entry, from its `#` to the end of its line."""
    text, found, position = "".join(lines), [], 0
    for token in _tokens(text) if "#" in text else ():
        found += re.findall("#.*", text[position : token.start_mark.index])
        if isinstance(token, yaml.ScalarToken) and token.style in ("|", ">"):
            found += re.findall("#.*", text[token.start_mark.index : token.end_mark.index].partition("\n")[0])
        position = max(position, token.end_mark.index)
    return found


def with_flow_items(lines: list[str], value: Any) -> list[str] | None:
    """A `[…]` list of several lines with items added at its end. None for any other entry or change."""
    text = "".join(lines)
    tokens = _tokens(text)
    start = next((index for index, token in enumerate(tokens) if isinstance(token, yaml.FlowSequenceStartToken)), 0)
    items = [token for token in tokens[start:] if isinstance(token, yaml.ScalarToken)]
    closing = next((token for token in tokens[::-1] if isinstance(token, yaml.FlowSequenceEndToken)), None)
    if not (closing and items and isinstance(value, list)):
        return None
    if as_read(value[: len(items)]) != [item.value for item in items]:
        return None
    added = [inline(item, in_flow=True) for item in value[len(items) :]]
    last = items[-1]
    end, line_end = last.end_mark.index, text.index("\n", last.end_mark.index) + 1
    if closing.start_mark.index < line_end:
        text = text[:end] + "".join(f", {item}" for item in added) + text[end:]
    else:
        has_comma = isinstance(tokens[tokens.index(last) + 1], yaml.FlowEntryToken)
        new = ",\n".join(" " * last.start_mark.column + item for item in added) + (",\n" if has_comma else "\n")
        text = text[:end] + ("" if has_comma else ",") + text[end:line_end] + new + text[line_end:]
    return [line + "\n" for line in text.removesuffix("\n").split("\n")]


def _tokens(text: str) -> list[Any]:
    try:
        return list(yaml.scan(text))
    except yaml.YAMLError:
        return []
