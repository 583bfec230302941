"""The answer of `why` as text: a few lines for each memory, commit and session."""

import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING

from mdmem.model.pulls import PullRequest
from mdmem.model.remedies import Argument, Message
from mdmem.model.results import Hit
from mdmem.model.stores import PULLS, store_mark
from mdmem.render.hits import SHORT_COMMIT, alert_lines, heading, shown_id, tie_lines
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line

if TYPE_CHECKING:
    from mdmem.why.report import ShapingCommit, Why

_WIDTH = 100
_REASON_LINES, _LINES_FOR_REASONS = 6, 16
_MOST_TIES, _MOST_ALERTS = 3, 2
_LEAST_PULL_LINES, _MOST_COMMENTS = 2, 3
_UNCOMMITTED = {"added": "Not committed yet.", "changed": "Has uncommitted changes.", "moved": "Moved, uncommitted."}


def why_text(why: "Why", paint: Paint = NO_COLOUR, word: Callable[[str], str] = str) -> str:
    """`word` puts a message's remedies in the front end's terms."""
    place = f" in {why.symbol}" if why.symbol and not why.target.endswith(why.symbol) else ""
    opening = [paint(why.target, "bold") + paint(place, "dim")]
    opening += [f"  {paint(_shortened(why.code), 'cyan')}"] if why.code else []
    opening += [f"  {_UNCOMMITTED[why.uncommitted]}"] if why.uncommitted else []
    # The fewer commits there are, the more of each one's reason fits on a screen.
    room = min(max(_LINES_FOR_REASONS // max(len(why.commits), 1), 1), _REASON_LINES)
    sections = {
        "Memories": [line for hit in why.memories for line in _hit_lines(hit, paint)],
        "Commits": [line for commit in why.commits for line in _commit_lines(commit, paint, room)],
        "Sessions": [line for hit in why.sessions for line in _hit_lines(hit, paint)],
    }
    blocks = [[paint(name, "bold"), *(f"  {line}" for line in lines)] for name, lines in sections.items() if lines]
    footer = paint(word(_footer(why)), "dim")
    return "\n\n".join("\n".join(block) for block in (opening, *blocks, [footer]) if any(block))


def _hit_lines(hit: Hit, paint: Paint) -> list[str]:
    memory = hit.memory
    facts = paint(f"{memory.type} · {memory.created.date()} · {shown_id(hit)}", "dim")
    reason = " ".join(("" if hit.section else memory.sections.get("why", "")).split()) or hit.passages[0].text
    details = [one_line(line) for line in _wrapped(reason, 2)]
    if memory.type != "session":
        details += [*tie_lines(hit, paint, _MOST_TIES), *alert_lines(hit, paint, _MOST_ALERTS)]
    return [f"{heading(hit, paint)}  {facts}", *(f"    {line}" for line in details)]


def _commit_lines(commit: "ShapingCommit", paint: Paint, room: int) -> list[str]:
    marks = (
        f"reverted by {commit.reverted_by[:SHORT_COMMIT]}" if commit.reverted_by else "",
        f"moved from {commit.moved_from}" if commit.moved_from else "",
        "added it" if commit.effect == "added" else "",
    )
    flags = "".join(f" {paint(f'[{mark}]', 'yellow')}" for mark in marks if mark)
    start = f"{paint(commit.commit[:SHORT_COMMIT], 'cyan')} {paint(str(commit.date.date()), 'dim')}"
    first = f"{start} {paint(_shortened(commit.title), 'bold')} {paint(f'· {commit.author}', 'dim')}{flags}"
    lines = [*map(one_line, _wrapped(commit.reason, room)), *_pull_lines(commit.pull_request, paint, room)]
    return [first, *(f"    {line}" for line in lines)]


def _pull_lines(pull: PullRequest | None, paint: Paint, room: int) -> list[str]:
    """Each line of a stranger's text is quoted, so that none can pass for mdmem's own."""
    if pull is None or not (pull.reason or pull.comments):
        return []
    texts = _wrapped(pull.reason, max(room, _LEAST_PULL_LINES))
    for comment in pull.comments[:_MOST_COMMENTS]:
        texts += _wrapped(f"{comment.author} on {comment.place}: {comment.text}", 2)
    more = len(pull.comments) - _MOST_COMMENTS
    mark = paint(f"[{store_mark(PULLS)}]", "yellow")
    heading = f"{paint(pull.id, 'cyan')} {mark} {paint(f'{pull.author} · {pull.url}', 'dim')}"
    closing = [paint(f"and {counted(more, 'more comment')}", "dim")] if more > 0 else []
    return [heading, *(f"> {one_line(text)}" for text in texts), *closing]


def _footer(why: "Why") -> str:
    nothing = "" if why.memories or why.commits or why.sessions else "No memory, commit or session is about this code. "
    skipped = (
        f"Looked past {counted(why.looked_past, 'commit')} that only tidied or moved it. " if why.looked_past else ""
    )
    if not why.cut:
        return f"{nothing}{skipped}".rstrip()
    limit = max(map(len, (why.memories, why.commits, why.sessions)))
    return Message(f"{skipped}There are more {' and '.join(why.cut)}: ", Argument("limit", str(4 * limit)))


def _wrapped(text: str, lines: int) -> list[str]:
    start = " ".join(text[: 2 * _WIDTH * (lines + 1)].split())
    return textwrap.wrap(start, _WIDTH - 6, max_lines=lines, placeholder="…", break_on_hyphens=False)


def _shortened(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}…"
