"""The alerts of stored ties: finding the old code, comparing it, and naming the commit that caused the change."""

from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from mdmem.alerts.comparison import Comparison, about_tie, compare, redacted
from mdmem.alerts.notes import NoteFile, NoteResult
from mdmem.alerts.tie_baselines import baselines
from mdmem.cache import digest
from mdmem.claims.statements import Statements
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.paths import inside_path, is_glob
from mdmem.git.edits import Edit
from mdmem.history.history import first_edit_with, history_of
from mdmem.model.alerts import Alert, Event, Severity
from mdmem.model.errors import GitError, OutOfTimeError
from mdmem.model.memory import Tie, TieStatus
from mdmem.ties.lookalikes import lookalike
from mdmem.ties.versions import commit_since, holds, stamped_version

_Judged = tuple[TieStatus, list[Alert]]

# Comparing a whole file cannot be cut short, and a larger one takes seconds.
_MOST_BYTES_IN_A_HURRY = 200_000


def judge_ties(checkout: Checkout, results: dict[NoteFile, NoteResult]) -> set[NoteFile]:
    """Fill in the results. Return the notes for which time ran out, whose alerts then say only what the states do."""
    judges, pending = {note: _TieJudge(checkout, note) for note in results if note.ties}, set()
    alerts: dict[tuple[NoteFile, int], list[Alert]] = {}
    cases = [(note, index, status) for note in judges for index, status in enumerate(note.ties)]
    # By path, so that each version of a file is parsed once.
    for note, index, status in sorted(cases, key=lambda case: case[2].tie.path):
        if status.needs_judging and (status.state != "unchanged" or checkout.is_file(status.tie.path)):
            result = results[note]
            try:
                result.ties[index], alerts[note, index] = judges[note].judge(status)
            except (GitError, OutOfTimeError) as error:
                alerts[note, index] = judges[note].by_state(status)
                if isinstance(error, OutOfTimeError):
                    pending.add(note)
                    # Only the history tells whether such a tie has changed.
                    if status.state == "unchanged":
                        result.ties[index] = status._replace(state="not checked")
            result.files.update((status.moved_to or status.tie.path, *([] if status.tie.hash else [note.path])))
            result.needs_history, result.needs_tree = True, result.needs_tree or status.state == "missing"
    for note, index, _ in cases:
        results[note].alerts += alerts.get((note, index), ())
    return pending


class _TieJudge:
    def __init__(self, checkout: Checkout, note: NoteFile) -> None:
        self._checkout, self._note, self._history = checkout, note, history_of(checkout)

    def judge(self, status: TieStatus) -> _Judged:
        assert self._note.memory
        path = inside_path(status.tie.path)
        if path is None or status.tie not in self._note.memory.listed_files:
            return status, self.by_state(status)
        tie = status.tie._replace(path=path)
        if status.state == "missing":
            return status, self._missing(status, tie)
        new = self._checkout.source(status.moved_to or path)
        if new is None or (tie.hash and (status.state == "moved" if pins_code(tie) else new.hash == tie.hash)):
            return status, self.by_state(status, tie)
        changed = status._replace(state="changed")
        if (saved := self._checkout.saved_source(path)) and tie.hash and saved.is_as_stamped(tie):
            return self._changed(changed, tie, saved, new, [])
        if stamped := stamped_version(self._checkout, tie):
            return self._changed(changed, tie, stamped.source, new, stamped.later)
        if tie.hash and pins_code(tie):
            return status, [self._about(status, "low", "changed" if status.moved_to else "not compared")]
        return self._without_hash(status, tie, new)

    def by_state(self, status: TieStatus, departed: Tie | None = None) -> list[Alert]:
        """Say what the state alone says. With `departed`, also name the commit that moved that tie's code."""
        if status.state == "unchanged":
            return []
        if status.state == "missing":
            return [self._about(status, "high", "missing")]
        is_moved = status.state == "moved" or (status.moved_to and status.cosmetic)
        alert = self._about(status, "low", "moved" if is_moved else "changed")
        return [alert._replace(commit=self._departure(departed) if departed and status.moved_to else None)]

    def _missing(self, status: TieStatus, tie: Tie) -> list[Alert]:
        likely = lookalike(self._checkout, status)
        is_calm = bool(likely)
        if likely and likely.symbol == tie.symbol:
            # The name alone proves no move.
            old = stamped_version(self._checkout, tie)
            is_calm = bool(old and self._compare(tie, old.source, self._checkout.source(likely.path)).level != "high")
        alert = self._about(status, "low" if is_calm else "high", "missing")
        return [alert._replace(replacement=likely.label if likely else "", commit=self._departure(tie))]

    def _without_hash(self, status: TieStatus, tie: Tie, new: CodeFile) -> _Judged:
        """The state is that since the latest wording. An older one still raises its alerts."""
        found = baselines(self._checkout, self._note, tie.path)
        latest = status._replace(state="changed") if tie.hash else status
        alerts: list[Alert] = []
        for baseline in found:
            old, is_latest = baseline.source, baseline is found[-1] and baseline.is_sure
            if old is None or old.lines == new.lines:
                latest = status._replace(state="changed") if old is None and is_latest else latest
                continue
            later = self._history.edits_since(old.path, old.id)
            state, raised = self._changed(status._replace(state="changed"), tie, old, new, later)
            said = [
                each
                for each in raised
                if each.severity == "high" and each.subject in (baseline.wording or each.subject)
            ]
            alerts += said or [each for each in raised if each.severity == "low" and baseline.is_sure]
            latest = state if is_latest or said else latest
        alerts.sort(key=lambda alert: alert.severity != "high")
        is_plain = not alerts and (status.moved_to or status.state == "changed") and not latest.cosmetic
        state = latest._replace(state="changed") if alerts and latest.state == "unchanged" else latest
        return state, self.by_state(status, tie) if is_plain else alerts

    def _changed(self, status: TieStatus, tie: Tie, old: CodeFile, new: CodeFile, later: list[Edit]) -> _Judged:
        found = self._compare(status.tie, old, new)
        status = status._replace(cosmetic=found.level == "cosmetic")
        if status.moved_to and found.level != "high":
            return status, self.by_state(status, tie)
        if status.moved_to:
            since_the_move = self._history.lineage(status.moved_to)
            later = list(takewhile(lambda edit: edit.path == status.moved_to, since_the_move)) + later
            later = [edit for edit in later if holds(self._checkout, tie, edit)]
        return status, [self._with_cause(alert, status.tie, old, new, later) for alert in found.alerts]

    def _with_cause(self, alert: Alert, tie: Tie, old: CodeFile, new: CodeFile, later: list[Edit]) -> Alert:
        def raises_it(edit: Edit) -> bool:
            alerts = self._compare(tie, old, self._history.source(edit.path, edit.blob)).alerts
            return any((each.severity, each.subject) == (alert.severity, alert.subject) for each in alerts)

        cause = first_edit_with(later, raises_it)
        return redacted(alert, self._checkout, new)._replace(commit=cause and cause.commit)

    def _compare(self, tie: Tie, old: CodeFile, new: CodeFile | None) -> Comparison:
        def work_out() -> tuple[str, Iterable[tuple[object, ...]]]:
            budget = self._checkout.budget
            budget.step()
            if budget.timeout and not pins_code(tie) and len((new or old).content) > _MOST_BYTES_IN_A_HURRY:
                budget.give_up()
            level, alerts = compare(self._statements, tie, old, new)
            return level, [tuple(alert) for alert in alerts]

        key = digest("compared", self._note.version, tie, old.id, new and (new.path, new.id))
        level, alerts = self._history.answers.remember(key, work_out)
        return Comparison._make((level, list(map(Alert._make, alerts))))

    def _about(self, status: TieStatus, severity: Severity, event: Event) -> Alert:
        return about_tie(self._statements, status.tie, severity, event)._replace(replacement=status.moved_to or "")

    def _departure(self, tie: Tie) -> str | None:
        return None if is_glob(tie.path) and not pins_code(tie) else commit_since(self._checkout, tie, present=False)

    @cached_property
    def _statements(self) -> Statements:
        assert self._note.memory
        return Statements(self._note.memory, self._note.read().split("\n"))
