"""Code lenses: one for each piece of code that has memories, and one for the file as a whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lsprotocol import types

from mdmem.lsp.commands import OPEN
from mdmem.lsp.documents import Shown
from mdmem.lsp.positions import start_of, uri_of
from mdmem.model.memory import Memory
from mdmem.model.results import Hit
from mdmem.render.terminal import short_line

_LONGEST_TITLE = 90


def lenses(shown: Shown) -> Iterator[types.CodeLens]:
    view = shown.view
    if view.successors:
        yield types.CodeLens(start_of(0), opening(shown.root, "Superseded by: ", list(view.successors)))
    groups: dict[int | None, dict[str, Hit]] = {}
    for hit, region in view.memories:
        groups.setdefault(region.first if region else None, {})[hit.memory.path] = hit
    for line, hits in sorted(groups.items(), key=lambda group: -1 if group[0] is None else group[0]):
        label = "This file: " if line is None else "Memory: "
        command = opening(shown.root, label, list(hits.values()))
        if stale := sum(map(view.is_stale_here, hits.values())):
            command.title += f" · {stale} stale" if len(hits) > 1 else " · stale"
        yield types.CodeLens(start_of(line or 0), command)


def opening(root: Path, label: str, memories: Sequence[Memory | Hit]) -> types.Command:
    """A hit opens at its section."""
    more = f" (+{len(memories) - 1})" if len(memories) > 1 else ""
    choices = [_choice(root, each) for each in memories]
    return types.Command(f"{label}{short_title(memories[0])}{more}", OPEN, arguments=choices)


def _choice(root: Path, named: Memory | Hit) -> dict[str, str]:
    memory, section = (named.memory, named.section) if isinstance(named, Hit) else (named, None)
    line = {"line": str(section.line - 1)} if section else {}
    return {"uri": uri_of(root, memory.path), "title": short_title(named), **line}


def short_title(memory: Memory | Hit) -> str:
    return short_line(memory.title, _LONGEST_TITLE)
