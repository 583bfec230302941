"""Alerts with their evidence, and differences in code, for a terminal."""

from collections.abc import Iterable, Iterator

from mdmem.model.remedies import Command, Message
from mdmem.render.hits import tie_text
from mdmem.render.terminal import NO_COLOUR, Paint, one_line, plain
from mdmem.review.evidence import Brief, ExplainedAlert
from mdmem.ties.diffs import CodeDiff
from mdmem.ties.lookalikes import retie_command

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def code_diff_text(code: CodeDiff, paint: Paint = NO_COLOUR) -> str:
    if not code.diff:
        reason = "its code is the same" if code.commit else "git's history lacks the code as last confirmed"
        return paint(f"{code_state(code)}: no diff, since {reason}.", "dim")
    version = f" (as in {code.commit[:10]})" if code.commit else ""
    title = paint(f"{code_state(code)}, since it was last confirmed{version}:", "bold")
    return "\n".join([title, *painted_diff(code.diff.split("\n"), paint)])


def code_state(code: CodeDiff) -> str:
    return tie_text(code.status) + (f", perhaps now {one_line(code.lookalike.label)}" if code.lookalike else "")


def cause_text(explained: ExplainedAlert) -> str:
    """What changed, and in which commit."""
    alert, code = explained.alert, explained.code
    lost = f"`{alert.subject}` is gone" if alert.rule == "dead-mention" else alert.path or alert.subject
    what = code_state(code) if code else lost
    return f'{what}, by {alert.commit[:7]} "{explained.commit_title}"' if alert.commit else what


def evidence_lines(explained: ExplainedAlert) -> list[str]:
    """Return the lines that show the evidence. Code that is simply gone gets no diff."""
    code = explained.code
    if not explained.diff or (code and code.status.state == "missing" and not code.lookalike):
        return []
    return explained.diff.split("\n")[1 if explained.diff.startswith("@@") else 0 :]


def what_to_do(explained: ExplainedAlert) -> str:
    memory, code = explained.memory, explained.code
    if code and code.status.state == "missing" and code.lookalike:
        command = retie_command(memory.id, code.status.tie, code.lookalike.label)
        return Message("If it holds for that code, run ", command, ". If not, supersede or archive it.")
    if code and code.status.state == "missing":
        return "Tie it to other code, supersede it or archive it."
    if not (code or explained.alert.tie) and explained.alert.rule not in ("expired", "possible-conflict"):
        return "Correct its text, supersede it or archive it."
    return Message("If it still holds, run ", Command("confirm", memory.id), ". If not, correct or supersede it.")


def claim_lines(explained: ExplainedAlert, paint: Paint) -> Iterator[str]:
    """Name the memory and the alert's place in it, and quote the sentence unless it is the title."""
    memory, alert = explained.memory, explained.alert
    yield brief_title(memory, paint)
    yield f"  {paint(f'{memory.path}:{alert.line}', 'cyan')}"
    if explained.claim != memory.title:
        yield f"  > {one_line(explained.claim)}"
    yield f"  {paint(f'{alert.severity}:', 'red' if alert.severity == 'high' else 'yellow')} {one_line(alert.message)}"


def brief_title(memory: Brief, paint: Paint) -> str:
    return f"{one_line(memory.title)} {paint(f'({memory.type}, {memory.id})', 'dim')}"


def painted_diff(lines: Iterable[str], paint: Paint) -> Iterator[str]:
    for line in lines:
        style = _DIFF_STYLES.get(line[:1])
        yield paint(line.expandtabs(4), style) if style else plain(line.expandtabs(4))
