"""A read from start to end: Query → sync → retrieve → rank → annotate → Results."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice

from mdmem import dates
from mdmem.dates import ALL_TIME, Window
from mdmem.index.document import PLACE_BITS
from mdmem.query import CURRENT_PROJECT, PROMPT_TYPE, Query
from mdmem.results import Hit, Results
from mdmem.search.filters import check_types, known_types
from mdmem.search.ranking import Listing, Ranker, Ranking
from mdmem.search.relevance import Relevance
from mdmem.search.scope import Scope, types_asked
from mdmem.search.sources import index_warnings, open_scopes
from mdmem.search.syntax import Node, Text, leaves, parse_query
from mdmem.workspace import Workspace

_RECENT_DAYS = (7, 30)
_MODERATE_SCORE = 0.5
_NEARLY_AS_GOOD = 0.8


def search(workspace: Workspace, query: Query) -> Results:
    return _find(workspace, query, Relevance, everything=False)


def deep(workspace: Workspace, query: Query) -> Results:
    from mdmem.search.deep import Deep

    return _find(workspace, replace(query, all=True), Deep, everything=True)


def _find(workspace: Workspace, query: Query, by_words: Callable[[Scope], Ranker], *, everything: bool) -> Results:
    if query.project == CURRENT_PROJECT:
        query = replace(query, project=workspace.project)
    window = dates.window(query.when, query.since, query.until, workspace.config.week_start)
    node = parse_query(query.text, literal=query.literal)
    has_words = any(isinstance(leaf, Text) for leaf in leaves(node))
    with ExitStack() as stack:
        scopes = list(open_scopes(stack, workspace, query, node, everything=everything))
        if query.type:
            known = (name for scope in scopes for name in known_types(scope.workspace, scope.snapshot))
            check_types(query, [name for name in dict.fromkeys(known) if name != PROMPT_TYPE])
        rankers = [by_words(scope) if has_words else Listing(scope) for scope in scopes]
        rankings, searched, notes = [ranker.rank(window) for ranker in rankers], [window.label], list[str]()
        if has_words and _goes_recent_first(query, node, everything):
            rankings, searched, notes = _recent_first(rankers, rankings)
        hits = tuple(_page(rankers, rankings, query))
        total = _total(rankings)
        if has_words:
            notes += _sessions_left_out(scopes[0], window)
        warnings = [*(warning for ranker in rankers for warning in _warnings(ranker)), *notes]
        hints = () if total else tuple(_hints(rankers[-1] if PROMPT_TYPE in query.type else rankers[0], window))
    return Results(hits, total, query.offset, tuple(searched), tuple(dict.fromkeys(warnings)), hints)


def _goes_recent_first(query: Query, node: Node, everything: bool) -> bool:
    if query.when or query.since or query.until:
        return False
    return query.recent_first or (not everything and types_asked(query, node) == {"session"})


def _recent_first(rankers: list[Ranker], whole: list[Ranking]) -> tuple[list[Ranking], list[str], list[str]]:
    """The narrowest window with a relevant match, the windows tried, and a word on what lies beyond."""
    best = max(ranking.best_score for ranking in whole)
    is_cited = any("id" in ranking.sources.values() for ranking in whole)
    enough = best if is_cited else min(_MODERATE_SCORE, _NEARLY_AS_GOOD * best)
    searched = []
    for days in _RECENT_DAYS:
        window = dates.last_days(days)
        rankings = [ranker.rank(window) for ranker in rankers]
        searched.append(window.label)
        if any(ranking.docs and ranking.best_score >= enough for ranking in rankings):
            older = _total(whole) - _total(rankings)
            note = f"{older} older {'match is' if older == 1 else 'matches are'} left out; --when 'all time' has all."
            return rankings, searched, [note] * (older > 0)
    return whole, [*searched, ALL_TIME.label], []


def _page(rankers: list[Ranker], rankings: list[Ranking], query: Query) -> Iterator[Hit]:
    def entries(position: int) -> Iterator[tuple[tuple[object, ...], int, int]]:
        ranker, ranking = rankers[position], rankings[position]
        return ((ranker.merge_key(doc, ranking), position, doc) for doc in ranking.docs)

    merged = heapq.merge(*map(entries, range(len(rankers))), key=lambda entry: entry[0])
    total = _total(rankings)
    for _, position, doc in islice(merged, min(query.offset, total), min(query.offset + query.limit, total)):
        yield rankers[position].hit(doc, rankings[position])


def _total(rankings: list[Ranking]) -> int:
    return sum(len(ranking.docs) for ranking in rankings)


def _sessions_left_out(scope: Scope, window: Window) -> list[str]:
    if scope.query.type or len(scope.rows) == len(scope.snapshot.rows):
        return []
    matcher = scope.matcher
    postings = (matcher.corpus.postings_anywhere(part) for word in matcher.words for part in matcher.parts(word))
    docs = {doc for each in postings for doc, weight in each.items() if weight >> PLACE_BITS} - scope.rows.keys()
    count = len(scope.passing(docs, window))
    subject = "1 session matches" if count == 1 else f"{count} sessions match"
    return [f"{subject} too; add --type session to search sessions."] * (count > 0)


def _warnings(ranker: Ranker) -> list[str]:
    scope = ranker.scope
    found = [*index_warnings(scope.workspace, scope.snapshot), *scope.annotator.warnings, *ranker.warnings]
    return [f"{scope.repo}: {warning}" if scope.repo else warning for warning in found]


def _hints(ranker: Ranker, window: Window) -> Iterator[str]:
    from mdmem.search.hints import hints

    return hints(ranker, window)
