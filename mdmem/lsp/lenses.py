"""Code lenses: one for each piece of code that has memories, and one for the file as a whole."""

from collections.abc import Iterator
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
        command = opening(shown.root, label, [hit.memory for hit in hits.values()])
        if stale := sum(map(view.is_stale_here, hits.values())):
            command.title += f" · {stale} stale" if len(hits) > 1 else " · stale"
        yield types.CodeLens(start_of(line or 0), command)


def opening(root: Path, label: str, memories: list[Memory]) -> types.Command:
    more = f" (+{len(memories) - 1})" if len(memories) > 1 else ""
    choices = [{"uri": uri_of(root, each.path), "title": short_title(each)} for each in memories]
    return types.Command(f"{label}{short_title(memories[0])}{more}", OPEN, arguments=choices)


def short_title(memory: Memory) -> str:
    return short_line(memory.title, _LONGEST_TITLE)
