"""`review`: what a change means for the memories."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from mdmem.alerts.engine import alerts_of
from mdmem.checks.findings import Finding
from mdmem.checks.run import findings, missing_store
from mdmem.checks.scan import Scan
from mdmem.code.code_file import pins_code
from mdmem.code.paths import covers
from mdmem.git.log import last_authors, uncommitted_paths
from mdmem.index.past import submodule_warnings
from mdmem.model.alerts import Severity, is_severe_enough
from mdmem.reader.reader import Reader
from mdmem.review.base import find_base
from mdmem.review.change import Change
from mdmem.review.code_rules import broken_rules, weakened_rules
from mdmem.review.edits import action_between, confirming_agent, is_reworded
from mdmem.review.evidence import Brief, ExplainedAlert
from mdmem.review.outdated import accepted_code, caused_alerts, unseen_code
from mdmem.review.report import MemoryChange, Outdated, Relevant, Reversal, Review
from mdmem.ties.diffs import CodeDiff

_RULE_TYPES = ("decision", "anti_pattern")
_MOST_SEARCHED_FOR_SIMILAR = 200


def review(reader: Reader, revision: str | None = None, severity: Severity = "low", *, private: bool = False) -> Review:
    base = find_base(reader.workspace, revision)
    change = Change(base, reader.at(base.commit), reader.shared())
    caused, changes = caused_alerts(change), tuple(_memory_changes(change))
    alerts = tuple(each for each in caused if is_severe_enough(each.alert.severity, severity))
    broken = broken_rules(change, reader if private else change.after)
    listed = {each.memory.path for group in (alerts, changes, broken.matches) for each in group}
    new = tuple(each for each in _new_findings(change, caused) if is_severe_enough(each.severity, severity))
    warnings = [
        *change.after.warnings(problems=False),
        *missing_store(change.after),
        *submodule_warnings(reader.workspace),
        *broken.warnings,
    ]
    if sum(each.action == "added" for each in changes) > _MOST_SEARCHED_FOR_SIMILAR:
        warnings.append(f"similar memories were looked up for the first {_MOST_SEARCHED_FOR_SIMILAR} new ones.")
    return Review(
        base.name,
        base.commit,
        stale=_by_memory(alerts),
        reversals=tuple(_reversals(change)),
        changes=changes,
        standing=tuple(_standing(change, but=listed)),
        findings=new,
        warnings=tuple(warnings),
        alerts=alerts,
        not_checked=tuple(dict.fromkeys((*unseen_code(change), *_unseen_memories(change), *broken.not_checked))),
        broken_rules=broken.matches,
        weakened_rules=tuple(weakened_rules(change)),
    )


def _by_memory(alerts: tuple[ExplainedAlert, ...]) -> tuple[Outdated, ...]:
    code: dict[Brief, list[CodeDiff]] = {}
    for each in alerts:
        code.setdefault(each.memory, []).extend(filter(None, [each.code]))
    return tuple(Outdated(memory, tuple(diffs)) for memory, diffs in code.items())


def _unseen_memories(change: Change) -> Iterator[str]:
    for problem in (*change.before.snapshot.problems, *change.after.snapshot.problems):
        if problem.kind == "unseen":
            yield f"{problem.path}: {problem.message}"


def _reversals(change: Change) -> Iterator[Reversal]:
    for new, replaced in change.after.lineage.predecessors.items():
        known = change.before.lineage.predecessors.get(change.origins.get(new, -1), ())
        for old in replaced:
            if old != new and change.origins.get(old) not in known:
                yield Reversal(*_briefs(change, [old, new]))


def _memory_changes(change: Change) -> Iterator[MemoryChange]:
    before, after, brief = change.before, change.after, change.explainer.brief
    authors = last_authors(change.repo, change.base.commit, change.base.head, after.workspace.shared_folders)
    # An uncommitted edit has no author yet, whoever last committed the file.
    for path in uncommitted_paths(change.repo) if authors else ():
        authors.pop(path, None)
    looked_up = 0
    for doc in (doc for path, doc in after.by_path.items() if path in change.touched):
        old, new = change.earlier(doc), after.snapshot.document(doc).memory
        if not (action := action_between(old, new)):
            continue
        agent = confirming_agent(old, new)
        entry = MemoryChange(
            brief(new), action, authors.get(new.path), confirmed_by=agent and change.explainer.redacted(agent)[:80]
        )
        if old and action in ("edited", "confirmed"):
            was_superseded = before.lineage.is_superseded(change.origins[doc])
            successors = _briefs(change, after.lineage.current(doc) if was_superseded else [])
            entry = entry._replace(accepted=tuple(accepted_code(change, old, new)), superseded_by=successors)
        if (old is None or is_reworded(old, new)) and (looked_up := looked_up + 1) <= _MOST_SEARCHED_FOR_SIMILAR:
            similar = after.similar(new) if old is None else []
            conflicts = alerts_of(after).conflicts.of_new(new, similar) if doc in after.current else []
            entry = entry._replace(similar=_briefs(change, similar), conflicts=_briefs(change, conflicts))
        yield entry
    kept = set(change.origins.values())
    for path, doc in before.by_path.items():
        if doc not in kept and path in change.touched and not after.checkout.is_file(path):
            yield MemoryChange(brief(before.memory(doc)), "deleted", authors.get(path))


def _standing(change: Change, but: set[str]) -> Iterator[Relevant]:
    @cache
    def covered(pattern: str) -> list[str]:
        if pattern in change.touched:
            return [pattern]
        return [path for path in code if covers(pattern, path)] if change.may_touch(pattern) else []

    after, explainer = change.after, change.explainer
    code = [path for path in change.touched if path not in after.by_path and path not in change.before.by_path]
    found = []
    for doc in after.current:
        row = after.rows[doc]
        if (row.type in _RULE_TYPES or row.pinned) and row.files and row.path not in but:
            # In an included file, a plain `files` key may mean something else.
            statuses = [
                each for each in alerts_of(after).ties(doc) if pins_code(each.tie) or not after.is_included(doc)
            ]
            patterns = filter(None, (path for each in statuses for path in (each.tie.path, each.moved_to)))
            if paths := {path for pattern in patterns for path in covered(pattern)}:
                # The first is annotated, which a file that is gone cannot be.
                touched = sorted(paths, key=lambda path: (not after.checkout.is_file(path), path))
                found.append((not row.pinned, -row.created, row.path, doc, tuple(touched)))
    for *_, doc, files in sorted(found):
        alerts = (each for each in alerts_of(after).of(doc) if each.makes_stale)
        yield Relevant(explainer.brief(after.memory(doc)), files, tuple(alerts))


def _new_findings(change: Change, caused: list[ExplainedAlert]) -> Iterator[Finding]:
    before, after = change.before, change.after
    reported = {(each.memory.path, each.alert.rule, each.alert.subject) for each in caused}
    tied = {each.memory.path for each in caused if each.code}

    def is_covered(finding: Finding) -> bool:
        """Tell whether the review reports this elsewhere, or the change reworded the memory along with its code."""
        if finding.rule == "possible-conflict" or (finding.path, finding.rule, finding.subject) in reported:
            return True
        if finding.rule not in ("stale-tie", "changed-value") or not finding.alert:
            return False
        doc = after.by_path[finding.path]
        old = change.earlier(doc)
        is_settled = old and is_reworded(old, after.memory(doc)) and not finding.alert.replacement
        return finding.path in tied or bool(is_settled and finding.severity == "low")

    now = [each for each in findings(Scan(after, read=change.touched, followed=after.by_path)) if not is_covered(each)]
    old_paths = {after.rows[new].path: before.rows[old].path for new, old in change.origins.items()}
    paths = {old_paths.get(finding.path, finding.path) for finding in now}
    earlier = findings(Scan(before, read=paths, followed=paths)) if now else []
    known = Counter((finding.path, *finding.identity) for finding in earlier)
    for finding in sorted(now, key=lambda finding: (finding.level, finding.severity)):
        key = (old_paths.get(finding.path, finding.path), *finding.identity)
        known[key] -= 1
        # The index of a commit does not report what it leaves out, such as a symlink.
        if known[key] < 0 and (finding.rule != "unreadable" or finding.path in change.touched):
            yield finding


def _briefs(change: Change, docs: list[int]) -> tuple[Brief, ...]:
    return tuple(change.explainer.brief(change.after.memory(doc)) for doc in docs)
