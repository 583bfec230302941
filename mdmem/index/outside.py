"""Opening the stores beside the repository's own: the user's personal folder, and the copies of linked stores."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import partial

from mdmem.config import Config
from mdmem.files.copies import StoreCopy, link_copy
from mdmem.index.catalog import Catalog, Signature
from mdmem.index.document import Row
from mdmem.index.joined import JoinedSnapshot, OutsideStore
from mdmem.index.refresh import refresh
from mdmem.index.snapshot import Snapshot
from mdmem.index.source import Source, SourceFile, parsed_content
from mdmem.index.worktree import open_index
from mdmem.model.errors import BusyError, StorageError
from mdmem.model.remedies import Argument, Command, Message
from mdmem.model.stores import PERSONAL, PULLS, not_fetched
from mdmem.workspace import Workspace, personal_folder

_Opener = Callable[[], OutsideStore]


def open_joined(workspace: Workspace, own: Snapshot, warnings: list[str]) -> Snapshot:
    """`own` with the outside stores. One that cannot be read is named in `warnings`, and the others still answer."""
    copies = {link.name: link_copy(workspace, link) for link in workspace.config.links}
    if missing := [name for name, copy in copies.items() if copy is None]:
        warnings.append(not_fetched(missing))
    openers: dict[str, _Opener] = {name: partial(open_copy, workspace, copy) for name, copy in copies.items() if copy}
    # It comes last, so that nothing personal decides which id a linked memory has here.
    if os.path.isdir(workspace.personal):
        openers[PERSONAL] = partial(_open_personal, workspace, own)
    with ExitStack() as opened:
        stores = []
        for name, open_store in openers.items():
            try:
                stores.append(store := open_store())
                opened.enter_context(store.snapshot)
            except (BusyError, StorageError) as error:
                warnings.append(Message(f"the store {name} is left out, because ", error.message))
        if not stores:
            return own.without(set())
        joined = JoinedSnapshot(own, stores, workspace.project, workspace.index_dir / "joined")
        opened.pop_all()
    for store in (each for each in stores if each.name == PERSONAL):
        placed = (each._replace(path=f"{store.folder}/{each.path}") for each in store.snapshot.problems)
        joined.problems = [*joined.problems, *placed]
    if workspace.unsaved:
        from mdmem.index.unsaved import take_in_unsaved

        take_in_unsaved(workspace, joined)
    return joined


def _open_personal(workspace: Workspace, own: Snapshot) -> OutsideStore:
    """Every repository shares its index. Settings in the folder are not read."""
    folder, config = personal_folder(), Config(redact_patterns=workspace.config.redact_patterns)
    place = Workspace(folder, folder, None, config, folder / "-", ".", (), (), workspace.progress, workspace.wait)
    snapshot = open_index(place)
    if folder.is_relative_to(workspace.root) or workspace.root.is_relative_to(folder):
        # When mdmem runs in or above the personal folder, a file may also be one of the repository's own.
        paths = {workspace.root / row.path for row in own.rows.values()}
        snapshot.hide({doc for doc, row in snapshot.rows.items() if folder / row.path in paths})
    return OutsideStore(PERSONAL, workspace.personal, snapshot)


def open_pulls(workspace: Workspace, warnings: list[str]) -> Snapshot:
    """The pull requests alone. They are many, and would change the statistics that memories are ranked by."""
    from mdmem.files.pulls import read_manifest

    nothing, manifest = Snapshot(workspace.index_dir, Catalog.empty()), read_manifest(workspace)
    reading = Command("index", arguments=(Argument("pulls"),))
    if manifest is None or manifest.cursor:
        warnings.append(Message(f"{'not all' if manifest else 'no'} pull requests have been read. Run ", reading, "."))
    try:
        stores = [open_copy(workspace, manifest.as_copy(workspace.pulls_dir))] if manifest else []
    except (BusyError, StorageError) as error:
        warnings.append(Message("pull requests are left out, because ", error.message))
        return nothing
    return JoinedSnapshot(nothing, stores, "", workspace.index_dir / "joined-pulls") if stores else nothing


def open_copy(workspace: Workspace, copy: StoreCopy) -> OutsideStore:
    snapshot = refresh(workspace, f"copy-{copy.name}", _Copied(copy, workspace.config.redact_patterns))
    return OutsideStore(copy.name, workspace.relative(copy.folder), snapshot)


class _Copied(Source):
    """The source of a fetched store. Only mdmem writes these files, so their manifest is read and they are not."""

    def __init__(self, copy: StoreCopy, patterns: Sequence[str]) -> None:
        self._copy, self._patterns = copy, patterns

    def listing(self) -> Mapping[str, Signature]:
        return self._copy.blobs

    def read(self, keys: Sequence[str]) -> Iterator[SourceFile]:
        for path in keys:
            try:
                raw = (self._copy.folder / path).read_bytes()
            except FileNotFoundError as error:
                reading = Command("index", arguments=(Argument("pulls"), Argument("rebuild")))
                remedy = reading if self._copy.name == PULLS else Command("link", arguments=(Argument("update"),))
                raise StorageError(Message("its copy is incomplete. Run ", remedy, ".")) from error
            blob = self._copy.blobs[path]
            yield SourceFile(path, blob, blob, partial(parsed_content, path, raw, self._patterns))

    def dates(self, rows: Sequence[Row]) -> Sequence[str]:
        return [datetime.fromtimestamp(self._copy.written).astimezone().isoformat()] * len(rows)
