"""A review, the findings of a check, and differences in code, for a terminal."""

from collections.abc import Callable, Iterable, Iterator

from mdmem.checks.findings import CheckReport, Finding
from mdmem.render.hits import tie_text
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line, plain, without_commands
from mdmem.review.report import Brief, MemoryChange, Outdated, Relevant, Review
from mdmem.ties.diffs import CodeDiff
from mdmem.ties.lookalikes import retie_command
from mdmem.ties.stamping import describe

NOTHING_TO_REPORT = "This change touches no memory, and no code that a decision or a pitfall covers."
TITLES = {
    "stale": "Code changed, memory not updated",
    "reversals": "Reversed",
    "changes": "Memories changed",
    "standing": "Standing decisions and pitfalls for these files",
    "findings": "New check findings",
}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_DIFF_LINES = 20
_FILES_NAMED = 3


def review_text(review: Review, paint: Paint = NO_COLOUR) -> str:
    groups = {
        "stale": _stale(review, paint),
        "reversals": _reversals(review, paint),
        "changes": _changes(review, paint),
        "standing": _standing(review, paint),
        "findings": (finding_text(finding, paint) for finding in review.findings),
    }
    blocks = [
        "\n".join([paint(f"{TITLES[name]} ({count})", "bold"), *(f"  {line}" for line in lines)])
        for name, lines in groups.items()
        if (count := len(getattr(review, name)))
    ]
    return without_commands("\n\n".join([paint(compared_with(review), "dim"), *(blocks or [NOTHING_TO_REPORT])]))


def check_text(report: CheckReport, paint: Paint = NO_COLOUR) -> str:
    """Only findings and fixes, one to a line, as editors and CI systems read them."""
    fixes = [one_line(f"{fix.path}:1: fixed: {fix.old} is now {fix.new}") for fix in report.fixed]
    return without_commands("\n".join([*fixes, *(finding_text(finding, paint) for finding in report.findings)]))


def check_summary(report: CheckReport) -> str:
    errors = sum(finding.level == "error" for finding in report.findings)
    found = f"{counted(errors, 'error')}, {counted(len(report.findings) - errors, 'warning')}"
    checked = counted(report.checked, "file") if report.of_files else counted(report.checked, "memory", "memories")
    return f"Checked {checked}: {found if report.findings else 'all is well'}."


def finding_text(finding: Finding, paint: Paint = NO_COLOUR) -> str:
    level = paint(finding.level, "red" if finding.level == "error" else "yellow")
    return f"{one_line(finding.path)}:{finding.line}: {level}: {one_line(finding.message)}"


def code_diff_text(code: CodeDiff, paint: Paint = NO_COLOUR) -> str:
    if not code.diff:
        reason = "its code is the same" if code.commit else "git's history lacks the code as last confirmed"
        return paint(f"{code_state(code)}: no diff, since {reason}.", "dim")
    title = paint(f"{code_state(code)}, since it was last confirmed (as in {code.commit[:10]}):", "bold")
    return "\n".join([title, *_painted(code.diff.split("\n"), paint)])


def code_state(code: CodeDiff) -> str:
    return tie_text(code.status) + (f", perhaps now {one_line(describe(code.lookalike))}" if code.lookalike else "")


def compared_with(review: Review) -> str:
    return f"Compared with {review.base} (merge base {review.merge_base[:10]})."


def short_diff(code: CodeDiff) -> list[str]:
    lines = code.diff.split("\n")[1:] if code.diff and (code.lookalike or code.status.state != "missing") else []
    return lines[:_DIFF_LINES] + (["… the rest is left out"] if len(lines) > _DIFF_LINES else [])


def what_to_do(outdated: Outdated, as_code: Callable[[str], str] = "`{}`".format) -> str:
    missing = [code for code in outdated.code if code.status.state == "missing"]
    if missing and all(code.lookalike for code in missing):
        reties = (
            retie_command(outdated.memory.id, code.status.tie, describe(code.lookalike))
            for code in missing
            if code.lookalike
        )
        commands = " && ".join(command.shell_line() for command in reties)
        return f"If it holds for that code, run {as_code(one_line(commands))}. If not, supersede or archive it."
    if missing:
        return "Tie it to other code, supersede it or archive it."
    return f"If it still holds, run `mdmem confirm {outdated.memory.id}`. If not, supersede it, or edit and confirm it."


def strict_failure(review: Review) -> str:
    return f"this change alters the code of {counted(len(review.stale), 'memory', 'memories')} that it does not update."


def done_by(change: MemoryChange) -> str:
    return f"{change.action} by {change.author}" if change.author else f"{change.action}, not committed"


def touched_files(relevant: Relevant) -> str:
    more = len(relevant.touched) - _FILES_NAMED
    return ", ".join(relevant.touched[:_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")


def _stale(review: Review, paint: Paint) -> Iterator[str]:
    for outdated in review.stale:
        yield from _memory(outdated.memory, paint)
        for code in outdated.code:
            yield f"  {paint(code_state(code), 'red')}"
            yield from (f"    {line}" for line in _painted(short_diff(code), paint))
        yield f"  {paint(what_to_do(outdated), 'dim')}"


def _reversals(review: Review, paint: Paint) -> Iterator[str]:
    for reversal in review.reversals:
        for label, memory in (("was", reversal.old), ("now", reversal.new)):
            yield f"{label}: {_title(memory, paint)}"
            yield from (f"     {one_line(text)}" for text in (memory.what, memory.why and f"Why: {memory.why}") if text)


def _changes(review: Review, paint: Paint) -> Iterator[str]:
    for change in review.changes:
        yield _title(change.memory, paint)
        yield f"  {one_line(done_by(change))}: {paint(change.memory.path, 'cyan')}"
        yield from (f"  {paint('similar to', 'yellow')} {_title(other, paint)}" for other in change.similar)


def _standing(review: Review, paint: Paint) -> Iterator[str]:
    for relevant in review.standing:
        yield from _memory(relevant.memory, paint)
        yield f"  covers {one_line(touched_files(relevant))}"


def _memory(memory: Brief, paint: Paint) -> Iterator[str]:
    yield _title(memory, paint)
    yield f"  {paint(memory.path, 'cyan')}"
    yield from (f"  {one_line(text)}" for text in (memory.what or memory.why,) if text)


def _title(memory: Brief, paint: Paint) -> str:
    return f"{one_line(memory.title)} {paint(f'({memory.type}, {memory.id})', 'dim')}"


def _painted(lines: Iterable[str], paint: Paint) -> Iterator[str]:
    for line in lines:
        style = _DIFF_STYLES.get(line[:1])
        yield paint(line.expandtabs(4), style) if style else plain(line.expandtabs(4))
