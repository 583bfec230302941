"""The queue of alerts, as text."""

from mdmem.render.alerts import claim_lines, code_state, evidence_lines, painted_diff
from mdmem.render.terminal import NO_COLOUR, Paint, counted, without_commands
from mdmem.review.triage import Queue, QueueItem


def queue_text(queue: Queue, paint: Paint = NO_COLOUR) -> str:
    total = f"{counted(queue.total, 'alert')}, {queue.high:,} high." if queue.total else "No alerts."
    return "\n\n".join([*(item_text(item, paint) for item in queue.items), total])


def item_text(item: QueueItem, paint: Paint = NO_COLOUR, left: int = 0) -> str:
    explained = item.explained
    alert, code = explained.alert, explained.code
    lines = list(claim_lines(explained, paint))
    if left:
        lines[0] = f"{paint(f'[{left:,} left]', 'bold')} {lines[0]}"
    if alert.commit and alert.event != "gone":
        cause = f'since {alert.commit[:7]} "{explained.commit_title}"'
        lines.append(f"  {paint(cause, 'dim')}")
    if evidence := evidence_lines(explained):
        lines.append(f"  {paint(code_state(code) if code else alert.path, 'dim')}")
        lines += [f"    {line}" for line in painted_diff(evidence, paint)]
    return without_commands("\n".join(lines))
