"""`check`: everything that should stop a memory from being merged, or make someone look at it."""

import os
from collections.abc import Mapping, Sequence

from mdmem.alerts.engine import alerts_of
from mdmem.checks.findings import CheckReport, Finding
from mdmem.checks.repairs import renamed_in_pages
from mdmem.checks.rules import RULES, Rule
from mdmem.checks.scan import Scan
from mdmem.checks.targets import Targets, find_targets
from mdmem.forbidding.rules import rules_of
from mdmem.forbidding.survey import survey
from mdmem.git.trees import tracked_files_named
from mdmem.model.alerts import Severity, is_severe_enough
from mdmem.model.remedies import Command, Message
from mdmem.reader.reader import Reader
from mdmem.text.secrets import redact
from mdmem.writing.fixing import Fix, fix_moved_paths, fix_pages


def check(
    reader: Reader,
    paths: Sequence[str | os.PathLike[str]] = (),
    *,
    fix: bool = False,
    strict: bool = False,
    severity: Severity = "low",
    matches: bool = False,
) -> CheckReport:
    fixed, unfixed = _fix(reader, paths) if fix else ([], [])
    shared = reader.shared()
    targets = find_targets(shared, paths) if paths else Targets(set(shared.by_path), {}, set(), [])
    named = {*targets.memories, *targets.others}
    found = findings(Scan(shared, read=targets.memories, followed=targets.memories, others=targets.others), severity)
    records = shared.records.among(shared.by_path[each] for each in named & shared.by_path.keys())
    return CheckReport(
        len(named) if paths else len(shared.rows),
        tuple(each for each in found if each.path in named or not paths),
        strict,
        tuple(fixed),
        rules=() if paths else survey(shared, [rule.memory for rule in rules_of(shared)], None if matches else 0),
        warnings=(
            *shared.warnings(problems=False),
            *unfixed,
            *targets.warnings,
            *([] if paths else missing_store(shared)),
        ),
        of_files=bool(paths),
        records=len(targets.records) + len(records),
        claims=alerts_of(shared).claim_counts,
    )


def _fix(reader: Reader, paths: Sequence[str | os.PathLike[str]]) -> tuple[list[Fix], list[str]]:
    """Outside the store, only the files that were named are changed."""
    shared = reader.shared()
    targets = find_targets(shared, paths) if paths else None
    in_pages, page_warnings = fix_pages(shared, renamed_in_pages(shared, targets)) if targets else ([], [])
    fixed, warnings = fix_moved_paths(shared, targets.memories if targets else None)
    warnings = [*reader.snapshot.report.warnings, *page_warnings, *warnings]
    reader.refresh()
    return [*in_pages, *fixed], warnings


def findings(scan: Scan, severity: Severity = "low", rules: Mapping[str, Rule] = RULES) -> list[Finding]:
    """In the order of the files."""
    patterns = scan.workspace.config.redact_patterns

    def redacted(text: str) -> str:
        # A message can quote a memory, and ends up in the log of a build.
        safe, kinds = redact(text, patterns)
        return safe if kinds else text

    found = {
        each._replace(rule=name, message=redacted(each.message), subject=redacted(each.subject))
        for name, rule in rules.items()
        for each in rule.find(scan)
        if is_severe_enough(each.severity, severity)
        and not scan.is_dismissed(each.path, name, each.subject, each.line, each.severity)
    }
    return sorted(found, key=lambda each: (each.path, each.line, each.level, each.rule, each.column, each.message))


def missing_store(reader: Reader) -> list[str]:
    """Warn if there is no store here. Otherwise a CI job in the wrong folder would always pass."""
    workspace, repo = reader.workspace, reader.workspace.repo
    if reader.rows or (workspace.root / workspace.store).is_dir():
        return []
    here = workspace.relative(workspace.config_path)
    others = [path for path in tracked_files_named(repo, workspace.config_path.name) if path != here] if repo else []
    remedy = f"Run this in the folder of {others[0]}." if others else Message(Command("init"), " makes one.")
    return [Message(f"there is no store at {workspace.store}/. ", remedy)]
