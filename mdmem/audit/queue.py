"""`audit`: putting the lines of the notes in order, and confirming those that a reader found true."""

import os
from collections.abc import Collection, Sequence
from functools import partial

from mdmem.alerts.engine import alerts_of
from mdmem.alerts.inquiry import Inquiry
from mdmem.alerts.notes import NoteFile, NoteResult
from mdmem.audit.confirmations import Confirmations
from mdmem.audit.evidence import evidence_for, word_probes
from mdmem.audit.lines import Line, lines_of
from mdmem.audit.report import Audit, AuditedClaim, evidence_version
from mdmem.audit.signs import SIGNS, doubtful_words
from mdmem.checks.scan import Scan
from mdmem.checks.targets import Targets, find_targets
from mdmem.git.log import touched_since
from mdmem.model.alerts import Alert
from mdmem.model.errors import InvalidInputError
from mdmem.model.query import SESSION_TYPES
from mdmem.model.remedies import Command, Message
from mdmem.reader.reader import Reader
from mdmem.writing.disk import writing

_LONGEST_SHOWN = 600


def audit(reader: Reader, paths: Sequence[str | os.PathLike[str]], limit: int | None, since: str | None) -> Audit:
    if limit is not None and limit < 1:
        raise InvalidInputError(f"the limit must be at least 1, and is {limit}.")
    shared = reader.shared()
    changed = None if since is None else _changed_since(shared, since)
    inquiry, lines, warnings = _read(shared, paths)
    confirmations = Confirmations(shared.workspace, shared.checkout)
    lines = [each for each in lines if each.alerts or not confirmations.holds(each.key)]
    if changed is not None:
        lines = _resting_on(inquiry, lines, changed)
    lacking = inquiry.finder.untraced({word for line in lines for word in doubtful_words(line)})
    signs = [[(sign.weight, reason) for sign in SIGNS if (reason := sign.reason(line, lacking))] for line in lines]
    order = sorted(range(len(lines)), key=lambda index: -sum(weight for weight, _ in signs[index]))[:limit]
    inquiry.finder.candidates_now({probe for index in order for probe in word_probes(lines[index])})
    claims = tuple(_claim(inquiry, lines[index], signs[index]) for index in order)
    return Audit(claims, len(lines), (*shared.warnings(problems=False), *warnings))


def confirm_claims(reader: Reader, ids: Sequence[str], seen: str = "") -> list[str]:
    """Return the files that were written. If an id is unknown, none is."""
    shared, root = reader.shared(), reader.workspace.root
    paths = {each.rpartition(":")[0] for each in ids}
    inquiry, lines, _ = _read(
        shared, [root / path for path in sorted(paths) if path and (root / path).is_file()] or None
    )
    by_id = {_id_of(line): line for line in lines}
    for each in ids:
        if each not in by_id:
            cause = f"no claim has the id {each!r}: its line may have changed. "
            raise InvalidInputError(Message(cause, Command("audit"), " lists the claims with their ids."))
        if by_id[each].alerts:
            alert = by_id[each].alerts[0]
            dismissing = Command("dismiss", f"{by_id[each].path} {alert.rule}")
            raise InvalidInputError(
                Message(f"{each} has an alert: {alert.message}. Correct it, or run ", dismissing, ".")
            )
    confirmations = Confirmations(shared.workspace, shared.checkout)
    evidence = {each: evidence_for(inquiry, by_id[each]) for each in ids}
    if seen and seen != evidence_version(line for found in evidence.values() for line in found):
        raise InvalidInputError("nothing was done: the code that bears on this line changed after it was shown.")
    with writing(reader.workspace) as disk:
        return [
            confirmations.record(disk, by_id[each].key, by_id[each].path, found) for each, found in evidence.items()
        ]


def _read(reader: Reader, paths: Sequence[str | os.PathLike[str]] | None) -> tuple[Inquiry, list[Line], list[str]]:
    """No paths stand for all the shared notes, and None for no note at all."""
    reader.workspace.require_repo("auditing notes against the code")
    everything = Targets(set() if paths is None else set(reader.by_path), {}, set(), [])
    targets = find_targets(reader, paths) if paths else everything
    engine, scan = alerts_of(reader), Scan(reader, read=(), followed=targets.memories, others=targets.others)
    docs = {reader.rows[doc].path: doc for doc in scan.current if reader.rows[doc].type not in SESSION_TYPES}
    engine.load(docs.values())
    notes = [NoteFile(path, reader.rows[doc].blob, partial(reader.texts.of, doc)) for path, doc in docs.items()]
    notes += engine.files_of({path: text for path, text in targets.others.items() if text})
    alerts = {path: [each for each in engine.of(doc) if each.makes_stale] for path, doc in docs.items()}
    for path, found in engine.of_texts(targets.others).items():
        alerts[path] = [each for each in found if not _is_dismissed(scan, path, each)]
    notes.sort(key=lambda note: note.path)
    inquiry = Inquiry(reader.checkout, {note: NoteResult([]) for note in notes}, reader.workspace.project)
    lines = [
        each
        for each in lines_of(inquiry, alerts)
        if not (each.path in docs and reader.superseded.covers(docs[each.path], each.number))
    ]
    passed_over = len(targets.memories) + len(targets.others) - len(notes) if paths else 0
    warnings = [f"{passed_over} of these files are records or no longer hold, and were passed over."] * bool(
        passed_over
    )
    return inquiry, lines, [*targets.warnings, *warnings]


def _is_dismissed(scan: Scan, path: str, alert: Alert) -> bool:
    return scan.is_dismissed(path, alert.rule, alert.subject, alert.line, alert.severity)


def _changed_since(reader: Reader, revision: str) -> set[str]:
    repo = reader.workspace.require_repo("auditing what has changed")
    commit, head = repo.commit_of(revision), repo.head()
    if not (commit and head):
        raise InvalidInputError(f"git knows no commit {revision!r}. Name a branch, a tag or a commit's id.")
    return set(touched_since(repo, commit, head))


def _resting_on(inquiry: Inquiry, lines: list[Line], changed: Collection[str]) -> list[Line]:
    """Finding evidence is slow, so first leave out the lines that share no word with a changed file."""
    candidates = inquiry.finder.candidates_now({probe for line in lines for probe in word_probes(line)})
    touched = {probe for probe, paths in candidates.items() if not paths.isdisjoint(changed)}
    names = {name for path in changed for name in path.split("/")}

    def rests_on(line: Line) -> bool:
        if any(path == each.path or path.startswith(f"{each.path}/") for each in line.alerts for path in changed):
            return True
        if any(each.kind in ("path", "link") and each.name.rpartition("/")[2] in names for each in line.claims):
            return True
        is_near = not touched.isdisjoint(word_probes(line))
        return is_near and any(each.path in changed for each in evidence_for(inquiry, line))

    return list(filter(rests_on, lines))


def _id_of(line: Line) -> str:
    return f"{line.path}:{line.key}"


def _claim(inquiry: Inquiry, line: Line, signs: list[tuple[float, str]]) -> AuditedClaim:
    reasons = tuple(reason for weight, reason in sorted(signs, key=lambda each: -each[0]) if weight > 0)
    text = line.text if len(line.text) <= _LONGEST_SHOWN else f"{line.text[:_LONGEST_SHOWN]}…"
    evidence = evidence_for(inquiry, line)
    return AuditedClaim(
        _id_of(line), line.path, line.number, text, reasons or ("no rule checks it",), evidence, bool(line.alerts)
    )
