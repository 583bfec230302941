"""The page of a memory, a commit or a session."""

from collections.abc import Iterable, Iterator

from mdmem.model.errors import InvalidInputError, NotFoundError
from mdmem.model.memory import Memory
from mdmem.model.results import Hit
from mdmem.review.memory_history import LogEntry
from mdmem.review.triage import QueueItem
from mdmem.store import Store
from mdmem.web.addresses import Addresses, quoted
from mdmem.web.charts import ROW_HEIGHT, chain_arrows
from mdmem.web.notes.renderer import InlineNotice, NoteRenderer
from mdmem.web.templating import Page, Paging, fragment

_FILES_A_PAGE, _MATCHES_A_PAGE = 100, 50
_FEWEST_IN_AN_OUTLINE, _DEEPEST_IN_AN_OUTLINE = 3, 3
_Logs = dict[str, tuple[LogEntry, ...]]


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
    above, notices = _placed_alerts(store, hit, items, addresses)
    notices += _superseded_sections(store, hit, addresses)
    sections = (*(each for each in hit.memory.pieces if not each.title), *hit.memory.headings)
    anchors = {each.line - hit.memory.body_line: each.anchor for each in sections}
    commits, warnings = _history(store, path) if logs is None and not hit.store else ((logs or {}).get(path), ())
    body, headings = renderer.render(hit.memory.body, hit.memory.title, notices, anchors)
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
        "successors": successors_of(store, hit.succeeded_by),
        "replacements": replacements_by_path(store, [hit]),
        "connections": connections,
        "backlinks": list({link.memory.path: link for link in reversed(connections.backlinks)}.values())[::-1],
        "arrows": chain_arrows(connections.chain),
        "row_height": ROW_HEIGHT,
        "commits": commits,
        "in_git": commits is not None,
        "title_severity": _severity_on(hit.memory.title, above),
        "description_severity": _severity_on(hit.memory.description, above),
        "warnings": (*found.warnings, *connections.warnings, *warnings),
    }
    return Page("memory.html", values)


def successors_of(store: Store, ids: tuple[str, ...]) -> list[Hit]:
    try:
        return list(store.show(*ids)) if ids else []
    except NotFoundError:  # two files have the id, and the chain still shows them
        return []


def replacements_by_path(store: Store, hits: Iterable[Hit]) -> dict[str, Memory]:
    return {each.path: store.get(each.path).memory for hit in hits for each in hit.replacements}


def _history(store: Store, path: str) -> tuple[tuple[LogEntry, ...] | None, tuple[str, ...]]:
    try:
        log = store.log(path)
    except InvalidInputError:  # a plain folder has no history
        return None, ()
    return log.commits, log.warnings


def _address_of(store: Store, addresses: Addresses, path: str) -> str:
    found = store.resolve_link(quoted(path))
    return addresses.memory(found) if isinstance(found, Memory) else addresses.code(found) if found else ""


def _superseded_sections(store: Store, hit: Hit, addresses: Addresses) -> Iterator[InlineNotice]:
    for section, ids in hit.superseded_sections:
        html = fragment("superseded_section.html", store, addresses, successors=successors_of(store, ids))
        yield InlineNotice(section.line - hit.memory.body_line, 0, "low", html)


def _severity_on(text: str, items: list[QueueItem]) -> str:
    """Return the severity of the worst alert on the title or the description."""
    claim = " ".join(text.split())
    return next((each.explained.alert.severity for each in items if claim and each.explained.claim == claim), "")


def _placed_alerts(
    store: Store, hit: Hit, items: tuple[QueueItem, ...], addresses: Addresses
) -> tuple[list[QueueItem], list[InlineNotice]]:
    """The alerts on the memory as a whole, and those on a sentence. A name that is repeated is explained once."""
    waiting = {(item.explained.alert.rule, item.explained.alert.subject): item for item in items}
    above, notices, first_line = [], list[InlineNotice](), hit.memory.body_line
    for alert in hit.alerts if items else ():
        item = waiting.pop((alert.rule, alert.subject), None)
        if 0 <= alert.line - first_line <= hit.memory.body.count("\n") and alert.makes_stale:
            is_repeat = any(notice.line == alert.line - first_line for notice in notices)
            html = fragment("alert.html", store, addresses, item=item, memory=hit.memory, is_repeat=is_repeat)
            notices.append(InlineNotice(alert.line - first_line, alert.column - 1, alert.severity, html))
        elif item:
            above.append(item)
    return [*above, *waiting.values()], notices
