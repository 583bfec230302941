"""The alerts on what memories and other notes mention, and the word on those that time ran out for."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING
from urllib.parse import unquote

from mdmem.index.snapshot import Snapshot
from mdmem.model.alerts import Alert
from mdmem.model.remedies import Command, Message
from mdmem.reader.texts import FileTexts
from mdmem.ties.mentions.losses import lost_names
from mdmem.workspace import Workspace

if TYPE_CHECKING:
    from mdmem.code.checkout import Checkout
    from mdmem.ties.mentions.checker import MentionChecker
    from mdmem.ties.mentions.model import NoteText

QUICK_SECONDS = 1.0
"""The processor time that a search or a hook spends on mentions which are not cached yet."""
# Every mention has one of these, so plain prose costs a search nothing.
_SIGN_OF_CODE = r"[`_/]|~~~|\][(:]|\(\)|--\w|\w\.[a-z]|[a-z][A-Z]|(?:make|just|npm|yarn|bun) "
_PENDING = Message(
    "alerts are pending: some of what these memories name is not checked against the code yet. Ask again, or run ",
    Command("check"),
    ".",
)


class MentionAlerts:
    def __init__(
        self,
        workspace: Workspace,
        snapshot: Snapshot,
        texts: FileTexts,
        checkout: "Callable[[], Checkout]",
        warnings: list[str],
        *,
        thorough: bool,
    ) -> None:
        self._workspace, self._snapshot, self._texts = workspace, snapshot, texts
        self._checkout, self._warnings, self._thorough = checkout, warnings, thorough

    def of_memories(self, docs: Iterable[int]) -> dict[int, list[Alert]]:
        docs = list(filter(self._is_checked, docs)) if self._workspace.repo else []
        if not docs:
            return {}
        from mdmem.ties.mentions.model import NoteText

        rows, read = self._snapshot.rows, self._texts.of
        notes = {NoteText(rows[doc].path, rows[doc].blob, partial(read, doc), rows[doc].private): doc for doc in docs}
        found = {notes[note]: alerts for note, alerts in self.of_notes(notes).items()}
        return {doc: [each for each in alerts if not self._is_tied(doc, each)] for doc, alerts in found.items()}

    def of_notes(self, notes: "Iterable[NoteText]") -> "dict[NoteText, list[Alert]]":
        found = self._checker.alerts(notes)
        warnings = [*self._checker.warnings, *([_PENDING] if self._checker.pending else [])]
        self._warnings += [warning for warning in warnings if warning not in self._warnings]
        return found

    @property
    def is_pending(self) -> bool:
        return _PENDING in self._warnings

    @property
    def gaps(self) -> list[str]:
        return self._checker.warnings

    def _is_tied(self, doc: int, alert: Alert) -> bool:
        """A tie answers for the values of its own code."""
        ties = self._snapshot.document(doc).memory.files if alert.rule == "changed-value" else ()
        return any(tie.path == alert.path and tie.hash and f"`{tie.symbol or ''}" in alert.message for tie in ties)

    def _is_checked(self, doc: int) -> bool:
        snapshot = self._snapshot
        # An earlier wording, or another branch's, does not speak of this checkout.
        is_foreign = snapshot.rows[doc].key in snapshot.origins and not self._checkout().commit
        if is_foreign or not snapshot.is_current(doc):
            return False
        memory = snapshot.document(doc).memory
        text = f"{memory.title}\n{memory.description}\n{memory.body}"
        if self._lost_names is not None:
            text = unquote(text).lower()
            return any(name in text for name in self._lost_names)
        return re.search(_SIGN_OF_CODE, text) is not None

    @cached_property
    def _lost_names(self) -> set[str] | None:
        snapshot, repo = self._snapshot, self._workspace.repo
        if self._thorough or snapshot.origins or self._workspace.unsaved or not repo:
            return None
        rows, segments = snapshot.catalog.rows, snapshot.catalog.segments
        # The rows are unpacked only if the answer is not known.
        paths = (rows[doc].path for doc in rows)
        return lost_names(repo, self._workspace.index_dir, paths, ([each.name for each in segments], len(rows)))

    @cached_property
    def _checker(self) -> "MentionChecker":
        from mdmem.ties.mentions.checker import MentionChecker

        seconds = None if self._thorough else QUICK_SECONDS
        return MentionChecker(self._checkout(), self._workspace.index_dir, seconds, self._workspace.progress)
