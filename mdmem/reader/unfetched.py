"""Linked stores that are not fetched. A reference that leads nowhere may name one of their memories."""

from mdmem.files.copies import link_copy
from mdmem.model.stores import not_fetched
from mdmem.reader.reader import Reader
from mdmem.workspace import Workspace


def unfetched_stores(workspace: Workspace) -> list[str]:
    return [link.name for link in workspace.config.links if link_copy(workspace, link) is None]


def may_be_unfetched(reader: Reader, reference: str) -> bool:
    """Tell whether the reference may be an id in a store that is not fetched. If so, the reader warns of that store."""
    if missing := unfetched_stores(reader.workspace) if "/" not in reference else []:
        reader.notices.append(not_fetched(missing))
    return bool(missing)


def dangling_links(reader: Reader) -> list[tuple[int, str]]:
    """Return the repository's reversal links that surely name no memory of any store."""
    if not (dangling := reader.lineage.dangling):
        return []
    everywhere = set(reader.with_stores().lineage.dangling)
    return [each for each in dangling if each in everywhere and not may_be_unfetched(reader, each[1])]
