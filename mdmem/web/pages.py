"""The overview, the log of decisions and a memory's page, which the server and the exported site share."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from mdmem.model.errors import InvalidInputError, NotFoundError
from mdmem.model.memory import Memory
from mdmem.model.results import Hit
from mdmem.model.validity import IN_FORCE
from mdmem.review.memory_history import LogEntry
from mdmem.review.triage import QueueItem
from mdmem.store import Store
from mdmem.web.addresses import Addresses, quoted
from mdmem.web.charts import ROW_HEIGHT, activity_chart, chain_arrows
from mdmem.web.notes.renderer import NoteRenderer, Remark
from mdmem.web.templating import Page, Paging, fragment

_DECISIONS_A_PAGE = 40
_SHOWN, _FILES_A_PAGE, _MATCHES_A_PAGE = 6, 100, 50
_FEWEST_IN_AN_OUTLINE, _DEEPEST_IN_AN_OUTLINE = 3, 3
_Logs = dict[str, tuple[LogEntry, ...]]


def overview(store: Store) -> Page:
    # The queue comes first, so that the counts know of its alerts.
    queue = store.triage(limit=_SHOWN)
    everything, activity = store.browse(all=True, limit=_SHOWN), store.activity(limit=_SHOWN)
    if not everything.results.total:
        return Page("start.html", {"activity": activity, "warnings": everything.warnings})
    decided = store.browse(type="decision", all=True, limit=0).facets
    values = {
        "total": everything.results.total,
        "newest": store.list(kind="guidance", limit=_SHOWN).hits
        if everything.facets.kind["record"]
        else everything.results.hits,
        "facets": everything.facets,
        "in_force": store.list(type="decision", status=IN_FORCE, limit=_SHOWN),
        "proposed": decided.status["proposed"],
        "queue": queue,
        "activity": activity,
        "chart": activity_chart(everything.facets.days, decided.days),
        "warnings": (*everything.warnings, *activity.warnings, *queue.warnings),
    }
    return Page("overview.html", values)


def decisions(store: Store, status: str, number: int) -> Page:
    paging, everything = Paging(number, _DECISIONS_A_PAGE), store.browse(type="decision", all=True, limit=0)
    found = store.list(type="decision", status=status, all=True, limit=paging.size, offset=paging.offset)
    values = {
        "months": [(month, list(hits)) for month, hits in groupby(found, lambda hit: f"{hit.memory.created:%B %Y}")],
        "successors": {hit.memory.path: _successors(store, hit.succeeded_by) for hit in found},
        "predecessors": {hit.memory.path: [store.get(path).memory for path in hit.replaces] for hit in found},
        "replacing": _replacing(store, found),
        "status": status,
        "statuses": sorted(
            (each for each in everything.facets.status.items() if each[0] != "current"),
            key=lambda each: (each[0] != IN_FORCE, each[0]),
        ),
        "total": everything.results.total,
        "paging": paging.of(found.total),
        "warnings": found.warnings,
    }
    return Page("decisions.html", values)


def memory(store: Store, addresses: Addresses, reference: str, number: int = 1, logs: _Logs | None = None) -> Page:
    """`logs` is the result of `Store.logs`, for one who makes many pages."""
    found = store.show(reference)
    hit = found.hits[0]
    path, renderer = hit.memory.path, NoteRenderer(store, addresses, hit.memory.path)
    if hit.is_commit:
        paging = Paging(number, _FILES_A_PAGE).of(len(hit.memory.files))
        ties = hit.memory.files[paging.offset :][: paging.size]
        files = [(tie.path, _address_of(store, addresses, tie.path)) for tie in ties]
        return Page("commit.html", {"hit": hit, "paging": paging, "files": files, "warnings": found.warnings})
    if hit.memory.type == "session":
        page = store.page(path, number)
        paging = Paging(page.number, 1, page.count)
        return Page("session.html", {"hit": hit, "body": renderer.render(page.text).html, "paging": paging})
    items, connections = () if hit.store else store.triage(memory=path).items, store.connections(path)
    above, remarks = _remarks(store, hit, items, addresses)
    remarks += _superseded_sections(store, hit, addresses)
    sections = (*(each for each in hit.memory.pieces if not each.title), *hit.memory.headings)
    anchors = {each.line - hit.memory.body_line: each.anchor for each in sections}
    commits, warnings = _history(store, path) if logs is None and not hit.store else ((logs or {}).get(path), ())
    body, headings = renderer.render(hit.memory.body, hit.memory.title, remarks, anchors)
    outline = [each for each in headings if each.level <= _DEEPEST_IN_AN_OUTLINE and each.title]
    paging = Paging(number, _MATCHES_A_PAGE)
    rule = store.rule_matches(path, limit=paging.offset + paging.size) if hit.memory.forbid else None
    values = {
        "hit": hit,
        "body": body,
        "outline": outline if hit.memory.pieces and len(outline) >= _FEWEST_IN_AN_OUTLINE else (),
        "rule": rule,
        "paging": paging.of(rule.total) if rule else paging,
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
        "doubted_title": _doubt_of(hit.memory.title, above),
        "doubted_description": _doubt_of(hit.memory.description, above),
        "warnings": (*found.warnings, *connections.warnings, *warnings),
    }
    return Page("memory.html", values)


def _history(store: Store, path: str) -> tuple[tuple[LogEntry, ...] | None, tuple[str, ...]]:
    try:
        log = store.log(path)
    except InvalidInputError:  # a plain folder has no history
        return None, ()
    return log.commits, log.warnings


def _address_of(store: Store, addresses: Addresses, path: str) -> str:
    found = store.resolve_link(quoted(path))
    return addresses.memory(found) if isinstance(found, Memory) else addresses.code(found) if found else ""


def _superseded_sections(store: Store, hit: Hit, addresses: Addresses) -> Iterator[Remark]:
    for section, ids in hit.superseded_sections:
        html = fragment("superseded_section.html", store, addresses, successors=_successors(store, ids))
        yield Remark(section.line - hit.memory.body_line, 0, "low", html)


def _successors(store: Store, ids: tuple[str, ...]) -> list[Hit]:
    try:
        return list(store.show(*ids)) if ids else []
    except NotFoundError:  # two files have the id, and the chain still shows them
        return []


def _replacing(store: Store, hits: Iterable[Hit]) -> dict[str, Memory]:
    return {each.path: store.get(each.path).memory for hit in hits for each in hit.replacements}


def _doubt_of(text: str, items: list[QueueItem]) -> str:
    """The severity of the worst alert that doubts the title or the description."""
    claim = " ".join(text.split())
    return next((each.explained.alert.severity for each in items if claim and each.explained.claim == claim), "")


def _remarks(
    store: Store, hit: Hit, items: tuple[QueueItem, ...], addresses: Addresses
) -> tuple[list[QueueItem], list[Remark]]:
    """The alerts on the memory as a whole, and those on a sentence. A name that is repeated is explained once."""
    waiting = {(item.explained.alert.rule, item.explained.alert.subject): item for item in items}
    above, remarks, first_line = [], list[Remark](), hit.memory.body_line
    for alert in hit.alerts if items else ():
        item = waiting.pop((alert.rule, alert.subject), None)
        if 0 <= alert.line - first_line <= hit.memory.body.count("\n") and alert.makes_stale:
            is_repeat = any(remark.line == alert.line - first_line for remark in remarks)
            html = fragment("remark.html", store, addresses, item=item, memory=hit.memory, is_repeat=is_repeat)
            remarks.append(Remark(alert.line - first_line, alert.column - 1, alert.severity, html))
        elif item:
            above.append(item)
    return [*above, *waiting.values()], remarks
