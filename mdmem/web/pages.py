"""The pages for reading, which the server and the exported site share."""

import posixpath
from collections.abc import Iterable, Iterator
from itertools import groupby

from mdmem.model.errors import InvalidInputError, NotFoundError
from mdmem.model.memory import Memory
from mdmem.model.results import Hit
from mdmem.model.validity import UNDECIDED_STATUSES
from mdmem.recall.annotations import Annotation
from mdmem.recall.code_map import RECENT_COMMITS
from mdmem.review.memory_history import LogEntry
from mdmem.review.triage import QueueItem
from mdmem.store import Store
from mdmem.web.addresses import IMAGE_TYPES, Addresses, quoted, with_query
from mdmem.web.highlighting import highlighted
from mdmem.web.markup import MarkdownRenderer, Remark
from mdmem.web.pictures import ROW_HEIGHT, activity_chart, chain_arrows
from mdmem.web.templating import Page, Paging, fragment

DECISIONS_A_PAGE, ENTRIES_A_PAGE, LINES_A_PAGE = 40, 300, 1000
_SHOWN, _MOST_FILES = 6, 30
_LINES_A_NOTE = 5
"""About how tall a note beside the code is."""
_Logs = dict[str, tuple[LogEntry, ...]]


def overview(store: Store) -> Page:
    # The queue comes first, so that the counts know of its alerts.
    queue = store.triage(limit=_SHOWN)
    everything, activity = store.browse(all=True, limit=_SHOWN), store.activity(limit=_SHOWN)
    if not everything.results.total:
        return Page("start.html", {"activity": activity, "warnings": everything.warnings})
    decided = store.browse(type="decision", all=True, limit=0).facets
    current = store.list(type="decision", status="current", limit=3 * _SHOWN)
    values = {
        "total": everything.results.total,
        "newest": everything.results.hits,
        "facets": everything.facets,
        "in_force": [hit for hit in current if hit.memory.status not in UNDECIDED_STATUSES][:_SHOWN],
        "in_force_total": max(current.total - sum(decided.status[status] for status in UNDECIDED_STATUSES), 0),
        "proposed": decided.status["proposed"],
        "queue": queue,
        "activity": activity,
        "chart": activity_chart(everything.facets.days, decided.days),
        "warnings": (*everything.warnings, *activity.warnings, *queue.warnings),
    }
    return Page("overview.html", values)


def decisions(store: Store, status: str, number: int) -> Page:
    paging, everything = Paging(number, DECISIONS_A_PAGE), store.browse(type="decision", all=True, limit=0)
    found = store.list(type="decision", status=status, all=True, limit=paging.size, offset=paging.offset)
    values = {
        "months": [(month, list(hits)) for month, hits in groupby(found, lambda hit: f"{hit.memory.created:%B %Y}")],
        "successors": {hit.memory.path: _successors(store, hit.succeeded_by) for hit in found},
        "predecessors": {hit.memory.path: [store.get(path).memory for path in hit.replaces] for hit in found},
        "replacing": _replacing(store, found),
        "status": status,
        "statuses": sorted(everything.facets.status.items(), key=lambda each: (each[0] != "current", each[0])),
        "total": everything.results.total,
        "paging": paging.of(found.total),
        "warnings": found.warnings,
    }
    return Page("decisions.html", values)


def memory(store: Store, addresses: Addresses, reference: str, number: int = 1, logs: _Logs | None = None) -> Page:
    """`logs` is the result of `Store.logs`, for one who makes many pages."""
    found = store.show(reference)
    hit = found.hits[0]
    path, renderer = hit.memory.path, MarkdownRenderer(store, addresses, hit.memory.path)
    if hit.is_commit:
        files = [(tie.path, _address_of(store, addresses, tie.path)) for tie in hit.memory.files[:_MOST_FILES]]
        body = renderer.render(hit.memory.body)
        return Page("commit.html", {"hit": hit, "body": body, "files": files, "warnings": found.warnings})
    if hit.memory.type == "session":
        page = store.page(path, number)
        paging = Paging(page.number, 1, page.count)
        return Page("session.html", {"hit": hit, "body": renderer.render(page.text), "paging": paging})
    items, connections = () if hit.store else store.triage(memory=path).items, store.connections(path)
    above, remarks = _remarks(hit, items, addresses)
    remarks += _superseded_sections(store, hit, addresses)
    sections = (*(each for each in hit.memory.pieces if not each.title), *hit.memory.headings)
    anchors = {each.line - hit.memory.body_line: each.anchor for each in sections}
    commits, warnings = _history(store, path) if logs is None and not hit.store else ((logs or {}).get(path), ())
    values = {
        "hit": hit,
        "body": renderer.render(hit.memory.body, hit.memory.title, remarks, anchors),
        "alerts_above": above,
        "first_alert": items[0].key if items else "",
        "successors": _successors(store, hit.succeeded_by),
        "replacing": _replacing(store, [hit]),
        "connections": connections,
        "backlinks": list({link.memory.path: link for link in reversed(connections.backlinks)}.values())[::-1],
        "arrows": chain_arrows(connections.chain),
        "row_height": ROW_HEIGHT,
        "commits": commits,
        "in_git": commits is not None,
        "doubted_title": next(
            (item.explained.alert.severity for item in above if item.explained.claim == hit.memory.title), ""
        ),
        "page_of_line": page_of_line,
        "warnings": (*found.warnings, *connections.warnings, *warnings),
    }
    return Page("memory.html", values)


def folder(store: Store, addresses: Addresses, path: str, number: int) -> Page:
    found = store.code_map(path)
    entries = [entry for entry in found.entries if addresses.shows_code or entry.memories]
    paging = Paging(number, ENTRIES_A_PAGE).of(len(entries))
    values = {
        "path": found.folder,
        "entries": entries[paging.offset :][: paging.size],
        "most_commits": max((entry.commits for entry in entries), default=0),
        "recent_commits": RECENT_COMMITS,
        "gaps": found.gaps if addresses.shows_code else (),
        "paging": paging,
        "warnings": found.warnings,
    }
    return Page("folder.html", values)


def file(store: Store, addresses: Addresses, path: str, number: int) -> Page:
    found = store.annotate(path)
    paging = Paging(number, LINES_A_PAGE).of(len(found.lines) if addresses.shows_code else 0)
    start, stop = paging.offset, min(paging.offset + paging.size, paging.total)
    # From the top, since a page may start inside a comment or a string.
    lines = highlighted(found.lines[:stop], path=found.path)
    placed = [each for each in found.annotations if each.first and addresses.shows_code]
    unplaced = [each for each in found.annotations if not (each.first and addresses.shows_code)]
    notes = _notes_by_line([each for each in placed if start < each.first <= stop])
    starts = sorted({start + 1, *notes})
    is_image = addresses.shows_code and posixpath.splitext(path)[1].lower() in IMAGE_TYPES
    values = {
        "path": found.path,
        "lines": lines,
        "address": quoted(found.path),
        "page_of_line": page_of_line,
        "parts_of_file": [
            (range(first, end), notes.get(first, []))
            for first, end in zip(starts, [*starts[1:], stop + 1], strict=True)
        ],
        "covered": {line for each in placed for line in range(each.first, each.last + 1)},
        "places": {each.symbol or f"line {each.first}": each.first for each in placed},
        "others": _each_memory_once(unplaced),
        "count": len({each.hit.memory.path for each in found.annotations}),
        "image": addresses.image(found.path) if is_image else "",
        "paging": paging,
        "warnings": found.warnings,
    }
    return Page("file.html", values)


def why(store: Store, addresses: Addresses, path: str, line: int | None, limit: int) -> Page:
    store.read_file(path)  # refuses what git ignores
    found = store.why(f"{store.root / path}:{line}" if line else store.root / path, limit=limit)
    more = with_query(f"{addresses.root}/why/{quoted(path)}", line=line, limit=4 * limit)
    return Page("why.html", {"why": found, "more": more, "page_of_line": page_of_line})


def page_of_line(line: int) -> int:
    return max(line - 1, 0) // LINES_A_PAGE + 1


def _history(store: Store, path: str) -> tuple[tuple[LogEntry, ...] | None, tuple[str, ...]]:
    try:
        log = store.log(path)
    except InvalidInputError:  # a plain folder has no history
        return None, ()
    return log.commits, log.warnings


def _notes_by_line(annotations: list[Annotation]) -> dict[int, list[Annotation]]:
    """A note joins the stack above it where it would otherwise push the lines apart. A stack has a memory once."""
    stacks: dict[int, dict[str, Annotation]] = {}
    top = 0
    for each in sorted(annotations, key=lambda each: (each.first, not each.tied)):
        if not stacks or each.first >= top + _LINES_A_NOTE * len(stacks[top]):
            top = each.first
        stacks.setdefault(top, {}).setdefault(each.hit.memory.path, each)
    return {line: list(stack.values()) for line, stack in stacks.items()}


def _each_memory_once(annotations: list[Annotation]) -> list[Annotation]:
    """Those that are tied come first."""
    tied_first = sorted(annotations, key=lambda each: not each.tied)
    return list({each.hit.memory.path: each for each in tied_first}.values())


def _address_of(store: Store, addresses: Addresses, path: str) -> str:
    found = store.resolve_link(quoted(path))
    return addresses.memory(found) if isinstance(found, Memory) else addresses.code(found) if found else ""


def _superseded_sections(store: Store, hit: Hit, addresses: Addresses) -> Iterator[Remark]:
    for section, ids in hit.superseded_sections:
        html = fragment("superseded_section.html", addresses, successors=_successors(store, ids))
        yield Remark(section.line - hit.memory.body_line, 0, "low", html)


def _successors(store: Store, ids: tuple[str, ...]) -> list[Hit]:
    try:
        return list(store.show(*ids)) if ids else []
    except NotFoundError:  # two files have the id, and the chain still shows them
        return []


def _replacing(store: Store, hits: Iterable[Hit]) -> dict[str, Memory]:
    return {each.path: store.get(each.path).memory for hit in hits for each in hit.replacements}


def _remarks(hit: Hit, items: tuple[QueueItem, ...], addresses: Addresses) -> tuple[list[QueueItem], list[Remark]]:
    """The alerts on the memory as a whole, and those on a sentence. A name that is repeated is explained once."""
    waiting = {(item.explained.alert.rule, item.explained.alert.subject): item for item in items}
    above, remarks, first_line = [], list[Remark](), hit.memory.body_line
    for alert in hit.alerts if items else ():
        item = waiting.pop((alert.rule, alert.subject), None)
        if 0 <= alert.line - first_line <= hit.memory.body.count("\n") and alert.makes_stale:
            is_repeat = any(remark.line == alert.line - first_line for remark in remarks)
            html = fragment("remark.html", addresses, item=item, memory=hit.memory, is_repeat=is_repeat)
            remarks.append(Remark(alert.line - first_line, alert.column - 1, alert.severity, html))
        elif item:
            above.append(item)
    return [*above, *waiting.values()], remarks
