"""Working out afresh which mentions are dead: the checkout lacks them, and the repository had them when written."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping

from mdmem.cache import Cache
from mdmem.code.checkout import Checkout
from mdmem.git.contents import ignored_among
from mdmem.git.edits import shallow_commits
from mdmem.model.alerts import Alert
from mdmem.model.errors import GitError, OutOfTimeError
from mdmem.ties.mentions.budget import Budget
from mdmem.ties.mentions.history import CodeHistory
from mdmem.ties.mentions.matching import DEFINED
from mdmem.ties.mentions.model import PATH_KINDS, Mention, NoteResult, NoteText, Probe, Removal
from mdmem.ties.mentions.reading import words_of
from mdmem.ties.mentions.removals import Dead, find_removals
from mdmem.ties.mentions.signatures import FileSignatures
from mdmem.ties.mentions.values import changed_value, defining_files, value_probe
from mdmem.ties.mentions.worktree import WorkTreeSearch
from mdmem.ties.mentions.written import WritingHistory
from mdmem.workspace import Progress

_READING = "Reading the code as it was when the notes were written"
_LONGEST_TITLE = 72

_Claim = tuple[NoteText, Mention]


class MentionJudge:
    """Its methods raise OutOfTimeError, having saved what they did."""

    def __init__(
        self, checkout: Checkout, cache: Cache, signatures: FileSignatures, budget: Budget, progress: Progress | None
    ) -> None:
        assert checkout.repo and checkout.tip
        self._checkout = checkout
        self._progress: Progress = progress or (lambda *_: None)
        subject = "mentions at a commit" if checkout.commit else "mentions in history"
        self._history = CodeHistory(checkout.repo, checkout.tip, cache, subject, budget)
        self._work_tree = None if checkout.commit else WorkTreeSearch(checkout, cache, signatures, budget)

    def verdicts(self, notes: Mapping[NoteText, list[Mention]]) -> dict[NoteText, NoteResult]:
        try:
            verdicts = self._judge(notes)
        except (OutOfTimeError, GitError, KeyboardInterrupt):
            self._history.save(finished=False)
            raise
        self._history.save(finished=True)
        return verdicts

    def _judge(self, notes: Mapping[NoteText, list[Mention]]) -> dict[NoteText, NoteResult]:
        history = self._history
        claims = [(note, mention) for note, mentions in notes.items() for mention in mentions]
        holders = self._holders({probe for _, mention in claims for probe in mention.probes})
        absent = {claim: probes for claim in claims if (probes := [p for p in claim[1].probes if p not in holders])}
        stated = {claim: probe for claim in claims if claim not in absent and (probe := value_probe(claim[1]))}
        homes = self._holders(set(stated.values())) if stated else {}
        # A value dates from its whole sentence, which may have been corrected since the name was first written.
        sentences = {
            (note, mention._replace(contexts=(words_of(mention.sentence),))): probe
            for (note, mention), probe in stated.items()
            if probe in homes
        }
        writing = WritingHistory(history)
        written = writing.commits([*absent, *sentences]) if absent or sentences else {}
        self._read_history(absent, written)
        dead = self._dead(absent, written)
        removals = self._removals(set(dead.values())) if dead else {}
        verdicts = {note: NoteResult([], set(), set(), set()) for note in notes}
        shallow = set(shallow_commits(history.repo))
        for claim in claims:
            note, mention = claim
            verdict = verdicts[note]
            for probe in mention.probes:
                if probe in holders:
                    (verdict.paths if probe[0] in PATH_KINDS else verdict.files).add(holders[probe])
            if claim in dead:
                if removal := removals.get(dead[claim]):
                    verdict.alerts.append(_alert(note, mention, dead[claim][0], removal))
                verdict.rests_on.update(("history", "tree"))
            elif claim in absent:
                verdict.rests_on.add("history")
                if not shallow.isdisjoint(written[claim]):
                    verdict.rests_on.add("shallow")
                elif writing.lacks_versions or not history.incomplete.isdisjoint(written[claim]):
                    verdict.rests_on.add("partial")
        defining = defining_files(history, {(probe, written[claim][0]) for claim, probe in sentences.items()})
        for (note, mention), probe in sorted(sentences.items(), key=lambda item: written[item[0]]):
            commit, verdict = written[note, mention][0], verdicts[note]
            verdict.rests_on.add("history")
            if paths := defining[probe, commit]:
                verdict.files.update((*paths, homes[probe]))
                if alert := changed_value(history, self._checkout, mention, commit, paths, homes[probe]):
                    verdict.alerts.append(alert)
        return verdicts

    def _holders(self, probes: Collection[Probe]) -> dict[Probe, str]:
        if self._work_tree:
            return self._work_tree.holders(probes)
        self._history.look_for(probes)
        found = self._history.holders(self._history.tip, probes)
        return {probe: min(paths, key=lambda path: -paths[path]) for probe, paths in found.items() if paths}

    def _read_history(self, probes: dict[_Claim, list[Probe]], written: dict[_Claim, tuple[str, ...]]) -> None:
        """Ask each commit once, for all that was written then."""
        asked: dict[str, set[Probe]] = defaultdict(set)
        for claim, each in probes.items():
            for commit in written[claim]:
                asked[commit].update(each)
        self._history.look_for({probe for each in asked.values() for probe in each})
        for done, (commit, wanted) in enumerate(asked.items()):
            self._progress(_READING, done, len(asked))
            self._history.holders(commit, wanted)
        self._progress(_READING, len(asked), len(asked))

    def _dead(self, absent: dict[_Claim, list[Probe]], written: dict[_Claim, tuple[str, ...]]) -> dict[_Claim, Dead]:
        def had(probe: Probe, commit: str) -> bool:
            return DEFINED in self._history.holders(commit, [probe])[probe].values()

        return {
            claim: (probe, commit)
            for claim, probes in absent.items()
            for probe in probes[::-1]
            for commit in written[claim]
            if had(probe, commit)
        }

    def _removals(self, dead: set[Dead]) -> dict[Dead, Removal]:
        self._history.look_for({probe for probe, _ in dead})
        found = find_removals(self._history, self._checkout, dead, self._progress)
        # A file that git now ignores is one that a build or a person makes.
        paths = {
            removal.path for each, removal in found.items() if each[0][0] in PATH_KINDS and not removal.replacement
        }
        ignored = ignored_among(self._history.repo, paths)
        guesses: dict[Dead, Probe] = {
            each: (each[0][0], removal.replacement, each[0][2])
            for each, removal in found.items()
            if removal.replacement and each[0][0] not in PATH_KINDS
        }
        alive = self._holders(set(guesses.values())) if guesses else {}
        return {
            each: removal._replace(replacement="") if each in guesses and guesses[each] not in alive else removal
            for each, removal in found.items()
            if removal.path not in ignored
        }


def _alert(note: NoteText, mention: Mention, probe: Probe, removal: Removal) -> Alert:
    kind, name, _ = probe
    is_path = kind in PATH_KINDS
    subject = mention.text if (is_path and "*" in mention.text) or name not in mention.text else name
    if is_path and mention.text.rstrip("/").endswith(name):
        subject = mention.text
    elif kind in ("attribute", "member"):
        subject = mention.text if mention.text.endswith(name) else name
    shown = _as_used(probe, name if kind in ("script", "keyword") else subject)
    if removal.commit:
        title = removal.title if len(removal.title) <= _LONGEST_TITLE else removal.title[: _LONGEST_TITLE - 1] + "…"
        message = f'`{shown}` is gone since {removal.commit[:7]} "{title}" ({removal.day})'
    else:
        message = f"`{shown}` is gone" if removal.committed else f"`{shown}` is gone in changes not yet committed"
    new = removal.replacement
    if new and is_path:
        new = _respell(subject, removal.path, new, posixpath.dirname(note.path), is_link=mention.is_link)
    elif new and kind in ("attribute", "member"):
        new = subject.removesuffix(name) + new
    if new:
        message += f", and {'is now' if is_path else 'may now be'} `{_as_used(probe, new)}`"
    column = mention.column + max(mention.text.find(subject), 0)
    alert = Alert("dead-mention", "high", mention.line, column, subject, message, removal.commit, new, removal.path)
    return alert._replace(certain=is_path and bool(new))


def _as_used(probe: Probe, name: str) -> str:
    kind, _, owner = probe
    return {"script": f"{'npm run' if owner == 'npm' else owner} {name}", "keyword": f"{name}="}.get(kind, name)


def _respell(text: str, old: str, new: str, folder: str, *, is_link: bool) -> str:
    """The new path, written in the way that `text` wrote the old one."""
    if "*" in text:
        return new + text[text.rfind("/", 0, text.index("*")) :]
    slash = "/" if text.endswith("/") else ""
    if text.startswith("/"):
        spelling = f"/{new}"
    elif is_link or text.startswith("../") or (folder and posixpath.normpath(f"{folder}/{text}") == old):
        spelling = posixpath.relpath(f"/{new}", f"/{folder}")
    else:
        spelling = new.removeprefix(old.removesuffix(text.removeprefix("./").rstrip("/")))
    if is_link:
        spelling = "".join(f"%{ord(each):02X}" if each in " ()<>%#?" else each for each in spelling)
    return ("./" if text.startswith("./") and not spelling.startswith("../") else "") + spelling + slash
