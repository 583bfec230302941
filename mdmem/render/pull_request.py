"""A review for a pull request: markdown for a comment or a job summary, and GitHub's annotations."""

import re
from collections.abc import Iterator, Sequence

from mdmem.checks.findings import Finding
from mdmem.render.review import (
    NOTHING_TO_REPORT,
    TITLES,
    code_state,
    compared_with,
    done_by,
    short_diff,
    touched_files,
    what_to_do,
)
from mdmem.render.terminal import counted, one_line, plain, without_commands
from mdmem.review.report import Brief, MemoryChange, Outdated, Relevant, Reversal, Review

# GitHub refuses a comment of more than 65,536 characters.
_GROUP_BUDGET = 12_000
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "@": "@&#8203;"}
_MARKUP = re.compile(r"[\\`*_\[\]#~$&<>|@]")


def review_markdown(review: Review) -> str:
    groups = {
        "stale": [_outdated(each) for each in review.stale],
        "reversals": [_reversal(each) for each in review.reversals],
        "changes": [_change(each) for each in review.changes],
        "standing": [_relevant(each) for each in review.standing],
        "findings": [_finding(each) for each in review.findings],
    }
    blocks = []
    for name, items in groups.items():
        if items:
            table = ["| Was | Now |", "|---|---|"] if name == "reversals" else []
            blocks += [f"### {TITLES[name]} ({len(items)})", "\n".join([*table, *_within_budget(items)])]
    footer = _escaped(compared_with(review))
    return without_commands("\n\n".join(["## Memory review", *(blocks or [NOTHING_TO_REPORT]), footer]))


def review_annotations(review: Review, *, strict: bool = False) -> Iterator[str]:
    """Changed code is annotated where it stands, so that the note shows in the diff."""
    for outdated in review.stale:
        memory = outdated.memory
        for code in outdated.code:
            place = code.lookalike.path if code.lookalike else code.status.moved_to or code.status.tie.path
            path = place if code.line else memory.path
            message = f'{code_state(code)} is tied to "{memory.title}" ({memory.path}). {what_to_do(outdated)}'
            yield _annotation("error" if strict else "warning", path, code.line or 1, TITLES["stale"], message)
    for finding in review.findings:
        yield _annotation(finding.level, finding.path, finding.line, f"mdmem check: {finding.rule}", finding.message)
    for old, new in review.reversals:
        yield _annotation(
            "notice", new.path, 1, TITLES["reversals"], f'"{new.title}" replaces "{old.title}" ({old.path}).'
        )
    for memory, touched in review.standing:
        message = f"{memory.title} ({memory.path}). {memory.what or memory.why}".strip()
        yield _annotation("notice", touched[0], 1, f"Standing {memory.type.replace('_', '-')}", message)


def _annotation(level: str, path: str, line: int, title: str, message: str) -> str:
    def data(text: str) -> str:
        return without_commands(plain(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")))

    def value(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    return f"::{level} file={value(path)},line={line},title={value(title)}::{data(message)}"


def _within_budget(items: Sequence[str]) -> Iterator[str]:
    spent = 0
    for shown, item in enumerate(items):
        spent += len(item) + 1
        if spent > _GROUP_BUDGET:
            yield f"\nLeft out: {counted(len(items) - shown, 'more item')}. `mdmem review` shows all."
            return
        yield item


def _outdated(outdated: Outdated) -> str:
    lines = _item(outdated.memory)
    for code in outdated.code:
        lines.append(f"  - {_code(code_state(code))}")
        if diff := [plain(line) for line in short_diff(code)]:
            fence = "`" * max(3, _longest_backticks("\n".join(diff)) + 1)
            lines += [f"    {line}" for line in (f"{fence}diff", *diff, fence)]
    return "\n".join([*lines, f"  - {what_to_do(outdated, _code)}"])


def _reversal(reversal: Reversal) -> str:
    def cell(memory: Brief) -> str:
        texts = (memory.what, memory.why and f"Why: {memory.why}")
        return "<br>".join([_title(memory), *map(_escaped, filter(None, texts))])

    return f"| {cell(reversal.old)} | {cell(reversal.new)} |"


def _change(change: MemoryChange) -> str:
    similar = (f"  - Similar to {_title(other)}" for other in change.similar)
    return "\n".join([f"- {_title(change.memory)}, {_escaped(done_by(change))}: {_code(change.memory.path)}", *similar])


def _relevant(relevant: Relevant) -> str:
    return "\n".join([*_item(relevant.memory), f"  - Covers {_escaped(touched_files(relevant))}"])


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
