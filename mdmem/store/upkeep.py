from dataclasses import replace
from typing import TYPE_CHECKING

from mdmem.model.results import IndexReport
from mdmem.store.base import StoreBase

if TYPE_CHECKING:
    from mdmem.recall.status import Status


class Upkeep(StoreBase):
    def index(self, *, rebuild: bool = False, embed: bool = False) -> IndexReport:
        """Bring the index up to date, as every read does by itself.

        `embed` also fetches the embedding model and embeds every memory; from then on, searches are hybrid.
        """
        from mdmem.index.worktree import open_index
        from mdmem.search.sources import index_warnings

        workspace = self._workspace()
        with open_index(workspace, rebuild=rebuild) as snapshot:
            report = replace(snapshot.report, warnings=index_warnings(workspace, snapshot))
            if embed:
                from mdmem.reader.vectors import embed_store

                report.embedded, warnings = embed_store(workspace, snapshot)
                report.warnings += warnings
            return report

    def status(self) -> "Status":
        """Counts, the types, tags and domains in use, and any problems."""
        from mdmem.recall.status import status

        return status(self._workspace())
