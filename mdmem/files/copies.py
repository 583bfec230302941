"""The local copy of a linked store: plain files in the git dir, and a manifest whose rename makes them the copy."""

import os
from pathlib import Path
from typing import NamedTuple

from mdmem.files.sealed import read_sealed, write_sealed
from mdmem.model.stores import StoreLink
from mdmem.workspace import Workspace

MANIFEST_NAME = "manifest"


class StoreCopy(NamedTuple):
    name: str
    folder: Path
    blobs: dict[str, str]
    """By the path within `folder`."""
    commit: str = ""
    written: float = 0
    """The time of the commit."""
    fetched: float = 0
    skipped: tuple[str, ...] = ()
    """Each file that was not taken, with the reason."""


def copies_dir(workspace: Workspace, link: StoreLink) -> Path:
    """Branches may give one name to different addresses, and each then has its own copy."""
    import hashlib

    source = hashlib.sha256(ascii((link.url, link.path)).encode()).hexdigest()[:8]
    return workspace.common_dir("mdmem-links") / f"{link.name}-{source}"


def link_copy(workspace: Workspace, link: StoreLink) -> StoreCopy | None:
    place = copies_dir(workspace, link)
    manifest = read_sealed(place / MANIFEST_NAME)
    if not (manifest and os.path.isdir(place / manifest[0])):
        return None
    return StoreCopy(link.name, place / manifest[0], *manifest[1:])


def save_manifest(copy: StoreCopy) -> None:
    write_sealed(copy.folder.parent / MANIFEST_NAME, (copy.folder.name, *copy[2:]), durable=True)
