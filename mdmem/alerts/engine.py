"""`AlertEngine`: the reasons to doubt each memory. Hits, checks, reviews and triage all get theirs here.

This runs for every hit of every search. The rules, the parsers and git are loaded only if no kept result holds.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from mdmem.alerts.codeless import Codeless
from mdmem.alerts.conflicts import Conflicts
from mdmem.alerts.dismissals import Dismissal, dismissals_of
from mdmem.index.rows import Rows
from mdmem.model.alerts import Alert, ClaimCounts, Severity
from mdmem.model.errors import GitError, OutOfTimeError
from mdmem.model.memory import Tie, TieStatus
from mdmem.model.query import SESSION_TYPES
from mdmem.model.remedies import Command, Message
from mdmem.model.results import Hit
from mdmem.model.sections import NoteSection
from mdmem.model.validity import is_expired
from mdmem.reader.reader import Reader
from mdmem.workspace import Workspace

if TYPE_CHECKING:
    from mdmem.alerts.notes import NoteFile, NoteResult
    from mdmem.alerts.results import KeptResults

QUICK_SECONDS = 1.0
"""The processor time that a search or a hook spends on alerts that are not kept yet."""
# Every claim has one of these, so plain prose costs a search nothing.
_SIGN_OF_A_CLAIM = (
    r"[`_/\d]|~~~|\][(:]|\(\)|--\w|\w\.[a-z]|[a-z],? ?[A-Z]|, \S+,|(?:make|just|task|npm|yarn|bun) "
    r"|(?i:\b(?:three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen)\b)"
)
_PENDING = Message(
    "alerts are pending: some of these memories are not checked against the code yet. Ask again, or run ",
    Command("check"),
    ".",
)
_GAPS = {
    "shallow": "this clone is too shallow to tell whether the code once had all that the notes name. "
    "Fetch its history: git fetch --unshallow",
    "partial": "this partial clone lacks old versions of files, so a name that the code has lost may go unnoticed.",
}


class AlertEngine:
    """Get it with `alerts_of`. Unless the reader is thorough, it gives what it finds quickly and warns of the rest."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._thorough = reader, reader.thorough
        self.conflicts = Conflicts(reader.workspace, reader.snapshot)
        self.is_pending = False
        """Whether time ran out for some of the alerts that were asked for."""
        self._gaps: dict[str, None] = {}
        self._counts: dict[str, ClaimCounts] = {}
        self._ties: dict[int, tuple[TieStatus, ...]] = {}
        self._alerts: dict[int, tuple[Alert, ...]] = {}
        self._dismissals: dict[int, list[Dismissal]] = {}

    def of(self, doc: int, section: NoteSection | None = None) -> tuple[Alert, ...]:
        """The high ones come first. One on the frontmatter, such as on a tie or an expiry, concerns every section."""
        self.load([doc])
        if not (section and self._alerts[doc]):
            return self._alerts[doc]
        body_line = self._reader.snapshot.document(doc).memory.body_line
        return tuple(each for each in self._alerts[doc] if section.holds(each.line) or each.line < body_line)

    def ties(self, doc: int) -> tuple[TieStatus, ...]:
        if self._reader.rows[doc].files:
            self.load([doc])
        return self._ties.get(doc, ())

    def load(self, docs: Iterable[int]) -> None:
        """Work out the ties and alerts of many memories together, which is far quicker than one by one."""
        reader, docs = self._reader, [doc for doc in docs if doc not in self._alerts]
        if reader.holds_commits:
            self._alerts |= dict.fromkeys(docs, ())
            return
        # A personal or a linked memory does not speak of this repository's code.
        own = (doc for doc in docs if not reader.rows[doc].store)
        wanted = {doc: has_claims for doc in own if (has_claims := self._has_claims(doc)) or reader.rows[doc].files}
        results = self._results_of(wanted) if wanted else {}
        for doc in docs:
            found = [*(results[doc].alerts if doc in results else ()), *self._expiry(doc), *self._disagreements(doc)]
            self._ties[doc] = tuple(results[doc].ties) if doc in results else ()
            self._alerts[doc] = self.shown(doc, found) if found else ()

    def shown(self, doc: int, alerts: Iterable[Alert]) -> tuple[Alert, ...]:
        """Leave out those that are dismissed or that concern no guidance. A tie shows its first alert that is left."""
        reader, row = self._reader, self._reader.rows[doc]
        # A session or a record tells what happened, and so cannot become wrong.
        if row.type in SESSION_TYPES or doc in reader.records:
            return ()
        # In an included file, a plain `files` key may mean something else.
        listed = reader.snapshot.document(doc).memory.listed_files if reader.is_included(doc) else ()
        unsure = {tie.label for tie in listed if not (tie.symbol or tie.start)}
        kept: dict[object, Alert] = {}
        for alert in alerts:
            is_superseded = reader.superseded.covers(doc, alert.line)
            is_dismissed = self.is_dismissed(doc, alert.rule, alert.subject, alert.line, alert.severity)
            if not (is_superseded or is_dismissed or alert.tie in unsure):
                kept.setdefault(alert.tie or alert, alert)
        return tuple(sorted(kept.values(), key=lambda alert: (alert.severity != "high", alert.line, alert.column)))

    def of_texts(self, texts: Mapping[str, str]) -> dict[str, list[Alert]]:
        """Check any markdown, saved or not. `texts` has whole files, by their paths in the repository."""
        with self._reader.checkout.budget.limited(None if self._thorough else QUICK_SECONDS):
            return {note.path: result.alerts for note, result in self._results(self.files_of(texts)).items()}

    def files_of(self, texts: Mapping[str, str]) -> "list[NoteFile]":
        from mdmem.alerts.notes import NoteFile
        from mdmem.cache import digest
        from mdmem.files.redacted import redacted_text
        from mdmem.text.encoding import with_line_feeds

        def read(text: str) -> str:
            return redacted_text(with_line_feeds(text.removeprefix("\ufeff")), patterns)

        patterns = self._reader.workspace.config.redact_patterns
        return [NoteFile(path, digest(text), partial(read, text)) for path, text in texts.items()]

    @property
    def claim_counts(self) -> ClaimCounts:
        """Of all the notes that were checked so far."""
        return ClaimCounts(*map(sum, zip(*self._counts.values(), strict=True)))

    @cached_property
    def all(self) -> dict[int, tuple[Alert, ...]]:
        """The current memories that have alerts, in the order of their paths."""
        from mdmem.alerts.quiet_notes import QuietNotes

        if (known := self.all_if_known) is not None:
            return known
        reader, state = self._reader, self._state()
        quiet, records = QuietNotes(reader, self._kept), reader.records.among(reader.current)
        is_work_tree = not (reader.commit or reader.workspace.unsaved)
        docs = [
            doc for doc in reader.current if doc not in records and not (is_work_tree and quiet.is_still_quiet(doc))
        ]
        self.load(docs)
        found = {doc: alerts for doc in docs if (alerts := self._alerts[doc])}
        if is_work_tree:
            quiet.remember([doc for doc in docs if doc not in found], self._kept.bases)
        if not self.is_pending:
            reader.rows.derived(_kept_in_memory).update(
                state=state, thorough=self._thorough, alerts=found, gaps=list(self._gaps)
            )
        return found

    @property
    def all_if_known(self) -> dict[int, tuple[Alert, ...]] | None:
        """`all`, or None if that would mean checking every memory. A process keeps it while nothing changes."""
        kept = self._reader.rows.derived(_kept_in_memory)
        if "all" in vars(self):
            return self.all
        if not kept or (self._thorough and not kept["thorough"]) or kept["state"] != self._state():
            return None
        self._reader.notices += kept["gaps"]
        return dict(kept["alerts"])

    def is_dismissed(self, doc: int, rule: str, subject: str, line: int, severity: Severity) -> bool:
        if doc not in self._dismissals:
            memory = self._reader.snapshot.document(doc).memory
            self._dismissals[doc] = dismissals_of(memory, self._reader.workspace.config.check_ignore)
        return any(each.covers(rule, subject, line, severity) for each in self._dismissals[doc])

    def _results_of(self, docs: Mapping[int, bool]) -> "dict[int, NoteResult]":
        """`docs` says for each memory whether its text is to be checked, or only its ties."""
        from mdmem.alerts.notes import NoteFile
        from mdmem.ties.states import tie_states, why_not_checked

        reader, checkout, notes = self._reader, self._reader.checkout, {}
        memories = {doc: reader.memory(doc) for doc in docs}
        with checkout.budget.limited(None if self._thorough else QUICK_SECONDS):
            ties = [tie for memory in memories.values() for tie in memory.files]
            states = dict(zip(ties, tie_states(checkout, ties), strict=True))
            for doc, memory in memories.items():
                scope = (_as_scope(states[tie]) for tie in memory.files[len(memory.listed_files) :])
                statuses = (*(states[tie] for tie in memory.listed_files), *scope)
                read = partial(reader.texts.of, doc)
                notes[doc] = NoteFile(memory.path, reader.rows[doc].blob, read, memory, statuses, docs[doc])
            results = self._results(list(notes.values()))
        for status in (each for note in notes.values() for each in note.ties if each.state == "not checked"):
            reason = why_not_checked(checkout, status.tie)
            self._warn(f"some tied code was not checked: {reason}" if reason else _PENDING)
        return {doc: results[note] for doc, note in notes.items()}

    def _results(self, notes: "list[NoteFile]") -> "dict[NoteFile, NoteResult]":
        from mdmem.alerts.notes import NoteResult

        kept, results, unknown = self._kept, {}, {}
        for note in notes:
            is_simple = not note.has_claims and not any(status.needs_judging for status in note.ties)
            if (result := NoteResult(list(note.ties)) if is_simple else kept.get(note)) is None:
                result = unknown[note] = NoteResult(list(note.ties))
            results[note] = result
        try:
            for note in self._judged(unknown):
                kept.put(note, unknown[note])
        except OutOfTimeError:
            self._warn(_PENDING)
        except GitError as error:
            self._warn(f"what the notes name was not checked, because {error}")
        for gap in sorted({gap for result in results.values() for gap in result.gaps}):
            self._warn(_GAPS[gap])
        self._counts |= {note.path: result.claims for note, result in results.items()}
        return results

    def _judged(self, results: "dict[NoteFile, NoteResult]") -> "Iterator[NoteFile]":
        """Fill in the results, and yield each note whose result is complete."""
        checkout, unfinished = self._reader.checkout, set()
        if any(status.needs_judging for note in results for status in note.ties):
            from mdmem.alerts.stale_ties import judge_ties

            if unfinished := judge_ties(checkout, results):
                self._warn(_PENDING)
        claiming = {note: result for note, result in results.items() if note.has_claims and checkout.tip}
        yield from (note for note in results if not note.has_claims and note not in unfinished)
        if claiming:
            from mdmem.alerts.rules import judge_claims

            judged = judge_claims(checkout, claiming, self._reader.workspace.project)
            yield from (note for note in judged if note not in unfinished)

    def _has_claims(self, doc: int) -> bool:
        reader, snapshot = self._reader, self._reader.snapshot
        # An earlier wording, or another branch's, does not speak of this checkout.
        is_foreign = snapshot.rows[doc].key in snapshot.origins and not reader.commit
        if not reader.workspace.repo or is_foreign or not snapshot.is_current(doc):
            return False
        memory = snapshot.document(doc).memory
        text = f"{memory.title}\n{memory.description}\n{memory.body}"
        if not self._thorough and (not re.search(_SIGN_OF_A_CLAIM, text) or self._codeless.clears(text)):
            return False
        return doc not in reader.records

    def _expiry(self, doc: int) -> Iterator[Alert]:
        if is_expired(day := self._reader.rows[doc].stale_after):
            yield Alert("expired", "high", self._reader.texts.line_of(doc, "stale_after"), 1, day, "expired")

    def _disagreements(self, doc: int) -> Iterator[Alert]:
        reader = self._reader
        for other in self.conflicts.of(doc):
            # Dismissing it in either memory settles the pair.
            is_settled = self.is_dismissed(other, "possible-conflict", reader.rows[doc].id, 0, "low")
            if not is_settled and other not in reader.records:
                rival, line = reader.snapshot.document(other).memory, reader.texts.line_of(doc, "title")
                yield Alert("possible-conflict", "low", line, 1, rival.id, "conflict", new=rival.title)

    def _warn(self, warning: str) -> None:
        self.is_pending |= warning is _PENDING
        if warning not in self._gaps:
            self._gaps[warning] = None
            self._reader.notices.append(warning)

    def _state(self) -> object:
        """Return all that alerts rest on, except for the memories."""
        from mdmem.code.signatures import Signatures

        reader = self._reader
        signatures = reader.checkout.derived(Signatures)
        # Git may ignore some of the tied files, and other markdown may be the target of a link.
        others = [
            *reader.rows.derived(_tied_paths),
            *(each for each in reader.checkout.files if each not in reader.by_path),
        ]
        return reader.workspace.config, date.today(), signatures.of_history, others, list(map(signatures.of, others))

    @cached_property
    def _kept(self) -> "KeptResults":
        from mdmem.alerts.results import KeptResults

        workspace = self._reader.workspace
        settings = workspace.project, workspace.config.redact_patterns
        return KeptResults(self._reader.checkout, settings, thorough=self._thorough)

    @cached_property
    def _codeless(self) -> Codeless:
        return Codeless(self._reader)


def alerts_of(reader: Reader) -> AlertEngine:
    return reader.attached(AlertEngine)


def open_reader(workspace: Workspace, *, thorough: bool = False) -> Reader:
    """Return a reader whose hits have their alerts, and the states of their ties."""
    return Reader(workspace, thorough=thorough, annotate=_with_alerts)


def _with_alerts(reader: Reader, doc: int, hit: Hit) -> Hit:
    engine = alerts_of(reader)
    return replace(hit, ties=engine.ties(doc) or hit.ties, alerts=engine.of(doc, hit.section))


def _as_scope(status: TieStatus) -> TieStatus:
    """A rule may well apply to files that do not exist yet, so only a move of its files matters."""
    return status if status.state == "moved" else TieStatus(Tie(status.tie.path), "unchanged")


def _kept_in_memory(_: Rows) -> dict[str, Any]:
    """The result lives as long as the rows."""
    return {}


def _tied_paths(rows: Rows) -> list[str]:
    return sorted({path for row in rows.values() for path in row.files})
