"""Working out a tie's alert: finding the old code, comparing it, and naming the commit that caused the change."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.fingerprint import source_lines
from mdmem.code.paths import inside_path, is_glob
from mdmem.git.revisions import Revision
from mdmem.model.errors import GitError, OutOfTimeError
from mdmem.model.memory import Tie, TieStatus
from mdmem.ties.alerts import Judgement, Note
from mdmem.ties.baselines import Baselines
from mdmem.ties.lookalikes import lookalike
from mdmem.ties.severity.claims import Claims
from mdmem.ties.severity.verdicts import Level, Verdict, about_tie

# Comparing a whole file cannot be cut short, and a larger one takes seconds.
_MOST_BYTES_IN_A_HURRY = 200_000
_NOT_IN_HISTORY = "has changed, and could not be compared: git's history here lacks the old code"


def judged(checkout: Checkout, cases: Sequence[tuple[Note, TieStatus]], seconds: float | None) -> list[Judgement]:
    # By path, so that each version of a file is parsed once.
    order = sorted(range(len(cases)), key=lambda index: cases[index][1].tie.path)
    judge = _Judge(checkout, [cases[index] for index in order])
    checkout.past.deadline = None if seconds is None else time.monotonic() + seconds
    try:
        found = {index: judge.judgement(*cases[index]) for index in order}
    finally:
        checkout.past.deadline = None
    return [found[index] for index in range(len(cases))]


class _Judge:
    def __init__(self, checkout: Checkout, cases: Sequence[tuple[Note, TieStatus]]) -> None:
        self._checkout, self._past = checkout, checkout.past
        self._claims: dict[str, Claims] = {}
        paths = [(note, inside_path(status.tie.path), status) for note, status in cases]
        undated = [(note, path) for note, path, each in paths if path and not (each.tie.hash and pins_code(each.tie))]
        self._baselines = Baselines(checkout, undated)
        self._past.expect(note.memory.path for note, _ in undated if not note.memory.private)
        self._past.expect(each for _, path, status in paths for each in (path, status.moved_to) if each)

    def judgement(self, note: Note, status: TieStatus) -> Judgement:
        if note.memory.path not in self._claims:
            self._claims[note.memory.path] = Claims(note.memory, source_lines(note.content))
        claims, path = self._claims[note.memory.path], inside_path(status.tie.path)
        if path is None:
            return _plain(claims, status)
        tie = status.tie._replace(path=path)
        try:
            if status.state == "missing":
                return self._missing(claims, status, tie)
            if status.state == "moved" and pins_code(tie) and tie.hash:
                return _plain(claims, status, self._departure(tie))
            return self._present(note, claims, status, tie)
        except OutOfTimeError:
            return _plain(claims, status)._replace(pending=True)
        except GitError:
            return _plain(claims, status)

    def _missing(self, claims: Claims, status: TieStatus, tie: Tie) -> Judgement:
        commit = self._departure(tie)
        likely = lookalike(self._checkout, status)
        level: Level = "high"
        if likely and likely.symbol == tie.symbol:
            # The name alone proves no move.
            old, new = self._past.stamped(tie), self._checkout.source(likely.path)
            level = "low" if old and _compare(claims, tie, old.source, new).level != "high" else "high"
        elif likely:
            level = "low"
        happened = f"is missing, and may now be {likely.label}" if likely else "is missing"
        verdict = about_tie(claims, status.tie, level, happened)._replace(replacement=likely.label if likely else "")
        return Judgement(status, verdict.alert(commit))

    def _present(self, note: Note, claims: Claims, status: TieStatus, tie: Tie) -> Judgement:
        new = self._checkout.source(status.moved_to or tie.path)
        if new is None or (not pins_code(tie) and tie.hash and new.hash == tie.hash):
            return _plain(claims, status, self._departure(tie) if status.moved_to else None)
        changed = status._replace(state="changed")
        later: list[Revision] = []
        if (saved := self._checkout.saved_source(tie.path)) and tie.hash and saved.is_as_stamped(tie):
            old = saved
        elif stamped := self._past.stamped(tie):
            old, later = stamped.source, stamped.later
        elif tie.hash and pins_code(tie):
            happened = f"has changed and moved to {status.moved_to}" if status.moved_to else _NOT_IN_HISTORY
            verdict = about_tie(claims, status.tie, "low", happened)._replace(replacement=status.moved_to or "")
            return Judgement(status, verdict.alert())
        else:
            baseline = self._baselines.of(note, tie.path, new)
            source = self._past.source(baseline) if baseline else None
            if not (baseline and source) or source.lines == new.lines:
                differs = tie.hash or (baseline and not source)
                alert = _plain(claims, status, self._departure(tie) if status.moved_to else None).alert
                return Judgement(changed if differs else status, alert)
            old, later = source, self._baselines.after(baseline)
        if self._past.deadline and not pins_code(tie) and len(new.content) > _MOST_BYTES_IN_A_HURRY:
            return Judgement(changed, pending=True)
        verdict = _compare(claims, status.tie, old, new)
        changed = changed.with_cosmetic(verdict.level == "cosmetic")
        if status.moved_to and verdict.level != "high":
            return _plain(claims, changed, self._departure(tie))
        if verdict.alert() is None:
            return Judgement(changed)
        if status.moved_to:
            later = self._since_the_move(tie, status.moved_to, later)
        return Judgement(changed, verdict.alert(self._cause(claims, status.tie, old, later, verdict)))

    def _since_the_move(self, tie: Tie, home: str, earlier: list[Revision]) -> list[Revision]:
        def holds(revision: Revision) -> bool:
            source = self._past.source(revision)
            return bool(source and (not pins_code(tie) or source.find(tie)))

        return [*takewhile(holds, self._past.revisions(home)), *filter(holds, earlier)]

    def _cause(self, claims: Claims, tie: Tie, old: CodeFile, later: list[Revision], verdict: Verdict) -> str | None:
        """The first of the later commits that gives this verdict; None if only the work tree does."""

        def gives(revision: Revision) -> bool:
            found = _compare(claims, tie, old, self._past.source(revision))
            return found.level == verdict.level and found.subject == verdict.subject

        if not later or not gives(later[0]):
            return None
        ordered = later[::-1]
        return ordered[bisect_left(ordered, True, hi=len(ordered) - 1, key=gives)].commit

    def _departure(self, tie: Tie) -> str | None:
        return None if is_glob(tie.path) and not pins_code(tie) else self._past.since(tie, present=False)


def _compare(claims: Claims, tie: Tie, old: CodeFile, new: CodeFile | None) -> Verdict:
    """The parsers load only once some code has changed."""
    from mdmem.ties.severity.compare import compare

    return compare(claims, tie, old, new)


def _plain(claims: Claims, status: TieStatus, commit: str | None = None) -> Judgement:
    """What the state alone says."""
    moved_to = status.moved_to
    if status.state == "unchanged":
        return Judgement(status)
    if status.state == "missing":
        return Judgement(status, about_tie(claims, status.tie, "high", "is missing").alert(commit))
    if status.state == "moved" or (moved_to and status.cosmetic):
        happened = f"has moved to {moved_to}"
    else:
        happened = f"has changed and moved to {moved_to}" if moved_to else "has changed"
    verdict = about_tie(claims, status.tie, "low", happened)._replace(replacement=moved_to or "")
    return Judgement(status, verdict.alert(commit))
