"""Which notes are records: plans, minutes, posts and the like, which tell of a moment and give no guidance."""

import posixpath
import time
from collections.abc import Iterable

from mdmem.index.rows import MORE_SIGNS, ONLY_DATED, Rows
from mdmem.model.records import ENOUGH_POINTS, Sign, points_of
from mdmem.workspace import Workspace

_ABANDONED_SECONDS = 45 * 24 * 3600
_KEPT_UP_REVISIONS = 3


class Records:
    """A note's own key decides, then the settings, then the signs in its name, text, folder and history."""

    def __init__(self, workspace: Workspace, rows: Rows) -> None:
        self._workspace, self._rows = workspace, rows

    def __contains__(self, doc: int) -> bool:
        row = self._rows[doc]
        signs = row.signs
        if row.upkeep:
            added, revisions = row.upkeep
            if revisions >= _KEPT_UP_REVISIONS:
                signs |= Sign.UPKEEP
            elif not revisions and time.time() - added > _ABANDONED_SECONDS:
                signs |= Sign.NO_UPKEEP
        return self._decide(row.path, signs, is_stored=not self._workspace.is_included(row.path))

    def among(self, docs: Iterable[int]) -> set[int]:
        """Most notes have no sign at all, and their rows are not read."""
        signs, workspace = self._rows.table.signs, self._workspace
        if workspace.record_globs:
            return set(filter(self.__contains__, docs))
        if not (workspace.include_roots or MORE_SIGNS in signs):
            return set()
        least = ONLY_DATED if workspace.include_roots else MORE_SIGNS
        return {doc for doc in docs if signs[doc] >= least and doc in self}

    def is_record_text(self, path: str, text: str) -> bool:
        """For a file that the index does not have, or an editor's text of it. Its history is not looked at."""
        from mdmem.files.parse import parse

        workspace = self._workspace
        is_stored = workspace.is_private(path) or (
            path.startswith(f"{workspace.store}/") and not workspace.is_included(path)
        )
        return self._decide(path, parse(path, text.encode("utf-8", "replace")).signs, is_stored=is_stored)

    def _decide(self, path: str, signs: int, *, is_stored: bool) -> bool:
        if signs & (Sign.DECLARED_RECORD | Sign.DECLARED_GUIDANCE):
            return bool(signs & Sign.DECLARED_RECORD)
        if (declared := self._workspace.is_declared_a_record(path)) is not None:
            return declared
        # What people put in the store they mean as memory, and a date is the usual start of a name there.
        if is_stored:
            return points_of(signs & ~Sign.DATED_NAME) > ENOUGH_POINTS
        if path.startswith(self._rows.table.skills):
            return False
        if posixpath.dirname(path) in self._rows.table.record_folders:
            signs |= Sign.FOLDER
        return points_of(signs) >= ENOUGH_POINTS
