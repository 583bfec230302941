"""The overview and the log of decisions."""

from itertools import groupby

from mdmem.model.validity import IN_FORCE
from mdmem.store import Store
from mdmem.web.charts import activity_chart
from mdmem.web.memory_page import replacements_by_path, successors_of
from mdmem.web.templating import Page, Paging

_DECISIONS_A_PAGE = 40
_SHOWN = 6


def overview(store: Store) -> Page:
    # The queue comes first, so that the counts know of its alerts.
    queue = store.triage(limit=_SHOWN)
    everything, activity = store.browse(all=True, limit=_SHOWN), store.activity(limit=_SHOWN)
    if not everything.results.total:
        return Page("empty_store.html", {"activity": activity, "warnings": everything.warnings})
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
        "successors": {hit.memory.path: successors_of(store, hit.succeeded_by) for hit in found},
        "predecessors": {hit.memory.path: [store.get(path).memory for path in hit.replaces] for hit in found},
        "replacements": replacements_by_path(store, found),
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
