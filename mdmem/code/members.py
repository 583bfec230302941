"""The members of an enum, a type, an array or a function's parameters, found by the shape of the syntax tree.

A collection is a node whose children each carry one of the names, so no language needs rules of its own.
"""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from mdmem.code.code_file import CodeFile
from mdmem.code.occurrences import is_parsed, occurrences
from mdmem.text.english import name_key

_LEVELS_TO_A_COLLECTION = 6
_MOST_PLACES, _MOST_MEMBERS = 12, 300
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
    spelled = b"|".join(b"[-_]?".join(map(str.encode, re.findall(r"[^\W_]+", each))) for each in names)
    places = list(islice(re.finditer(rb"(?i)(?<!\w)(?:%s)(?!\w)" % spelled, source.utf8), _MOST_MEMBERS))
    if len({name_key(each[0].decode()) for each in places}) < 2 or not is_parsed(source):
        return None
    holders: dict[int, Node] = {}
    for place in places[:: len(places) // (_MOST_PLACES * len(names)) + 1]:
        node = source.tree.root.descendant_for_byte_range(*place.span())
        for _ in range(_LEVELS_TO_A_COLLECTION):
            if node and (node := node.parent) and 1 < node.named_child_count <= _MOST_MEMBERS:
                holders[node.id] = node
    # What a file imports, or passes to a call, is no collection of its own.
    own = (node for node in holders.values() if not re.search("import|export|use_list|argument", node.type))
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


def _members_of(holder: Node, keys: set[str]) -> list[tuple[str, ...]]:
    """Only members of the same sort as the named ones count: an enum's constants, say, and not its methods."""
    members, waiting = list[tuple[str, tuple[str, ...]]](), holder.named_children[::-1]
    while waiting:
        child = waiting.pop()
        # A union such as `"a" | "b" | "c"` nests to the left.
        if child.type == holder.type and "union" in child.type:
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
