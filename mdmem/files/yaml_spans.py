"""Where each value of a YAML text stands. PyYAML's parser drops comments and layout, but reports positions."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from mdmem.files.values import LOADER, with_plain_spaces

_BARE_VALUE = re.compile(r"(?m)^( *+(?:- ++)*+(?:[\w-]++ *+: ++)?)(\S.*+)")
_BEFORE_A_DASH = re.compile(r"(?:\s|#.*+|[&!]\S*+)*+")


class Span(NamedTuple):
    """A value at `text[start:end]`."""

    start: int
    end: int
    style: str = ""
    """The quote or the `|` or `>` of a scalar, `flow` or `block` for a collection, and otherwise empty."""
    members: tuple["Member", ...] = ()


class Member(NamedTuple):
    """A key with its value, or an item of a list. The key, or the item's dash, is at `text[start:label_end]`."""

    start: int
    label_end: int
    value: Span


def find_spans(text: str, values: dict[str, Any]) -> Span | None:
    """The span of the top-level mapping, or None if `text` has none. `values` is how `read_values` reads `text`."""
    masked = _masked(text, set(_leaves(values)))
    events = yaml.parse(masked, Loader=LOADER)
    first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    return _span(masked, first, events) if first else None


def all_comments(text: str, values: dict[str, Any]) -> list[str]:
    """Each comment of a text that reads as `values`."""
    root = find_spans(text, values) or Span(0, 0)
    before, after = re.findall("#.*", text[: root.start]), re.findall("#.*", text[root.end :])
    return [*before, *comments_in(text, root), *after]


def comments_in(text: str, span: Span) -> Iterator[str]:
    """Each comment inside a value, from its `#` to the end of its line."""
    if span.style in ("|", ">"):
        yield from re.findall("#.*", text[span.start : span.end].partition("\n")[0])
    position = span.start
    for member in span.members:
        yield from re.findall("#.*", text[position : member.start] + text[member.label_end : member.value.start])
        yield from comments_in(text, member.value)
        position = member.value.end
    if span.style == "flow":
        yield from re.findall("#.*", text[position : span.end])


def _masked(text: str, leaves: set[str]) -> str:
    """`text` with letters in place of what mdmem reads as text and YAML would not, such as `- #tag` or `**/*.py`.

    Characters outside ASCII are masked too, since builds of libyaml differ in whether a position counts bytes.
    """

    def mask(found: re.Match[str]) -> str:
        for value in (found[2].rstrip(), re.split(r"[ \t]# ", found[2])[0].rstrip()):
            if value in leaves and re.search(r"""^[*{!]|#|: |["'] *,""", value):
                return found[1] + "x" * len(value) + found[2][len(value) :]
        return found[0]

    return re.sub(r"[^\x00-\x7f]", "x", _BARE_VALUE.sub(mask, with_plain_spaces(text)))


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    else:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)


def _span(text: str, event: Any, events: Iterator[Any]) -> Span:
    start = event.start_mark.index
    if not isinstance(event, yaml.CollectionStartEvent):
        # A block scalar takes in the blank lines after it.
        written = text[start : event.end_mark.index].rstrip()
        return Span(start, start + len(written), getattr(event, "style", None) or "")
    members: list[Member] = []
    end = start
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        first = _span(text, inner, events)
        if isinstance(event, yaml.MappingStartEvent):
            members.append(Member(first.start, first.end, _span(text, next(events), events)))
        elif event.flow_style:
            members.append(Member(first.start, first.start, first))
        else:
            gap = _BEFORE_A_DASH.match(text, end)
            assert gap
            members.append(Member(gap.end(), gap.end() + 1, first))
        end = members[-1].value.end
    if event.flow_style:
        return Span(start, inner.end_mark.index, "flow", tuple(members))  # type: ignore[union-attr]
    return Span(start, end, "block", tuple(members))
