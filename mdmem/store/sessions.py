import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mdmem.store.base import StoreBase

if TYPE_CHECKING:
    from mdmem.sessions.paging import Page
    from mdmem.sessions.reports import ImportReport, SyncReport

_Path = str | os.PathLike[str]


class Sessions(StoreBase):
    def sync_sessions(self, paths: _Path | Sequence[_Path] = ()) -> "SyncReport":
        """Write a private extract of each of this repository's agent sessions, or of the transcripts at `paths`."""
        from mdmem.sessions.syncing import sync

        return sync(
            self._workspace(), [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        )

    def page(self, reference: str, number: int = 1) -> "Page":
        """One page of a session. `reference` may also be the session's id, or the start of it."""
        from mdmem.sessions.paging import page

        return page(self._workspace(), reference, number)

    def import_from(
        self,
        kind: str,
        path: _Path | None = None,
        *,
        project: str = "",
        all_projects: bool = False,
        dry_run: bool = False,
    ) -> "ImportReport":
        """Take in the records of another memory tool. `project` is this project's name there, if it differs."""
        from mdmem.importers.importing import import_from

        source = Path(path) if path else None
        return import_from(self._workspace(), kind, source, project=project, all_projects=all_projects, dry_run=dry_run)
