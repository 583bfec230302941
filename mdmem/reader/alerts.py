"""The reasons to doubt each memory. Hits, checks, reviews and triage all get theirs here."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from mdmem.index.snapshot import Snapshot
from mdmem.model.alerts import Alert, Severity
from mdmem.model.memory import TieStatus
from mdmem.model.query import SESSION_TYPES
from mdmem.model.validity import is_expired
from mdmem.reader.mentions import MentionAlerts
from mdmem.reader.texts import FileTexts
from mdmem.workspace import Workspace

if TYPE_CHECKING:
    from mdmem.ties.checkout import Checkout


class AlertFinder:
    """`checkout` is called only if a memory refers to code. What could not be checked is said in `warnings`."""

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
        self.mentions = MentionAlerts(workspace, snapshot, texts, checkout, warnings, thorough=thorough)
        self._ties: dict[int, tuple[TieStatus, ...]] = {}
        self._alerts: dict[int, tuple[Alert, ...]] = {}

    def of(self, doc: int) -> tuple[Alert, ...]:
        """The high ones first."""
        self.load([doc])
        return self._alerts[doc]

    def ties(self, doc: int) -> tuple[TieStatus, ...]:
        self._load_ties([doc])
        return self._ties[doc]

    def load(self, docs: Iterable[int]) -> None:
        docs = [doc for doc in docs if doc not in self._alerts]
        self._load_ties(docs)
        mentions = self.mentions.of_memories(docs)
        for doc in docs:
            # A session records what happened, and so cannot become wrong.
            is_session = self._snapshot.rows[doc].type in SESSION_TYPES
            found = () if is_session else (*self._tie_alerts(doc), *mentions.get(doc, ()), *self._expiry(doc))
            self._alerts[doc] = tuple(sorted(found, key=lambda alert: (alert.severity != "high", alert.line)))

    def _load_ties(self, docs: list[int]) -> None:
        snapshot = self._snapshot
        new = [doc for doc in docs if doc not in self._ties]
        self._ties |= dict.fromkeys(new, ())
        if ties := {doc: snapshot.document(doc).memory.files for doc in new if snapshot.rows[doc].files}:
            from mdmem.ties.states import tie_states

            statuses = iter(tie_states(self._checkout(), [tie for each in ties.values() for tie in each]))
            self._ties |= {doc: tuple(next(statuses) for _ in each) for doc, each in ties.items()}

    def _tie_alerts(self, doc: int) -> Iterator[Alert]:
        for status in self._ties[doc]:
            if status.state == "not checked":
                self._warnings.append(f"some tied code was not checked: {self._checkout().why_unseen(status.tie.path)}")
            if status.state in ("unchanged", "not checked"):
                continue
            from mdmem.ties.code_file import pins_code
            from mdmem.ties.lookalikes import lookalike
            from mdmem.ties.stamping import describe

            tie, moved_to = status.tie, status.moved_to
            # In an included file, a plain `files` key may mean something else.
            if not pins_code(tie) and self._workspace.is_included(self._snapshot.rows[doc].path):
                continue
            likely = lookalike(self._checkout(), status) if self._thorough else None
            if status.state == "changed":
                event = f"has changed and moved to {moved_to}" if moved_to else "has changed"
            elif status.state == "moved":
                event = f"has moved to {moved_to}"
            else:
                event = f"is missing, and may now be {describe(likely)}" if likely else "is missing"
            severity: Severity = "high" if status.state == "missing" and not likely else "low"
            line = self._texts.line_of(doc, "files", tie.symbol, tie.start, tie.path)
            replacement = describe(likely) if likely else moved_to or ""
            message = f"{describe(tie)} {event}"
            yield Alert("stale-tie", severity, line, 1, describe(tie), message, None, replacement, tie.path)

    def _expiry(self, doc: int) -> Iterator[Alert]:
        if is_expired(day := self._snapshot.rows[doc].stale_after):
            yield Alert("expired", "high", self._texts.line_of(doc, "stale_after"), 1, day, f"stale since {day}")
