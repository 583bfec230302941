"""The members of an enum, a type, an array or a function's parameters, found by the shape of the syntax tree.

A collection is a node whose children each carry one of the names, so no language needs rules of its own.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import is_parsed, occurrences
from mdmem.text.english import name_key

if TYPE_CHECKING:
    from tree_sitter import Node

_LEVELS_TO_A_COLLECTION = 6
_MOST_PLACES, _MOST_MEMBERS = 30, 300
_BYTES_OF_A_MEMBER = 150
_NAME = re.compile(r"[^\W\d][\w.:-]*")
_SHORT_STRING = re.compile(rb"""= *["']([\w.:-]+)["'],?;?$""")


class Members(NamedTuple):
    line: int
    """It counts from 1."""
    names: list[tuple[str, ...]]
    """Each member's name, and its value if that is a word, as in `StateIdle = "idle"`."""

    def keys(self) -> set[str]:
        return {name_key(name) for names in self.names for name in names}


def collection_with(source: CodeFile, names: Collection[str]) -> Members | None:
    """Return the collection that has most of these names as members, in any case. It has at least two."""
    keys = set(map(name_key, names))
    places = _closest_places(source, names) if is_parsed(source) else []
    containers: dict[int, Node] = {}
    for place in places:
        node = source.tree.root.descendant_for_byte_range(place, place + 1)
        for _ in range(_LEVELS_TO_A_COLLECTION):
            if node and (node := node.parent) and 1 < node.named_child_count <= _MOST_MEMBERS:
                containers[node.id] = node
    # A whole file is no collection, and nor is what it imports or passes to a call.
    own = (
        node
        for node in containers.values()
        if node.parent and not re.search("import|export|use_list|argument", node.type)
    )
    found = (Members(node.start_point[0] + 1, _members_of(node, keys)) for node in own)
    best = max(found, key=lambda each: (len(keys & each.keys()), -len(each.names)), default=None)
    return best if best and len(keys & best.keys()) > 1 else None


def parameters_of(source: CodeFile, function: str) -> Iterator[Members]:
    """Yield the parameters of each function of this name. `**` stands for one that takes any keyword."""
    for each in occurrences(source, function, binding=True) if is_parsed(source) else ():
        name = source.tree.root.descendant_for_byte_range(each.offset, each.offset + 1)
        if each.role == "definition" and name and name.parent:
            listed = name.parent.child_by_field_name("parameters")
            texts = ((child.text or b"").decode() for child in listed.named_children) if listed else iter(["**"])
            names: list[tuple[str, ...]] = [(found[0],) for text in texts if (found := re.match(r"\*\*|\w+", text))]
            yield Members(name.start_point[0] + 1, names)


def _closest_places(source: CodeFile, names: Collection[str]) -> list[int]:
    """Return the offsets at which at least half of the names stand close together. Only then is parsing worth it."""
    content, places = source.utf8.lower(), []
    for index, name in enumerate(names):
        word = b"[-_]?".join(part.lower().encode() for part in re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![a-z])", name))
        found = (
            each
            for each in re.finditer(rb"%s\b" % word, content)
            if not content[each.start() - 1 : each.start()].isalnum()
        )
        places += [(each.start(), index) for each in islice(found, _MOST_PLACES)] if word else []
    places.sort()
    # Methods lie far apart, with their bodies between them.
    methods = [each for each in places if content.endswith((b"def ", b"fn ", b"function "), 0, each[0])]
    are_methods = len({index for _, index in methods}) >= len(names) / 2
    places, reach = (methods, len(content)) if are_methods else (places, _BYTES_OF_A_MEMBER * len(names))
    ends = (bisect_left(places, (start + reach, 0)) for start, _ in places)
    sizes = [len({index for _, index in places[first:end]}) for first, end in enumerate(ends)]
    most = max(sizes, default=0)
    best = [start for (start, _), size in zip(places, sizes, strict=True) if size == most]
    return best[:_MOST_PLACES] if most >= max(2, len(names) / 2) else []


def _members_of(container: Node, keys: set[str]) -> list[tuple[str, ...]]:
    """Only members of the same sort as the named ones count: an enum's constants, say, and not its methods."""
    members, waiting = list[tuple[str, tuple[str, ...]]](), container.named_children[::-1]
    while waiting:
        child = waiting.pop()
        # A union such as `"a" | "b" | "c"` nests to the left.
        if child.type == container.type and "union" in child.type:
            waiting += child.named_children[::-1]
        elif name := _name_of(child):
            value = _SHORT_STRING.search(child.text or b"") if child.start_point[0] == child.end_point[0] else None
            members.append((child.type, (name, value[1].decode()) if value else (name,)))
    sorts = {sort for sort, names in members if not keys.isdisjoint(map(name_key, names))}
    return [names for sort, names in members if sort in sorts]


def _name_of(node: Node) -> str:
    if re.search("comment|attribute_item|decorator|annotation", node.type):
        return ""
    while node.named_children and "string" not in node.type:
        fields = (node.child_by_field_name(field) for field in ("name", "key", "left", "declarator", "definition"))
        node = next(filter(None, fields), node.named_children[0])
    text = (node.text or b"")[:100].decode(errors="replace").strip("\"'`:")
    return text if _NAME.fullmatch(text) else ""
