"""The search page. Its address holds all of its state."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from starlette.datastructures import QueryParams

from mdmem.model.errors import InvalidInputError
from mdmem.search.facets import Browsed, Facets
from mdmem.store import Store
from mdmem.web.addresses import Addresses
from mdmem.web.templating import Page, Paging

_TABS = {"": "Memories", "commits": "Commits", "sessions": "Sessions"}
_TAB_TYPES = {"commits": "commit", "sessions": "session"}
_FILTERS = ("type", "kind", "store", "status", "tag", "path", "when", "stale", "all")
_HITS_A_PAGE, _MOST_CHOICES = 15, 8
_PERIODS = {"7 days": "Last 7 days", "30 days": "Last 30 days", "365 days": "Last 12 months"}
_KINDS = {"guidance": "Guidance", "record": "Records"}
_STORES = {"local": "This repository", "personal": "Personal", "pulls": "Pull requests"}
_UNFINISHED_WORD = re.compile(r"(?:^|\s)\w{2,}\Z")


class Choice(NamedTuple):
    label: str
    matches: int | None
    address: str
    chosen: bool


def search(store: Store, addresses: Addresses, given: QueryParams, number: int) -> Page:
    text, tab = given.get("q", ""), given["tab"] if given.get("tab") in _TABS else ""
    chosen = {name: listed for name in _FILTERS if (listed := list(filter(None, given.getlist(name))))}
    state: dict[str, Any] = {"q": text, "tab": tab, **chosen}
    values: dict[str, Any] = {
        "state": state,
        "chosen": chosen,
        "tabs": [Choice(label, None, addresses.search(q=text, tab=name), name == tab) for name, label in _TABS.items()],
    }
    paging = Paging(number, _HITS_A_PAGE)
    try:
        found = _browse(store, text, tab, chosen, paging)
    except InvalidInputError as error:
        return Page("search.html", values | {"error": error.message}, 400)
    values |= {
        "error": "",
        "results": found.results,
        "commits": () if tab or chosen else store.fallback_commits(found.results, text).hits,
        "groups": [group for group in _groups(found.facets, state, addresses) if group[1]],
        "paging": paging.of(found.results.total),
        "warnings": found.warnings,
    }
    return Page("search.html", values)


def _browse(store: Store, text: str, tab: str, chosen: dict[str, list[str]], paging: Paging) -> Browsed:
    options: dict[str, Any] = {
        **chosen,
        "type": _TAB_TYPES.get(tab) or chosen.get("type"),
        # Without a period, a search of sessions would stop at the latest week that has a match.
        "when": chosen.get("when", ["all time"])[0] if tab else chosen.get("when", [""])[0],
        "kind": chosen.get("kind", [""])[0],
        "stale": "stale" in chosen,
        "all": "all" in chosen,
        "limit": paging.size,
        "offset": paging.offset,
    }
    found = store.browse(text, **options)
    if not found.results.total and _UNFINISHED_WORD.search(text):
        completed = store.browse(f"{text}*", **options)
        return completed if completed.results.total else found
    return found


def _groups(facets: Facets, state: dict[str, Any], addresses: Addresses) -> Iterator[tuple[str, list[Choice]]]:
    def choices(name: str, counts: dict[str, int], labels: dict[str, str] | None = None) -> list[Choice]:
        present, found = state.get(name, []), []
        for value in dict.fromkeys([*filter(counts.get, counts), *present]):
            others = [each for each in present if each != value]
            # Tags add up. Any other choice takes the place of the last.
            after = others if value in present else [*others, value] if name == "tag" else [value]
            label = (labels or {}).get(value, value.replace("_", " ") if name == "type" else value)
            found.append(Choice(label, counts.get(value), addresses.search(**state | {name: after}), value in present))
        return found

    if not state["tab"]:
        if len(facets.kind) > 1 or "kind" in state:
            yield "Kind", choices("kind", facets.kind, _KINDS)
        if len(facets.store) > 1 or "store" in state:
            yield "Store", choices("store", dict(facets.store.most_common()), _STORES)
        yield "Status", choices("status", {})
        yield "Type", choices("type", dict(facets.type.most_common()))
        stale = choices("stale", {"1": 1 if facets.stale is None else facets.stale}, {"1": "May be out of date"})
        yield "Alerts", [choice._replace(matches=facets.stale) for choice in stale]
        yield "Tag", choices("tag", dict(facets.tag.most_common(_MOST_CHOICES)))
        yield "Folder", choices("path", dict(sorted(facets.path.most_common(_MOST_CHOICES))))
    yield "Period", choices("when", facets.when, _PERIODS)
    if not state["tab"]:
        toggled = addresses.search(**state | {"all": "" if "all" in state else "1"})
        yield "Archive", [Choice("Include archived", None, toggled, "all" in state)]
