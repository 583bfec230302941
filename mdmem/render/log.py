"""A memory's history, and what `confirm` did, as text."""

from mdmem.model.drafts import Written
from mdmem.model.validity import state_of
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line
from mdmem.review.log import ChainLink, Log
from mdmem.review.memory_history import LogEntry

_STATES = {
    "private": "It is private, so git has no record of it.",
    "uncommitted": "Its present content is not committed.",
    "branch": "Its present content is not on the default branch.",
    "merged": "Its present content is on the default branch.",
    "deleted": "It has been deleted.",
}


def log_text(log: Log, paint: Paint = NO_COLOUR) -> str:
    memory = log.memory
    header = [f"{paint(memory.title, 'bold')} ({memory.id})", paint(memory.path, "cyan"), _STATES[log.review]]
    chain = [paint("Reversals, oldest first", "bold"), *(_link(link, memory.path, paint) for link in log.chain)]
    blocks = (header, [_entry(entry, paint) for entry in log.commits], chain if log.chain else [])
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def confirmed_text(written: Written) -> str:
    memory = written.memory
    stamped = sum(bool(tie.hash) for tie in memory.files)
    ties = f" ({counted(stamped, 'tie')} stamped)" if stamped and written.changed else ""
    return one_line(f"{'Confirmed' if written.changed else 'Already confirmed:'} {memory.id} {memory.path}{ties}")


def _entry(entry: LogEntry, paint: Paint) -> str:
    action = entry.action
    if entry.old_path:
        action += f" from {entry.old_path}" if action == "renamed" else f" and renamed from {entry.old_path}"
    when = entry.date[:16].replace("T", " ")
    return f"{paint(entry.commit[:10], 'yellow')}  {when}  {one_line(f'{action} by {entry.author}: {entry.subject}')}"


def _link(link: ChainLink, asked: str, paint: Paint) -> str:
    memory = link.memory
    state = state_of(memory, superseded=link.superseded)
    state = "private" if state == "current" and memory.private else state
    added = f", added by {link.added.author} in {link.added.commit[:10]}" if link.added else ""
    facts = paint(f"({state}{added})", "dim")
    return (
        f"{'*' if memory.path == asked else ' '} {memory.id}  {memory.created.date()}  {one_line(memory.title)} {facts}"
    )
