"""What a memory is connected with: the links to it and from it, its chain of reversals, and its code."""

import posixpath
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.code.code_file import pins_code
from mdmem.code.paths import inside_path
from mdmem.model.memory import Memory, TieStatus
from mdmem.model.stores import store_mark
from mdmem.model.validity import state_of
from mdmem.reader.links import linked_paths
from mdmem.reader.reader import Reader
from mdmem.text.markdown import Link

_LONGEST_LINE = 240


class Backlink(NamedTuple):
    """`line` and `column` are in the file of `memory`, and count from 1."""

    memory: Memory
    line: int
    column: int
    text: str


class ChainNode(NamedTuple):
    memory: Memory
    superseded: bool
    replaces: tuple[str, ...]
    """Paths."""


class TiedCode(NamedTuple):
    """`path` is empty unless the tie leads to one file that may be shown. Only a symbol or a span has `lines`."""

    status: TieStatus
    path: str = ""
    line: int = 0
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Connections:
    """`chain` has each memory before those that replace it. It is empty if there was no reversal."""

    backlinks: tuple[Backlink, ...]
    chain: tuple[ChainNode, ...]
    code: tuple[TiedCode, ...]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "backlinks": [each._asdict() | {"memory": each.memory.to_dict()} for each in self.backlinks],
            "chain": [each._asdict() | {"memory": each.memory.to_dict()} for each in self.chain],
            "code": [each._asdict() | {"status": each.status.to_dict()} for each in self.code],
            "warnings": list(self.warnings),
        }


def connections(reader: Reader, reference: str) -> Connections:
    reader = reader.for_reference(reference)
    doc = reader.locate(reference)[0]
    code = tuple(_tied_code(reader, status) for status in alerts_of(reader).ties(doc))
    return Connections(backlinks(reader, doc), _chain(reader, doc), code, tuple(reader.warnings(problems=False)))


def backlinks(reader: Reader, doc: int) -> tuple[Backlink, ...]:
    found = []
    for source, link in reader.links.leading_to(doc):
        memory = reader.memory(source)
        text = _words_around(memory.body.split("\n", link.line + 1)[link.line], link.column)
        found.append(Backlink(memory, memory.body_line + link.line, link.column + 1, text))
    return tuple(found)


def _words_around(line: str, column: int) -> str:
    """Cut a long line between words, and mark each cut."""
    start = line.rfind(" ", 0, max(column - _LONGEST_LINE // 2, 0)) + 1
    start = start if column - start < _LONGEST_LINE else column
    text = line[start : start + _LONGEST_LINE]
    is_cut = start + _LONGEST_LINE < len(line.rstrip())
    return ("…" if start else "") + (f"{text.rsplit(' ', 1)[0].strip()}…" if is_cut else text.strip())


def marks(reader: Reader, reference: str) -> tuple[str, ...]:
    reader = reader.for_reference(reference)
    doc = reader.by_path[reference] if reference in reader.by_path else reader.locate(reference)[0]
    row = reader.rows[doc]
    state = state_of(row, superseded=reader.lineage.is_superseded(doc))
    owner = store_mark(row.store) if row.store else "private" if row.private else ""
    return tuple(filter(None, ("" if state == "current" else state, owner)))


def resolve_link(reader: Reader, source: str, target: str, wiki: bool) -> Memory | str | None:
    for doc in reader.links.resolve(source, Link("wiki" if wiki else "inline", target, 0, 0)):
        return reader.memory(doc)
    if source in reader.by_path and reader.rows[reader.by_path[source]].store:
        return None  # Its links are to files of its own repository.
    visible = reader.checkout.visible
    paths = [path for path in map(inside_path, linked_paths(source, target)) if path]
    for path in paths:
        if path in visible or (reader.checkout.is_folder(path) and _holds_any(path, visible.listed)):
            return path
    # A vault keeps its attachments anywhere, and links them by name.
    namesakes = (path for path in visible.listed if posixpath.basename(path) == target) if wiki else ()
    return min((path for path in namesakes if path in visible), default=None)


def _holds_any(folder: str, files: set[str]) -> bool:
    return any(file.startswith(f"{folder}/") for file in files)


def _chain(reader: Reader, doc: int) -> tuple[ChainNode, ...]:
    lineage, rows = reader.lineage, reader.rows
    members, waiting = {doc}, [doc]
    while waiting:
        each = waiting.pop()
        neighbours = {*lineage.later_links.get(each, ()), *lineage.earlier_links.get(each, ())} - members
        members |= neighbours
        waiting += neighbours
    ordered = sorted(members, key=lambda each: (-len(lineage.later(each)), rows[each].created, rows[each].path))
    nodes = tuple(
        ChainNode(
            reader.memory(each),
            lineage.is_superseded(each),
            tuple(rows[old].path for old in lineage.earlier_links.get(each, ())),
        )
        for each in ordered
    )
    return nodes if len(nodes) > 1 else ()


def _tied_code(reader: Reader, status: TieStatus) -> TiedCode:
    path = inside_path(status.moved_to or status.tie.path)
    if path is None or path not in reader.checkout.visible:
        return TiedCode(status)
    source = reader.checkout.source(path) if pins_code(status.tie) else None
    found = source.find(status.tie) if source else None
    if not (source and found):
        return TiedCode(status, path)
    first, stop = found.blocks[0][0], found.blocks[-1][1]
    return TiedCode(status, path, first + 1, tuple(reader.quoted_lines(source)[first:stop]))
