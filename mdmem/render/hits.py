"""Hits as text: the index, the full form, and lists of places for other programs."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mdmem.model.memory import TieStatus
from mdmem.model.query import COMMIT_TYPE, SESSION_TYPES
from mdmem.model.records import is_log_entry
from mdmem.model.remedies import Argument, Message
from mdmem.model.results import Hit, Results
from mdmem.model.stores import PULLS, store_mark
from mdmem.model.validity import IN_CONFLICT, UNDECIDED_STATUSES, WITHDRAWN_STATUSES
from mdmem.render.terminal import NO_COLOUR, Paint, counted, one_line, plain

NO_RESULTS = "No results found."
ALL_WEAK = "Every match is weak: what you ask about may not be written down."
SHORT_COMMIT = 10
_NOTHING = 0.005
"""A lower score prints as 0.00."""
_INDENT = "   "
_TIES_IN_THE_INDEX = 5
_ALERTS_IN_THE_INDEX = 3


def results_text(results: Results, paint: Paint = NO_COLOUR, *, full: bool = False) -> str:
    if not results.total:
        steps = [f"Searched: {', then '.join(results.searched)}."] if len(results.searched) > 1 else []
        return "\n".join([NO_RESULTS, *steps, *map(one_line, results.hints)])
    ranked = [(rank, hit) for rank, hit in enumerate(results.hits, results.offset + 1) if not scores_nothing(hit)]
    closing = [left_out_footer(results, len(results.hits) - len(ranked)), *([ALL_WEAK] if results.weak else [])]
    blocks = [hit_text(hit, rank, paint, full=full) for rank, hit in ranked]
    return "\n\n".join([*blocks, "\n".join(paint(line, "dim") for line in closing)])


def fallback_text(commits: Results, paint: Paint = NO_COLOUR, word: Callable[[str], str] = str) -> str:
    """The commits that follow empty or weak results. `word` puts remedies in the front end's terms."""
    if not commits.hits:
        return "\n".join(one_line(word(hint)) for hint in commits.hints)
    more = Message(f"{commits.total - len(commits):,} more: ", Argument("type", COMMIT_TYPE))
    blocks = [paint("Commits that match", "bold"), *(hit_text(hit, n, paint) for n, hit in enumerate(commits, 1))]
    return "\n\n".join([*blocks, *([paint(word(more), "dim")] if commits.next_offset else [])])


def scores_nothing(hit: Hit) -> bool:
    """Tell whether the hit's score would print as 0.00. A hit with points or an explanation is always shown."""
    return hit.score is not None and hit.score < _NOTHING and hit.points is None and not hit.explanation


def left_out_footer(results: Results, count: int) -> str:
    """The footer of a page from which `count` hits that score nothing are left out."""
    if not count:
        return footer(results)
    shown = [hit for hit in results.hits if not scores_nothing(hit)]
    if shown != list(results.hits[: len(shown)]) or (results.next_offset and not _falls(results)):
        return f"{footer(results)} Left out: {count} with a score of nothing."
    rest = results.total - results.offset - len(shown)
    return f"{counted(results.offset + len(shown), 'result')}, and {rest:,} more with a score of nothing."


def _falls(results: Results) -> bool:
    """Whether the hits are in the order of their scores, so that none on a later page scores more."""
    scores = [hit.score or 0.0 for hit in results.hits]
    return scores == sorted(scores, reverse=True)


def footer(results: Results) -> str:
    first, last = results.offset + 1, results.offset + len(results.hits)
    shown = "" if len(results.hits) == results.total else f"{first}-{last} of " if results.hits else "None shown of "
    searched = f"; searched {', then '.join(results.searched)}" if results.searched != ("all time",) else ""
    more = f" Next: --offset {results.next_offset}" if results.hits and results.next_offset else ""
    return f"{shown}{counted(results.total, 'result')}{searched}.{more}"


def hit_text(hit: Hit, rank: int, paint: Paint = NO_COLOUR, *, full: bool = False) -> str:
    lines = [facts(hit, paint), *([] if hit.is_commit else [paint(f"{place(hit)}:{hit.passages[0].line}", "cyan")])]
    details = list(_details(hit)) if full else []
    shown_whole = {"", *(" ".join(detail.split()[1:]) for detail in details)}
    lines += [paint.highlighted(each.text, each.highlights) for each in hit.passages if each.text not in shown_whole]
    lines += details
    lines += superseded_lines(hit, paint)
    lines += tie_lines(hit, paint, most=None if full else _TIES_IN_THE_INDEX)
    lines += alert_lines(hit, paint, most=None if full else _ALERTS_IN_THE_INDEX)
    if hit.breakdown is not None:
        lines.append(paint(" + ".join(f"{name} {points:g}" for name, points in hit.breakdown.items()), "dim"))
    if hit.explanation:
        lines += [paint(line, "dim") for line in _explained(hit.explanation)]
    return f"{rank}. {heading(hit, paint)}\n" + "\n".join(
        _INDENT + line if line else "" for line in "\n".join(lines).split("\n")
    )


def memory_text(hit: Hit, paint: Paint = NO_COLOUR, body: str | None = None) -> str:
    """The whole memory, or its header over `body`."""
    memory = hit.memory
    keys = {
        "description": memory.description,
        "tags": ", ".join(memory.tags),
        "domain": memory.domain,
        "session": memory.session,
        "stale after": str(memory.stale_after or ""),
        "reverts" if hit.is_commit else "supersedes": ", ".join(memory.supersedes),
    }
    lines = [heading(hit, paint), facts(hit, paint, with_time=True), paint(place(hit), "cyan")]
    if hit.is_commit and body is None:
        body = "\n".join([memory.body, "", *memory.extra.get("trailers", ())]).lstrip("\n")
    lines += [f"{key}: {one_line(value)}" for key, value in keys.items() if value]
    lines += superseded_lines(hit, paint)
    lines += tie_lines(hit, paint, most=_TIES_IN_THE_INDEX if memory.type in SESSION_TYPES else None)
    for entry in memory.forbid:
        allowed = f" (except in {', '.join(entry.exceptions)})" if entry.exceptions else ""
        lines.append(one_line(f"forbids{' text' if entry.is_text else ''}: {entry.pattern}{allowed}"))
    lines += alert_lines(hit, paint)
    return "\n".join([*lines, "", plain(hit.text if body is None else body).rstrip("\n")]).rstrip("\n")


def heading(hit: Hit, paint: Paint = NO_COLOUR) -> str:
    flags = "".join(f" {paint(f'[{mark}]', 'yellow')}" for mark in marks(hit))
    return f"{paint(hit.title, 'bold')}{flags}"


def marks(hit: Hit) -> list[str]:
    """Return the labels that warn a reader, such as `superseded` or `contradicted`."""
    memory = hit.memory
    successors = f" by {', '.join(hit.succeeded_by)}" if hit.succeeded_by else ""
    found = (
        (hit.origin, f"{hit.origin}, {hit.commit[:10]}"),
        (memory.in_conflict, IN_CONFLICT),
        (hit.superseded and not hit.is_commit, f"superseded{successors}"),
        *((True, each.remark(each.id)) for each in hit.replacements),
        (hit.superseded and hit.is_commit, f"reverted by {''.join(hit.succeeded_by)[:SHORT_COMMIT]}"),
        (memory.confidence == "contradicted", "contradicted"),
        (memory.status in (*WITHDRAWN_STATUSES, *UNDECIDED_STATUSES), memory.status),
        (hit.record and hit.store != PULLS, f"record of {_moment(hit)}" if hit.record else ""),
        (memory.private and not hit.store, "private"),
        (hit.store, store_mark(hit.store)),
        (hit.stale and not hit.expired, "stale"),
        (hit.stale and hit.expired, f"stale since {memory.stale_after}"),
    )
    return [mark for applies, mark in found if applies]


def _moment(hit: Hit) -> str:
    """Return the date of a record. For an entry of a changelog, it is the date or the version in its heading."""
    headings = (*hit.section.parents, hit.section.title) if hit.section else ()
    entry = next((heading for heading in headings if is_log_entry(heading)), "")
    own = re.search(r"\d{4}-\d\d-\d\d", entry) or re.search(r"\d+\.\d+\.\d+", entry)
    return own[0] if own else str(hit.memory.created.date())


def facts(hit: Hit, paint: Paint = NO_COLOUR, *, with_time: bool = False) -> str:
    memory, is_session = hit.memory, hit.memory.type in SESSION_TYPES
    timed = with_time or is_session or hit.points is not None
    branch = memory.extra.get("branch") if is_session else None
    parts = (
        f"{hit.points:g} points" if hit.points is not None else "" if hit.score is None else f"{hit.score:.2f}",
        memory.type,
        f"{memory.created.astimezone():%Y-%m-%d %H:%M}" if timed else memory.created.date().isoformat(),
        hit.project if hit.repo else memory.project,
        str(memory.extra.get("author", "")) if hit.is_commit or hit.store == PULLS else "",
        memory.source,
        f"on {branch}" if branch else "",
        "" if memory.private or hit.is_commit or hit.store else review_text(hit),
        "confirmed" if memory.confidence == "confirmed" else "",
        "pinned" if memory.pinned else "",
        f"{'reverts' if hit.is_commit else 'replaces'} a match" if hit.match_source == "successor" else "",
        f"+{counted(len(hit.collapsed), 'copy', 'copies')}" if hit.collapsed else "",
        shown_id(hit),
    )
    return paint(" · ".join(filter(None, parts)), "dim")


def review_text(hit: Hit) -> str:
    return "not pushed" if hit.not_pushed else hit.review


def shown_id(hit: Hit) -> str:
    return hit.commit[:SHORT_COMMIT] if hit.is_commit else hit.memory.id + hit.fragment


def place(hit: Hit) -> str:
    return f"{hit.repo}/{hit.memory.path}" if hit.repo else hit.memory.path


def superseded_lines(hit: Hit, paint: Paint = NO_COLOUR) -> list[str]:
    return [
        paint(f'The section "{each.title}" (lines {each.line}-{each.end}) is superseded{by}.', "yellow")
        for each, ids in hit.superseded_sections
        for by in [f" by {', '.join(ids)}" if ids else ""]
    ]


def tie_lines(hit: Hit, paint: Paint = NO_COLOUR, most: int | None = None) -> list[str]:
    """Ties that need attention come first, and in a memory they are never left out."""
    if hit.memory.type in SESSION_TYPES or hit.is_commit:
        ties, kept = list(hit.ties), most
    else:
        ties = sorted(hit.ties, key=lambda status: status.state == "unchanged")
        kept = most and max(most, sum(status.state != "unchanged" for status in ties))
    calm = {status for status in ties if not any(alert.is_about(status) for alert in hit.alerts)}
    texts = ((status, status.tie.path if hit.is_commit else tie_text(status)) for status in ties[:kept])
    shown = [paint(text, "dim" if status in calm else "red") for status, text in texts]
    more = [f"and {len(ties) - len(shown)} more"] if len(shown) < len(ties) else []
    return [f"files: {', '.join(shown + more)}"] if ties else []


def alert_lines(hit: Hit, paint: Paint = NO_COLOUR, most: int | None = None) -> list[str]:
    """Return a line for each alert that the hit's marks and the states of its ties do not already show."""
    told = {status.tie.label for status in hit.ties} if most else set()
    alerts = (each for each in hit.alerts if each.rule != "expired" and each.subject not in told)
    messages = list(dict.fromkeys((alert.severity, alert.message) for alert in alerts))
    lines = [
        paint(f"{severity}: {text}", "red" if severity == "high" else "yellow") for severity, text in messages[:most]
    ]
    more = len(messages) - len(lines)
    return [*lines, paint(f"and {counted(more, 'more alert')}", "dim")] if more else lines


def tie_text(status: TieStatus) -> str:
    moved = f"{'' if status.state == 'moved' else ', moved'} to {status.moved_to}" if status.moved_to else ""
    return f"{status.tie.label} ({'cosmetic change' if status.cosmetic else status.state}{moved})"


def locations(results: Results, root: Path, here: str, *, vimgrep: bool) -> Iterator[str]:
    """One line a hit, with its path from the folder `here`. A commit is its id, or to an editor its first file."""
    for hit in results.hits if vimgrep else {(place(hit), hit.commit): hit for hit in results.hits}.values():
        if hit.is_commit:
            yield _commit_location(hit, root, here) if vimgrep else hit.commit
            continue
        path, passage = one_line(os.path.relpath(root / place(hit), here).replace(os.sep, "/")), hit.passages[0]
        path = f"./{path}" if path.startswith("-") else path
        ties = [tie_text(status) for status in hit.ties]
        notes = "".join(f" [{note}]" for note in (*marks(hit), *ties))
        yield f"{path}:{passage.line}:1:{one_line(f'{hit.title}{notes}: {passage.text}')}" if vimgrep else path


def _commit_location(hit: Hit, root: Path, here: str) -> str:
    files = (root / hit.repo / tie.path for tie in hit.memory.files)
    path = os.path.relpath(next(filter(os.path.isfile, files), root / hit.repo), here).replace(os.sep, "/")
    notes = "".join(f" [{mark}]" for mark in marks(hit))
    path = f"./{path}" if path.startswith("-") else path
    return one_line(f"{path}:1:1:{shown_id(hit)} {hit.memory.title}{notes}: {hit.passages[0].text}")


def _details(hit: Hit) -> Iterator[str]:
    parts = {name: text for name, text in hit.memory.sections.items() if name != "details"}
    parts = {"section": hit.memory.text_of(hit.section.start, hit.section.end).strip()} if hit.section else parts
    parts |= {"message": hit.memory.body} if hit.is_commit else {}
    for name, text in (parts | {"tags": ", ".join(hit.memory.tags), "domain": hit.memory.domain}).items():
        if text:
            yield f"{name.title()}: " + plain(text).replace("\n", "\n  ")


def _explained(explanation: Mapping[str, Any]) -> Iterator[str]:
    numbers = [f"{name} {value:g}" for name, value in explanation.items() if isinstance(value, int | float)]
    yield from [f"signals: {', '.join(numbers)}"] if numbers else []
    for name, value in explanation.items():
        if value and isinstance(value, dict):
            yield f"{name}: {', '.join(f'{term} {score:g}' for term, score in value.items())}"
        elif value and isinstance(value, list):
            yield f"{name}: {', '.join(value)}"
