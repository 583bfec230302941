"""A read from start to end: Query → sync → retrieve → rank → annotate → Results."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice

from mdmem.index.document import PLACE_BITS
from mdmem.model import dates
from mdmem.model.dates import ALL_TIME, Window
from mdmem.model.memory import canonical_type
from mdmem.model.query import CURRENT_PROJECT, PROMPT_TYPE, SESSION_TYPES, Query
from mdmem.model.results import Hit, Results
from mdmem.reader.filters import known_types, unknown_type
from mdmem.reader.reader import Annotator
from mdmem.search.modes import ranker_for
from mdmem.search.ranking.ranker import Listing, Ranker, Ranking
from mdmem.search.scope import Scope, types_asked
from mdmem.search.sources import index_warnings, open_sources
from mdmem.search.syntax import Filter, Node, Text, leaves, parse_query, with_words_for
from mdmem.workspace import Workspace

_RECENT_DAYS = (7, 30)
_MODERATE_SCORE = 0.5
_NEARLY_AS_GOOD = 0.8


def search(workspace: Workspace, query: Query) -> Results:
    return _find(workspace, query, ranker_for(workspace, query), everything=False)


def deep(workspace: Workspace, query: Query) -> Results:
    from mdmem.search.ranking.deep import Deep

    return _find(workspace, replace(query, all=True), Deep, everything=True)


def _find(workspace: Workspace, query: Query, by_words: Callable[[Scope], Ranker], *, everything: bool) -> Results:
    if query.project == CURRENT_PROJECT:
        query = replace(query, project=workspace.project)
    window = dates.window(query.when, query.since, query.until, workspace.config.week_start)
    node = parse_query(query.text, literal=query.literal)
    types = types_asked(query, node)
    with ExitStack() as stack:
        sources = list(open_sources(stack, workspace, query, with_prompts=PROMPT_TYPE in types))
        node, notes = _with_known_types(query, node, sources) if types else (node, [])
        has_words = any(isinstance(leaf, Text) for leaf in leaves(node))
        with_sessions = everything or bool(types & SESSION_TYPES)
        scopes = [Scope(source, query, node, with_sessions=with_sessions) for source in sources]
        rankers = [by_words(scope) if has_words else Listing(scope) for scope in scopes]
        rankings, searched = [ranker.rank(window) for ranker in rankers], [window.label]
        has_window = query.when or query.since or query.until
        if has_words and not has_window and (query.recent_first or (types == {"session"} and not everything)):
            rankings, searched, beyond = _recent_first(rankers, rankings)
            notes += beyond
        hits = tuple(_page(rankers, rankings, query))
        total = _total(rankings)
        if has_words:
            notes += _sessions_left_out(scopes[0], window)
        warnings = [*(warning for ranker in rankers for warning in _warnings(ranker)), *notes]
        hints = () if total else tuple(_hints(rankers[-1] if PROMPT_TYPE in query.type else rankers[0], window))
    return Results(hits, total, query.offset, tuple(searched), tuple(dict.fromkeys(warnings)), hints)


def _with_known_types(query: Query, node: Node, sources: list[Annotator]) -> tuple[Node, list[str]]:
    """An unknown `--type` is an error. In the text, `type:string` may be part of a pasted message, and so is words."""
    found = (name for source in sources for name in known_types(source.workspace, source.snapshot))
    known = list(dict.fromkeys((*found, PROMPT_TYPE)))
    for name in query.type:
        if canonical_type(name) not in known:
            raise unknown_type(name, known)
    clauses = (leaf for leaf in leaves(node) if isinstance(leaf, Filter) and leaf.field == "type")
    unknown = [clause for clause in clauses if canonical_type(clause.value) not in known]
    notes = [f"type:{each.value} was searched as words: {unknown_type(each.value, known)}" for each in unknown]
    return with_words_for(node, unknown), notes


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
