"""The alerts on what notes mention. While nothing that an answer rests on changes, it costs a few `stat` calls."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mdmem.cache import Cache
from mdmem.code.checkout import Checkout
from mdmem.model.alerts import Alert
from mdmem.model.errors import GitError, OutOfTimeError
from mdmem.ties.mentions.budget import Budget
from mdmem.ties.mentions.model import Mention, NoteResult, NoteText
from mdmem.ties.mentions.signatures import FileSignatures, history_signature
from mdmem.workspace import Progress

if TYPE_CHECKING:
    from mdmem.ties.mentions.judging import MentionJudge

_RULES = 3
"""Raise this with any change to what is read as a mention, or to how it is judged."""
_GAPS = {
    "shallow": "this clone is too shallow to tell whether the code once had all that the notes name. "
    "Fetch its history: git fetch --unshallow",
    "partial": "this partial clone lacks old versions of files, so a name that the code has lost may go unnoticed.",
}
# With little time, a few notes at once get their answers sooner than all at once.
_NOTES_IN_A_HURRY = 200


class MentionChecker:
    """Make one for each operation. `seconds` limits the work that is not cached yet, over all its calls."""

    def __init__(
        self, checkout: Checkout, cache_dir: Path, seconds: float | None = None, progress: Progress | None = None
    ) -> None:
        self._checkout, self._progress, self._in_a_hurry = checkout, progress, seconds is not None
        self._cache = Cache(cache_dir / f"mentions-{_RULES}")
        self._budget, self._signatures = Budget(seconds), FileSignatures(checkout)
        self.pending: set[str] = set()
        """The paths of the notes for which time ran out."""
        self.warnings: list[str] = []

    def alerts(self, notes: Iterable[NoteText]) -> dict[NoteText, list[Alert]]:
        """Without the notes that are pending."""
        if not (self._checkout.repo and self._checkout.tip):
            return {note: [] for note in notes}
        found, unknown = {}, []
        for note in notes:
            known = self._cache.get(self._subject(note), note.version)
            if "alerts" in known and (not known["mentions"] or self._holds(known)):
                found[note] = list(map(Alert._make, known["alerts"]))
                self._warn_of_gaps(known["rests_on"])
            else:
                unknown.append((note, known))
        size = _NOTES_IN_A_HURRY if self._in_a_hurry else max(len(unknown), 1)
        try:
            if self.pending and unknown:
                raise OutOfTimeError
            for first in range(0, len(unknown), size):
                self._work_out(unknown[first : first + size], found)
        except OutOfTimeError:
            self.pending.update(note.path for note, _ in unknown if note not in found)
        except GitError as error:
            self._warn(f"what the notes name was not checked, because {error}")
        return found

    def _work_out(self, notes: list[tuple[NoteText, dict[str, Any]]], found: dict[NoteText, list[Alert]]) -> None:
        mentions = {}
        for note, known in notes:
            if each := self._mentions(note, known):
                mentions[note] = each
            else:
                found[note] = []
        for note, verdict in self._judge.verdicts(mentions).items() if mentions else ():
            found[note] = _without_repeats(verdict.alerts)
            self._warn_of_gaps(verdict.rests_on)
            self._keep(note, mentions[note], verdict._replace(alerts=found[note]))

    def _mentions(self, note: NoteText, known: dict[str, Any]) -> list[Mention]:
        if "mentions" in known:
            return list(map(Mention._make, known["mentions"]))
        self._budget.step()
        from mdmem.ties.mentions.reading import read_mentions

        mentions = read_mentions(note.path, note.read())
        answer: dict[str, Any] = {} if mentions else {"alerts": [], "rests_on": set()}
        self._cache.put(self._subject(note), note.version, {"mentions": list(map(tuple, mentions)), **answer})
        return mentions

    def _keep(self, note: NoteText, mentions: list[Mention], verdict: NoteResult) -> None:
        files = {} if self._checkout.commit else {path: self._signatures.of(path) for path in verdict.files}
        known = {
            "mentions": list(map(tuple, mentions)),
            "alerts": list(map(tuple, verdict.alerts)),
            "files": files,
            "paths": set() if self._checkout.commit else verdict.paths,
            "rests_on": verdict.rests_on,
            "state": self._state(verdict.rests_on),
        }
        self._cache.put(self._subject(note), note.version, known)

    def _holds(self, known: dict[str, Any]) -> bool:
        return (
            all(self._signatures.of(path) == signature for path, signature in known["files"].items())
            and all(map(self._signatures.exists, known["paths"]))
            and known["state"] == self._state(known["rests_on"])
        )

    def _state(self, rests_on: set[Any]) -> tuple[str | None, ...]:
        commit = self._checkout.commit
        return (
            self._checkout.tip if commit or "history" in rests_on else None,
            self._history_signature if rests_on else None,
            self._signatures.of_all if "tree" in rests_on and not commit else None,
        )

    def _subject(self, note: NoteText) -> str:
        return f"{'committed' if self._checkout.commit else 'present'} note {note.path}"

    def _warn_of_gaps(self, rests_on: set[Any]) -> None:
        for gap in _GAPS.keys() & rests_on:
            self._warn(_GAPS[gap])

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    @cached_property
    def _history_signature(self) -> str:
        return history_signature(self._checkout.repo) if self._checkout.repo else ""

    @cached_property
    def _judge(self) -> "MentionJudge":
        from mdmem.ties.mentions.judging import MentionJudge

        return MentionJudge(self._checkout, self._cache, self._signatures, self._budget, self._progress)


def _without_repeats(alerts: list[Alert]) -> list[Alert]:
    return sorted({(alert.line, alert.column): alert for alert in alerts}.values(), key=lambda alert: alert[2:4])
