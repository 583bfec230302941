"""The reasons to doubt each memory. Hits, checks, reviews and triage all get theirs here."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from mdmem.index.snapshot import Snapshot
from mdmem.model.alerts import Alert
from mdmem.model.memory import Memory, Tie, TieStatus
from mdmem.model.query import SESSION_TYPES
from mdmem.model.remedies import Command, Message
from mdmem.model.validity import is_expired
from mdmem.reader.conflicts import Conflicts
from mdmem.reader.mentions import MentionAlerts
from mdmem.reader.texts import FileTexts
from mdmem.workspace import Workspace

if TYPE_CHECKING:
    from mdmem.code.checkout import Checkout
    from mdmem.reader.dismissals import Dismissal
    from mdmem.ties.alerts import Judgement

_SECONDS_FOR_TIES = 2.0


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
        self._ties: dict[int, tuple[Judgement, ...]] = {}
        self._seconds_for_ties = _SECONDS_FOR_TIES
        self.has_pending_ties = False
        self.unchecked: set[str] = set()
        self.conflicts = Conflicts(workspace, snapshot)
        self._dismissals: dict[int, list[Dismissal]] = {}
        self._alerts: dict[int, tuple[Alert, ...]] = {}

    def of(self, doc: int) -> tuple[Alert, ...]:
        """The high ones first."""
        self.load([doc])
        return self._alerts[doc]

    def ties(self, doc: int) -> tuple[TieStatus, ...]:
        self._load_ties([doc])
        # A rule may well apply to files that do not exist yet.
        scope = self._snapshot.document(doc).memory.scope if self._snapshot.rows[doc].files else ()
        return (*(each.status for each in self._ties[doc]), *(TieStatus(Tie(path), "unchanged") for path in scope))

    def load(self, docs: Iterable[int]) -> None:
        docs = [doc for doc in docs if doc not in self._alerts]
        self._load_ties(docs)
        mentions = self.mentions.of_memories(docs)
        for doc in docs:
            # A session records what happened, and so cannot become wrong.
            is_session = self._snapshot.rows[doc].type in SESSION_TYPES
            found = (
                []
                if is_session
                else [*self._tie_alerts(doc), *mentions.get(doc, ()), *self._expiry(doc), *self._disagreements(doc)]
            )
            found = [each for each in found if not self.is_dismissed(doc, each.rule, each.subject, each.line)]
            self._alerts[doc] = tuple(sorted(found, key=lambda alert: (alert.severity != "high", alert.line)))

    def of_mentions(self, docs: Iterable[int]) -> dict[int, list[Alert]]:
        return {
            doc: [each for each in found if not self.is_dismissed(doc, each.rule, each.subject, each.line)]
            for doc, found in self.mentions.of_memories(docs).items()
        }

    def is_dismissed(self, doc: int, rule: str, subject: str, line: int) -> bool:
        from mdmem.reader.dismissals import dismissals_of

        if doc not in self._dismissals:
            memory = self._snapshot.document(doc).memory
            self._dismissals[doc] = dismissals_of(memory, self._workspace.config.check_ignore)
        return any(each.covers(rule, subject, line) for each in self._dismissals[doc])

    def _load_ties(self, docs: list[int]) -> None:
        snapshot = self._snapshot
        new = [doc for doc in docs if doc not in self._ties]
        self._ties |= dict.fromkeys(new, ())
        if tied := [doc for doc in new if snapshot.rows[doc].files]:
            from mdmem.ties.alerts import Note, judge_ties

            notes = [Note(_without_scope(snapshot.document(doc).memory), self._texts.raw(doc)) for doc in tied]
            started = time.monotonic()
            found = judge_ties(self._checkout(), notes, None if self._thorough else self._seconds_for_ties)
            self._seconds_for_ties -= time.monotonic() - started
            self._ties |= {doc: tuple(judgements) for doc, judgements in zip(tied, found, strict=True)}
            if any(each.pending for judgements in found for each in judgements):
                self.has_pending_ties = True
                cause = "some alerts are pending: not all tied code was compared with its history in time. "
                self._warnings.append(Message(cause, Command("check"), " waits for that."))

    def _tie_alerts(self, doc: int) -> Iterator[Alert]:
        for status, alert, _ in self._ties[doc]:
            tie = status.tie
            if status.state == "not checked":
                warning = f"some tied code was not checked: {self._checkout().why_unseen(tie.path)}"
                self._warnings.append(warning)
                self.unchecked.add(warning)
            # In an included file, a plain `files` key may mean something else.
            if alert and (tie.symbol or tie.start or not self._workspace.is_included(self._snapshot.rows[doc].path)):
                yield alert

    def _expiry(self, doc: int) -> Iterator[Alert]:
        if is_expired(day := self._snapshot.rows[doc].stale_after):
            yield Alert("expired", "high", self._texts.line_of(doc, "stale_after"), 1, day, f"stale since {day}")

    def _disagreements(self, doc: int) -> Iterator[Alert]:
        for other in self.conflicts.of(doc):
            # Dismissing it in either memory settles the pair.
            if not self.is_dismissed(other, "possible-conflict", self._snapshot.rows[doc].id, 0):
                rival, line = self._snapshot.document(other).memory, self._texts.line_of(doc, "title")
                yield Alert(
                    "possible-conflict", "low", line, 1, rival.id, f'may disagree with {rival.id} "{rival.title}"'
                )


def _without_scope(memory: Memory) -> Memory:
    return replace(memory, files=memory.listed_files, scope=()) if memory.scope else memory
