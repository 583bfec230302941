"""A review for a pull request: markdown for a comment or a job summary, and GitHub's annotations."""

import re
from collections.abc import Iterator, Sequence

from mdmem.checks.findings import Finding
from mdmem.model.remedies import Command, Message
from mdmem.model.rule_matches import RuleMatch
from mdmem.render.alerts import cause_text, code_state, evidence_lines, what_to_do
from mdmem.render.annotations import GitHubAnnotation, workflow_lines
from mdmem.render.check import finding_annotation
from mdmem.render.review import (
    NOTHING_TO_REPORT,
    TITLES,
    accepted_lines,
    by_cause,
    by_pattern,
    compared_with,
    done_by,
    related,
    touched_files,
    weakening,
)
from mdmem.render.terminal import counted, one_line, plain, without_commands
from mdmem.review.evidence import Brief, ExplainedAlert
from mdmem.review.report import MemoryChange, Relevant, Reversal, Review

# GitHub refuses a comment of more than 65,536 characters. They are counted here as UTF-16 does, which is never less.
_TOTAL_BUDGET, _GROUP_BUDGET = 60_000, 12_000
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "@": "@&#8203;"}
_MARKUP = re.compile(r"[\\`*_\[\]#~$&<>|@]")


def review_markdown(review: Review) -> str:
    groups = {
        "broken_rules": [item for group in by_pattern(review) for item in _broken_rule(group)],
        "weakened_rules": [
            f"- {_title(each.memory)}: {weakening(each, _code, _escaped)}" for each in review.weakened_rules
        ],
        "stale": [item for group in by_cause(review) for item in _alerts(group)],
        "not_checked": [f"- {_escaped(each)}" for each in review.not_checked],
        "reversals": [_reversal(each) for each in review.reversals],
        "changes": [_change(each) for each in review.changes],
        "standing": [_relevant(each) for each in review.standing],
        "findings": [_finding(each) for each in review.findings],
    }
    blocks, budget = [], min(_GROUP_BUDGET, _TOTAL_BUDGET // max(1, sum(map(bool, groups.values()))))
    for name, items in groups.items():
        if items:
            table = ["| Was | Now |", "|---|---|"] if name == "reversals" else []
            blocks += [
                f"### {TITLES[name]} ({len(getattr(review, name))})",
                "\n".join([*table, *_within_budget(items, budget)]),
            ]
    footer = _escaped(compared_with(review))
    return without_commands("\n\n".join(["## Memory review", *(blocks or [NOTHING_TO_REPORT]), footer]))


def review_annotations(review: Review, *, strict: bool = False) -> Iterator[str]:
    return workflow_lines(_annotations(review, strict))


def _annotations(review: Review, strict: bool) -> Iterator[GitHubAnnotation]:
    """Changed code is annotated where it stands, so that the note shows in the diff."""
    for match in review.broken_rules:
        message = f"{match.alert.message} ({match.memory.path})"
        yield GitHubAnnotation("error" if strict else "warning", match.path, match.line, "mdmem: broken-rule", message)
    for rule in review.weakened_rules:
        yield GitHubAnnotation(
            "warning", rule.memory.path, 1, TITLES["weakened_rules"], f'"{rule.memory.title}": {weakening(rule)}.'
        )
    for explained in review.alerts:
        memory, alert, code = explained.memory, explained.alert, explained.code
        path, line = memory.path, alert.line
        if code and code.line:
            path, line = (
                code.lookalike.path if code.lookalike else code.status.moved_to or code.status.tie.path,
                code.line,
            )
        message = f'"{memory.title}" ({memory.path}): {alert.message}. {what_to_do(explained)}'
        yield GitHubAnnotation(
            "error" if strict else "warning", path, line, f"{TITLES['stale']} ({alert.severity})", message
        )
    for text in review.not_checked:
        yield GitHubAnnotation(
            "error" if strict else "warning", text.partition(": ")[0], 1, TITLES["not_checked"], text
        )
    yield from map(finding_annotation, review.findings)
    for change in review.changes:
        for other in change.conflicts:
            yield GitHubAnnotation(
                "notice", change.memory.path, 1, "Possible conflict", f'With "{other.title}" ({other.path}).'
            )
    for old, new in review.reversals:
        yield GitHubAnnotation(
            "notice", new.path, 1, TITLES["reversals"], f'"{new.title}" replaces "{old.title}" ({old.path}).'
        )
    for memory, touched, alerts in review.standing:
        message = f"{memory.title}{' [stale]' if alerts else ''} ({memory.path}). {memory.what or memory.why}".strip()
        yield GitHubAnnotation("notice", touched[0], 1, f"Standing {memory.type.replace('_', '-')}", message)


def _within_budget(items: Sequence[str], budget: int) -> Iterator[str]:
    spent = 0
    for shown, item in enumerate(items):
        spent += len(without_commands(item).encode("utf-16-le", "replace")) // 2 + 1
        if spent > budget:
            yield f"\nLeft out: {counted(len(items) - shown, 'more item')}. `mdmem review` shows all."
            return
        yield item


def _alerts(group: list[ExplainedAlert]) -> Iterator[str]:
    """One item for each alert. The first opens with their cause."""
    lines, shown = [f"- **{group[0].alert.severity.title()}:** {_code(cause_text(group[0]))}"], None
    for explained in group:
        memory = explained.memory
        lines += [f"  - {_title(memory)} {_code(memory.path)}", f"    - {_escaped(explained.alert.message)}"]
        lines += [f"    - Says: {_escaped(explained.claim)}"] if explained.claim != memory.title else []
        lines.append(f"    - {_with_commands(what_to_do(explained))}")
        if (evidence := evidence_lines(explained)) != shown:
            lines += _diff_block(shown := evidence, "      ")
        yield "\n".join(lines)
        lines = []


def _broken_rule(group: list[RuleMatch]) -> Iterator[str]:
    """One item for each match. The first opens with the rule."""
    alert, memory = group[0].alert, group[0].memory
    lines = [f"- `{alert.rule}` **{_escaped(memory.title)}** {_code(memory.path)} forbids {_code(alert.subject)}"]
    lines += [f"  - Why: {_escaped(alert.old)}"] if alert.old else []
    for match in group:
        yield "\n".join([*lines, f"  - {_code(f'{match.path}:{match.line}')} {match.text and _code(match.text)}"])
        lines = []


def _with_commands(message: str) -> str:
    parts = message.parts if isinstance(message, Message) else (message,)
    return "".join(_code(part.shell_line()) if isinstance(part, Command) else str(part) for part in parts)


def _diff_block(lines: list[str], margin: str) -> list[str]:
    diff = [plain(line) for line in lines]
    fence = "`" * max(3, _longest_backticks("\n".join(diff)) + 1)
    return [margin + line for line in (f"{fence}diff", *diff, fence)] if diff else []


def _reversal(reversal: Reversal) -> str:
    def cell(memory: Brief) -> str:
        texts = (memory.what, memory.why and f"Why: {memory.why}")
        return "<br>".join([_title(memory), *map(_escaped, filter(None, texts))])

    return f"| {cell(reversal.old)} | {cell(reversal.new)} |"


def _change(change: MemoryChange) -> str:
    lines = [f"- {_title(change.memory)}, {_escaped(done_by(change))}: {_code(change.memory.path)}"]
    lines += [f"  - {why.capitalize()} {_title(other)}" for why, other in related(change)]
    if change.accepted and (claim := change.memory.what or change.memory.why):
        lines.append(f"  - Says: {_escaped(claim)}")
    for code in change.accepted:
        lines += [f"  - Accepts {_code(code_state(code))}", *_diff_block(accepted_lines(code), "    ")]
    return "\n".join(lines)


def _relevant(relevant: Relevant) -> str:
    stale = (f"  - **Stale:** {_escaped(alert.message)}" for alert in relevant.alerts)
    return "\n".join([*_item(relevant.memory), f"  - Covers {_escaped(touched_files(relevant))}", *stale])


def _finding(finding: Finding) -> str:
    return f"- {_code(f'{finding.path}:{finding.line}')} **{finding.level}**: {_escaped(finding.message)}"


def _item(memory: Brief) -> list[str]:
    text = memory.what or memory.why
    return [f"- {_title(memory)} {_code(memory.path)}" + (f"<br>{_escaped(text)}" if text else "")]


def _title(memory: Brief) -> str:
    return f"**{_escaped(memory.title)}** ({_escaped(memory.type)}, `{memory.id}`)"


def _escaped(text: str) -> str:
    """One line that makes no markup, no HTML and no mention."""
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), one_line(text))


def _code(text: str) -> str:
    ticks = "`" * (_longest_backticks(text) + 1)
    padding = " " if len(ticks) > 1 else ""
    return f"{ticks}{padding}{one_line(text)}{padding}{ticks}"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
