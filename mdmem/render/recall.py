"""The timeline and the summary, as text."""

from typing import TYPE_CHECKING

from mdmem.render.hits import NO_RESULTS, heading, results_text, review_text, tie_text
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line

if TYPE_CHECKING:
    from mdmem.recall.summary import Summary
    from mdmem.recall.timeline import Event, Timeline

_MOST_COUNTS = 15
_SUBJECT_WIDTH, _KIND_WIDTH = 200, 12


def timeline_text(timeline: "Timeline", paint: Paint = NO_COLOUR, *, cite: bool = False) -> str:
    """A heading for each day, a line for each event, and `>` at the anchor. `cite` gives ids as citations."""
    if timeline.candidates is not None:
        return results_text(timeline.candidates, paint).partition(" Next: --offset")[0]
    if not timeline.events:
        return NO_RESULTS
    width = min(_KIND_WIDTH, max(len(_kind(event)) for event in timeline.events))
    rows = [
        (each.time, each.is_anchor, f"{_kind(each):<{width}} {_event_text(each, paint, cite)}")
        for each in timeline.events
    ]
    if (moment := timeline.anchor_time) and not any(event.is_anchor for event in timeline.events):
        rows.insert(sum(event.time < moment for event in timeline.events), (moment, True, "(the anchor)"))
    lines, day = [], None
    for time, is_anchor, text in rows:
        local = time.astimezone()
        if local.date() != day:
            day = local.date()
            lines.append(paint(day.isoformat(), "cyan"))
        lines.append(f"{'>' if is_anchor else ' '} {local:%H:%M} {text}")
    beyond = [
        f"{count:,} {side}" for side, count in (("earlier", timeline.earlier), ("later", timeline.later)) if count
    ]
    return "\n".join([*lines, *([paint(f"Not shown: {', '.join(beyond)}.", "dim")] if beyond else [])])


def _kind(event: "Event") -> str:
    return one_line(event.hit.memory.type) if event.hit else event.kind


def _event_text(event: "Event", paint: Paint, cite: bool) -> str:
    if (hit := event.hit) is None:
        subject = one_line(event.title[:_SUBJECT_WIDTH])
        return f"{subject} {paint(f'· {event.author} · {event.id[:10]}', 'dim')}"
    memory = hit.memory
    title = one_line(event.title) if event.kind == "prompt" else heading(hit, paint)
    facts = [
        memory.source if event.kind == "session" else "",
        review_text(hit) if not memory.private else "",
        *(tie_text(status) for status in hit.ties if event.kind == "memory"),
        memory.uri if cite else memory.id,
    ]
    note = f"\n{'':10}{one_line(event.note)}" if event.note else ""
    return f"{title} {paint(' '.join(f'· {fact}' for fact in facts if fact), 'dim')}{note}"


def summary_text(summary: "Summary") -> str:
    totals = [counted(summary.memories, "memory", "memories"), counted(summary.commits, "commit")]
    if summary.sessions or summary.prompts:
        totals += [counted(summary.sessions, "session"), counted(summary.prompts, "prompt")]
    tables = {
        "Types": summary.types,
        "Domains": summary.domains,
        "Topics": summary.topics,
        "Files": summary.files,
        "Authors": summary.authors,
        "Sources": summary.sources,
        "Commits by": summary.commit_authors,
        "Commits to": summary.commit_files,
    }
    lines = [f"{summary.period.capitalize()}: {', '.join(totals)}"]
    for label, counts in tables.items():
        shown = [f"{name} ({count:,})" for name, count in counts.items()][:_MOST_COUNTS]
        more = f" and {len(counts) - len(shown):,} more" if len(shown) < len(counts) else ""
        lines += [f"{label + ':':<12}{', '.join(shown)}{more}"] if counts else []
    return "\n".join(map(one_line, lines))
