"""`Inquiry`: several notes that are checked together, with all that the rules share."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from mdmem.alerts.dating import commits_of
from mdmem.alerts.finder import Finder
from mdmem.alerts.notes import NoteFile, NoteResult
from mdmem.alerts.packages import Packages
from mdmem.claims.kinds import KINDS, MENTIONS, read_claims
from mdmem.claims.lines import stating_lines
from mdmem.claims.model import Claim, Probe
from mdmem.claims.moods import imagined_lines, past_lines
from mdmem.claims.note import Note
from mdmem.code.checkout import Checkout
from mdmem.code.languages.table import LANGUAGES, language_of, related_suffixes
from mdmem.code.roles import is_code, is_settings
from mdmem.git.contents import ignored_among
from mdmem.git.edits import shallow_commits
from mdmem.history.authorship import Authorship
from mdmem.history.history import history_of
from mdmem.history.trees import Trees
from mdmem.model.alerts import Alert, AlertRule, ClaimCounts, Event, Severity

Case = tuple[NoteFile, Claim]

_READING = "Reading the notes"
_DATING = "Finding when the notes were written"


class Inquiry:
    def __init__(self, checkout: Checkout, results: Mapping[NoteFile, NoteResult], project: str) -> None:
        self.checkout, self.results, self._project = checkout, results, project
        self.history, self.finder = history_of(checkout), checkout.derived(Finder)
        self._stating: dict[NoteFile, set[int]] = {}
        self._past: dict[NoteFile, set[int]] = {}
        self._imagined: dict[NoteFile, set[int]] = {}
        self._settled: dict[NoteFile, set[tuple[int, int]]] = defaultdict(set)

    def cases(self, *kinds: str) -> list[Case]:
        return [(note, claim) for note, claims in self.claims.items() for claim in claims if claim.kind in kinds]

    def groups(self, kind: str) -> list[tuple[NoteFile, list[Claim]]]:
        """Return the items of each list, or the entries of each tree."""
        found = defaultdict(list)
        for note, claim in self.cases(kind):
            found[note, claim.group].append(claim)
        return [(note, claims) for (note, _), claims in found.items()]

    @cached_property
    def absent(self) -> list[Case]:
        """The mentions whose subject the checkout lacks. The others' results rest on the files that have it."""
        others = {(note, claim.line, claim.column) for note, claim in self.cases("argument") if self._is_foreign(claim)}
        cases = [
            (note, claim)
            for note, claim in self.cases(*MENTIONS)
            if self._is_a_mention(claim) and (note, claim.line, claim.column) not in others
        ]
        found = self.finder.now({claim.probe for _, claim in cases})
        for note, claim in cases:
            result = self.results[note]
            if path := found.get(claim.probe):
                (result.paths if KINDS[claim.kind].paths else result.files).add(path)
                self.settle(note, claim)
            else:
                result.needs_history = True
        return [case for case in cases if case[1].probe not in found]

    def unexplained(self, *kinds: str) -> list[Case]:
        """Return the absent mentions of these kinds that have no alert yet, and are not given as examples."""
        cases = (case for case in self.absent if case[1].kind in kinds)
        return [(note, claim) for note, claim in cases if self.is_open(note, claim) and not claim.is_example]

    def _is_a_mention(self, claim: Claim) -> bool:
        """Leave out what is another program's or a dependency's. A flag and a keyword are checked as other kinds."""
        if claim.kind == "script" and claim.owner == "make":
            return not self.checkout.derived(Packages).has_unseen_makefiles
        if claim.kind == "name" and claim.name.isupper() and "_" in claim.name and not claim.owner:
            return claim.name.partition("_")[0].lower() not in self.checkout.derived(Packages).vendors
        if claim.kind == "argument":
            return claim.owner in self.programs and not claim.name.startswith("-")
        return not claim.name.endswith("=")

    def _is_foreign(self, argument: Claim) -> bool:
        """Tell whether a flag belongs to another program.

        A program whose first argument is a script or a subcommand, as in `uv run`, may pass the flag on to our code.
        """
        is_ours = argument.owner in self.programs or not argument.sentence.startswith("--")
        return not (is_ours or any(map(_is_a_script, self.finder.paths.with_stem(argument.owner))))

    @cached_property
    def programs(self) -> set[str]:
        return {self._project, *self.checkout.derived(Packages).programs}

    def read(self, note: NoteFile) -> Note:
        return Note(note.path, note.read(), self._project)

    def could_be_in(self, note: NoteFile, claim: Claim, path: str) -> bool:
        """Tell whether the file has the language of the example that the claim stands in, if there is one."""
        passages = (each for each in self.read(note).passages if each.line < claim.line <= each.end)
        label = next((each.language for each in passages if each.is_program), "")
        suffix = LANGUAGES[label].suffixes.split()[0] if label in LANGUAGES else f".{label}"
        return not language_of(f"example{suffix}") or suffix in related_suffixes(path)

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Return those that git ignores, which a build or a person makes."""
        return ignored_among(self.checkout.repo, paths) if self.checkout.repo and paths else set()

    def is_open(self, note: NoteFile, claim: Claim) -> bool:
        """Tell whether no alert stands at the claim's place yet."""
        return (note, claim.line, claim.column) not in self._places

    def written(self, cases: Collection[Case]) -> dict[Case, tuple[str, ...]]:
        """Return the commits at which each claim was written or reworded, oldest first."""
        by_note = defaultdict(list)
        for note, claim in cases:
            by_note[note].append(claim)
        found: dict[Case, tuple[str, ...]] = {}
        for done, (note, claims) in enumerate(by_note.items()):
            self.checkout.budget.progress(_DATING, done, len(by_note))
            found.update(((note, claim), each) for claim, each in commits_of(self.checkout, note, claims).items())
        self.checkout.budget.progress(_DATING, len(by_note), len(by_note))
        return found

    def settle(self, note: NoteFile, claim: Claim) -> None:
        """Record that a rule found the claim true."""
        self._settled[note].add((claim.line, claim.column))

    def count_claims(self) -> None:
        """Call this after the last rule."""
        lacking = defaultdict(set)
        for note, claim in self.absent:
            lacking[note].add(claim.line)
        for note, result in self.results.items():
            flagged = {(alert.line, alert.column) for alert in result.alerts}
            unchecked = (self._stating.get(note, set()) | lacking[note]) - {line for line, _ in flagged}
            result.claims = ClaimCounts(len(self._settled[note] | flagged), len(unchecked))

    def note_gaps(self, note: NoteFile, commits: Collection[str]) -> None:
        """Record that this clone cannot tell what the code had at these commits, if that is so."""
        lacks_versions = self.checkout.derived(Authorship).lacks_versions
        if not self._shallow.isdisjoint(commits):
            self.results[note].gaps.add("shallow")
        elif lacks_versions or not self.checkout.derived(Trees).incomplete.isdisjoint(commits):
            self.results[note].gaps.add("partial")

    def add(self, note: NoteFile, alert: Alert) -> None:
        """Add an alert unless one already stands at its place, or its line need not fit the code."""
        was_never_true = alert.rule == "unknown-mention" or alert.event == "not in folder"
        is_imagined = was_never_true and alert.line in self._imagined.get(note, ())
        is_excused = is_imagined or alert.line in self._past.get(note, ())
        # A link is there to be followed, whatever its page tells of.
        if (note, alert.line, alert.column) not in self._places and (alert.rule == "broken-link" or not is_excused):
            self._places.add((note, alert.line, alert.column))
            title, day = self.history.title_and_day(alert.commit) if alert.commit else ("", "")
            self.results[note].alerts.append(alert._replace(commit_title=title, commit_day=day))
            self.results[note].needs_tree = self.results[note].needs_history = True

    @cached_property
    def claims(self) -> dict[NoteFile, list[Claim]]:
        cache, budget, found = self.checkout.cache, self.checkout.budget, {}
        for done, note in enumerate(notes := [each for each in self.results if each.has_claims]):
            subject, signature = f"claims of {note.path} in {self.checkout.name}", f"{note.version} {self._project}"
            if not (kept := cache.get(subject, signature)):
                budget.step()
                budget.progress(_READING, done, len(notes))
                read = self.read(note)
                kept = {
                    "claims": [tuple(claim) for claim in read_claims(read)],
                    "lines": {n + 1 for n, _ in stating_lines(read)},
                }
                kept |= {"past": past_lines(read), "imagined": imagined_lines(read)}
                cache.put(subject, signature, kept)
            self._past[note], self._imagined[note] = kept["past"], kept["imagined"]
            found[note], self._stating[note] = list(map(Claim._make, kept["claims"])), kept["lines"]
        budget.progress(_READING, len(notes), len(notes))
        return found

    @cached_property
    def _places(self) -> set[tuple[NoteFile, int, int]]:
        return {(note, alert.line, alert.column) for note, result in self.results.items() for alert in result.alerts}

    @cached_property
    def _shallow(self) -> set[str]:
        return set(shallow_commits(self.checkout.repo)) if self.checkout.repo else set()


def alert_at(claim: Claim, rule: AlertRule, severity: Severity, event: Event, **evidence: Any) -> Alert:
    return Alert(rule, severity, claim.line, claim.column, claim.text, event, old=claim.text)._replace(**evidence)


def unknown_at(claim: Claim, event: Event = "nowhere", **evidence: Any) -> Alert:
    shown = KINDS[claim.kind].shown(claim.probe, claim.text)
    return alert_at(claim, "unknown-mention", "low", event, old=shown)._replace(**evidence)


def probes_at(written: Mapping[Case, tuple[str, ...]]) -> set[tuple[Probe, str]]:
    return {(claim.probe, commit) for (_, claim), commits in written.items() for commit in commits}


def _is_a_script(path: str) -> bool:
    return is_code(path) and not is_settings(path) and not os.path.basename(path).startswith(".")
