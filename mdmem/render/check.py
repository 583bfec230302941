"""The findings of a check: for a terminal, as GitHub's annotations, and as SARIF."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from mdmem.checks.findings import CheckReport, Finding
from mdmem.checks.rules import RULES
from mdmem.model.version import __version__
from mdmem.render.code_rules import count_text, gap_lines, match_line
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line, plain, without_commands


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
        f" {counted(report.records, 'record')} of the past, such as plans, raised no alerts." if report.records else ""
    )
    claims = f" Compared {counted(report.claims.checked, 'claim')} with the code"
    if report.claims.unchecked:
        claims += f"; {counted(report.claims.unchecked, 'line')} could not be checked: see `mdmem audit`"
    return f"Checked {checked}: {found}.{claims}.{records}"


def finding_text(finding: Finding, paint: Paint = NO_COLOUR) -> str:
    level = paint(finding.level, "red" if finding.level == "error" else "yellow")
    return f"{one_line(finding.path)}:{finding.line}: {level}: {one_line(finding.message)}"


def check_annotations(report: CheckReport) -> Iterator[str]:
    return map(finding_annotation, report.findings)


def finding_annotation(finding: Finding) -> str:
    level = "notice" if finding.rule == "possible-conflict" else finding.level
    return annotation(level, finding.path, finding.line, f"mdmem check: {finding.rule}", finding.message)


def annotation(level: str, path: str, line: int, title: str, message: str) -> str:
    def data(text: str) -> str:
        return without_commands(plain(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")))

    def value(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    return f"::{level} file={value(path)},line={line},title={value(title)}::{data(message)}"


def check_sarif(report: CheckReport) -> dict[str, Any]:
    rules = [{"id": name, "shortDescription": {"text": rule.summary}} for name, rule in RULES.items()]
    notifications = [{"level": "warning", "message": _sarif_message(text)} for text in report.warnings]
    run = {
        "tool": {"driver": {"name": "mdmem", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_sarif_result, report.findings)),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_result(finding: Finding) -> dict[str, Any]:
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
        "properties": {name: facts[name] for name in ("severity", "subject", "commit") if facts[name]},
    }


def _sarif_message(text: str) -> dict[str, str]:
    """SARIF reads `[text](target)` as a link, and braces as a placeholder."""
    escapes = {"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": one_line(text).translate(str.maketrans(escapes))}
