"""The findings of a check: for a terminal, as GitHub's annotations, and as SARIF."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from mdmem.checks.findings import CheckReport, Finding
from mdmem.checks.rules import RULES
from mdmem.model.version import __version__
from mdmem.render.annotations import GitHubAnnotation, workflow_lines
from mdmem.render.code_rules import count_text, gap_lines, match_line
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line, without_commands


def check_text(report: CheckReport, paint: Paint = NO_COLOUR) -> str:
    """Only findings and fixes, one to a line, as editors and CI systems read them."""
    fixes = [one_line(f"{fix.path}:{fix.line}: fixed: {fix.old} is now {fix.new}") for fix in report.fixed]
    return without_commands("\n".join([*fixes, *(finding_text(finding, paint) for finding in report.findings)]))


def rules_text(report: CheckReport) -> str:
    """Each rule's count of old matches, and those that the report lists."""
    lines = []
    for rule in report.rules:
        lines.append(one_line(f'Rule {rule.memory.id} "{rule.memory.title}": {count_text(rule)}.'))
        lines += [f"  {line}" for line in (*map(match_line, rule.matches), *gap_lines(rule))]
    return without_commands("\n".join(lines))


def check_summary(report: CheckReport) -> str:
    errors = sum(finding.level == "error" for finding in report.findings)
    found = f"{counted(errors, 'error')}, {counted(len(report.findings) - errors, 'warning')}"
    checked = counted(report.checked, "file") if report.of_files else counted(report.checked, "memory", "memories")
    records = (
        f" Left out the claims of {counted(report.records, 'record')} of the past, such as a plan or a changelog."
        if report.records
        else ""
    )
    claims = f" Compared {counted(report.claims.checked, 'claim')} with the code"
    if report.claims.unchecked:
        claims += f"; {counted(report.claims.unchecked, 'line')} could not be checked: see `mdmem audit`"
    return f"Checked {checked}: {found}.{claims}.{records}"


def finding_text(finding: Finding, paint: Paint = NO_COLOUR) -> str:
    level = paint(finding.level, "red" if finding.level == "error" else "yellow")
    return f"{one_line(finding.path)}:{finding.line}: {level}: {one_line(finding.message)}"


def check_annotations(report: CheckReport) -> Iterator[str]:
    """The high ones come first, since only the first few are shown."""
    return workflow_lines(map(finding_annotation, sorted(report.findings, key=lambda each: each.severity != "high")))


def finding_annotation(finding: Finding) -> GitHubAnnotation:
    level = "notice" if finding.rule == "possible-conflict" else finding.level
    return GitHubAnnotation(level, finding.path, finding.line, f"mdmem check: {finding.rule}", finding.message)


def check_sarif(report: CheckReport) -> dict[str, Any]:
    rules = [_sarif_rule(name, rule.summary) for name, rule in RULES.items()]
    notifications = [{"level": "warning", "message": _sarif_message(text)} for text in report.warnings]
    run = {
        "tool": {"driver": {"name": "mdmem", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_sarif_result, report.findings, _fingerprints(report.findings))),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_rule(name: str, summary: str) -> dict[str, Any]:
    advice = (
        "The finding's message names the cause and what to do. If the note is right as it is, "
        f"`mdmem dismiss ID {name}` ends the finding. `mdmem check` repeats the check on your machine."
    )
    return {
        "id": name,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": f"{summary} mdmem found this in the notes that the repository keeps as markdown."},
        "help": {"text": f"{summary} {advice}", "markdown": f"{summary}\n\n{advice}"},
    }


def _fingerprints(findings: Iterable[Finding]) -> Iterator[str]:
    """Code scanning follows a finding from commit to commit by this value, so it omits the line and the message."""
    seen = Counter[str]()
    for finding in findings:
        digest = hashlib.sha256(ascii((finding.path, finding.identity)).encode()).hexdigest()[:16]
        seen[digest] += 1
        yield f"{digest}:{seen[digest]}"


def _sarif_result(finding: Finding, fingerprint: str) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    facts = finding.to_dict()
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": "note" if finding.alert and finding.severity == "low" else finding.level,
        "message": _sarif_message(finding.message),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {name: facts[name] for name in ("severity", "subject", "commit") if facts[name]},
    }


def _sarif_message(text: str) -> dict[str, str]:
    """SARIF reads `[text](target)` as a link, and braces as a placeholder."""
    escapes = {"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": one_line(text).translate(str.maketrans(escapes))}
