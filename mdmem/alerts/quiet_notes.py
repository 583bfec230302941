"""The notes that a process has found to have no alert. After one edit, a server need not open all the others again."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from mdmem.alerts.results import KeptResults
from mdmem.reader.reader import Reader

_MOST_RIVALS = 30


class _Verdict(NamedTuple):
    key: object
    basis: dict[str, Any] | None
    """What its kept result rests on. It is None where a quick look found no claim to check."""
    files: int


_LAST: dict[Path, tuple[object, dict[str, _Verdict]]] = {}
"""For the one work tree that was read last: its settings, and each quiet note's verdict by its path."""


class QuietNotes:
    def __init__(self, reader: Reader, results: KeptResults) -> None:
        self._reader, self._results = reader, results
        settings, self._verdicts = _LAST.get(reader.workspace.root, (None, {}))
        if settings != reader.workspace.config:
            self._verdicts = {}

    def is_still_quiet(self, doc: int) -> bool:
        verdict = self._verdicts.get(self._reader.rows[doc].path)
        if verdict is None or verdict.key != self._key(doc):
            return False
        if verdict.basis:
            return self._results.holds(verdict.basis)
        # A quick look may have cleared it only because no path had been lost yet.
        return not self._reader.thorough and verdict.files == self._files

    def remember(self, docs: list[int], bases: dict[str, dict[str, Any] | None]) -> None:
        """`bases` has each note that was checked, by its path, with None if that was not finished."""
        reader = self._reader
        for doc in docs:
            row = reader.rows[doc]
            basis = bases.get(row.path)
            is_clear = not (basis["alerts"] or basis["gaps"]) if basis else row.path not in bases
            if is_clear and not (row.files or row.stale_after):
                self._verdicts[row.path] = _Verdict(self._key(doc), basis, self._files)
        _LAST.clear()
        _LAST[reader.workspace.root] = reader.workspace.config, self._verdicts

    @cached_property
    def _files(self) -> int:
        return hash(tuple(self._reader.checkout.files))

    def _key(self, doc: int) -> object:
        """A conflict depends on the other notes of the same subject."""
        rows, is_current = self._reader.rows, self._reader.snapshot.is_current
        rivals = rows.table.same_subject.get(rows[doc].subject, ())[:_MOST_RIVALS]
        return rows[doc].blob, [(rows[each].blob, is_current(each)) for each in rivals if each in rows]
