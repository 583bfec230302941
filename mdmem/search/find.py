"""A read from start to end: Query → sync → retrieve → rank → annotate → Results."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from mdmem.alerts.engine import alerts_of
from mdmem.index.document import PLACE_BITS
from mdmem.model import dates
from mdmem.model.dates import ALL_TIME, Window
from mdmem.model.errors import BusyError, GitError, StorageError
from mdmem.model.memory import canonical_type
from mdmem.model.pulls import PULL_TYPE
from mdmem.model.query import COMMIT_TYPE, CURRENT_PROJECT, PROMPT_TYPE, SESSION_TYPES, Query
from mdmem.model.remedies import Argument, Message
from mdmem.model.results import Hit, Results
from mdmem.model.stores import PULLS
from mdmem.reader.filters import known_types, unknown_type
from mdmem.reader.reader import Reader
from mdmem.reader.sources import sources_of
from mdmem.search.modes import ranker_for
from mdmem.search.ranking.ranker import Listing, Ranker, Ranking
from mdmem.search.scope import Scope, types_asked
from mdmem.search.syntax import Filter, Node, Text, leaves, parse_query, with_words_for

_RECENT_DAYS = (7, 30)
_MODERATE_SCORE = 0.5
_NEARLY_AS_GOOD = 0.8
_FALLBACK_COMMITS, _LEAST_COMMIT_SCORE = 3, 0.2
_MOST_NEW_COMMITS = 4000
"""A search indexes at most this many commits unasked, which takes a few seconds once."""


class Matches(NamedTuple):
    results: Results
    docs: list[tuple[Scope, list[int]]]
    """All the hits in each source, on this page or not. A hit in a long note is one of its pieces."""


def search(reader: Reader, query: Query, *, with_pulls: bool = False) -> Results:
    """`with_pulls` is for a search that the user asked for, and never for what is offered unasked."""
    return matches(reader, query, with_pulls=with_pulls).results


def matches(reader: Reader, query: Query, *, with_pulls: bool = False) -> Matches:
    return _find(reader, query, ranker_for(reader.workspace, query), everything=False, with_pulls=with_pulls)


def deep(reader: Reader, query: Query) -> Results:
    from mdmem.search.ranking.deep import Deep

    return _find(reader, replace(query, all=True), Deep, everything=True, with_pulls=True).results


def fallback_commits(reader: Reader, query: Query, results: Results) -> Results:
    """The best commits, for `results` that are empty or weak. A long history that is not indexed gives a hint."""
    nothing = Results((), 0)
    if (results.total and not results.weak) or query.offset or not reader.workspace.repo:
        return nothing
    node = parse_query(query.text, literal=query.literal)
    is_for_memories = query.type or query.tag or query.domain or query.stale or query.status or query.repo
    is_for_memories = is_for_memories or query.store
    clauses = list(leaves(node))
    if is_for_memories or types_asked(query, node) or not any(isinstance(leaf, Text) for leaf in clauses):
        return nothing
    from mdmem.reader.commits import CommitReader

    least = max(query.min_score, _LEAST_COMMIT_SCORE)
    project = reader.workspace.project if query.project == CURRENT_PROJECT else query.project
    limit = min(query.limit, _FALLBACK_COMMITS)
    query = replace(query, limit=limit, min_score=least, sort="relevance", mode="", project=project)
    try:
        source = CommitReader(reader.at(query.at) if query.at else reader, most_new=_MOST_NEW_COMMITS)
        found = _rank([source], query, node, ranker_for(reader.workspace, query), everything=False, notes=[]).results
    except BusyError:
        hint = Message("The commits were not searched. ", Argument("type", COMMIT_TYPE), " indexes them, once.")
        return replace(nothing, hints=(hint,))
    except (GitError, StorageError) as error:
        return replace(nothing, hints=(f"The commits were not searched, because {error}",))
    return replace(found, hints=(), warnings=tuple(each for each in found.warnings if each not in results.warnings))


def sessions_left_out(count: int, verb: str) -> list[str]:
    subject = "1 session matches" if count == 1 else f"{count} sessions match"
    return [Message(f"{subject} too; add ", Argument("type", "session"), f" to {verb} sessions.")] if count else []


def _find(
    reader: Reader, query: Query, by_words: Callable[[Scope], Ranker], *, everything: bool, with_pulls: bool
) -> Matches:
    workspace = reader.workspace
    if query.project == CURRENT_PROJECT:
        query = replace(query, project=workspace.project)
    node = parse_query(query.text, literal=query.literal)
    types = types_asked(query, node)
    sources = list(sources_of(reader, query, with_prompts=PROMPT_TYPE in types, with_commits=COMMIT_TYPE in types))
    if with_pulls and not query.at and (pulls := _pulls_asked(reader, query, node, types)):
        sources.insert(1, pulls)
    node, notes = _with_known_types(query, node, sources) if types else (node, [])
    if types == {COMMIT_TYPE} and query.type:
        # A team may have memories of a type with this name.
        sources = [each for each in sources if each.holds_commits or COMMIT_TYPE in known_types(each)]
    return _rank(sources, query, node, by_words, everything=everything, notes=notes)


def _pulls_asked(reader: Reader, query: Query, node: Node, types: set[str]) -> Reader | None:
    """Words find pull requests. A plain list has them only if a filter names them, or it would hold little else."""
    if PULL_TYPE in types or any(PULLS in each.lower().split(",") for each in query.store):
        return reader.pulls(even_if_none=True)
    has_words = any(isinstance(leaf, Text) for leaf in leaves(node))
    return reader.pulls() if has_words and not (query.type or query.store) else None


def _rank(
    sources: list[Reader],
    query: Query,
    node: Node,
    by_words: Callable[[Scope], Ranker],
    *,
    everything: bool,
    notes: list[str],
) -> Matches:
    window = dates.window(query.when, query.since, query.until, sources[0].workspace.config.week_start)
    types = types_asked(query, node)
    has_words = any(isinstance(leaf, Text) for leaf in leaves(node))
    with_sessions = everything or bool(types & SESSION_TYPES)
    by_section = has_words and not everything
    scopes = [
        Scope(source, query, node, with_sessions=with_sessions or source.holds_commits, by_section=by_section)
        for source in sources
    ]
    rankers = [by_words(scope) if has_words else Listing(scope) for scope in scopes]
    rankings, searched = [ranker.rank(window) for ranker in rankers], [window.label]
    has_window = query.when or query.since or query.until
    if has_words and not has_window and (query.recent_first or (types == {"session"} and not everything)):
        rankings, searched, beyond = _recent_first(rankers, rankings)
        notes += beyond
    hits = _page(rankers, rankings, query)
    total = _total(rankings)
    if has_words:
        notes += sessions_left_out(_matching_sessions(scopes[0], window), "search")
    warnings = [*(warning for ranker in rankers for warning in _warnings(ranker)), *notes]
    hints = () if total else tuple(_hints(rankers[-1] if PROMPT_TYPE in query.type else rankers[0], window))
    is_scored = has_words and total > 0 and not everything
    weak = is_scored and not any(ranking.reaches(_MODERATE_SCORE) for ranking in rankings)
    results = Results(hits, total, query.offset, tuple(searched), tuple(dict.fromkeys(warnings)), hints, weak)
    return Matches(results, [(scope, ranking.docs) for scope, ranking in zip(scopes, rankings, strict=True)])


def _with_known_types(query: Query, node: Node, sources: list[Reader]) -> tuple[Node, list[str]]:
    """An unknown `--type` is an error. In the text, `type:string` may be part of a pasted message, and so is words."""
    found = (name for source in sources if not source.holds_commits for name in known_types(source))
    known = list(dict.fromkeys((*found, PROMPT_TYPE, COMMIT_TYPE, PULL_TYPE)))
    for name in query.type:
        if canonical_type(name) not in known:
            raise unknown_type(name, known)
    clauses = (leaf for leaf in leaves(node) if isinstance(leaf, Filter) and leaf.field == "type")
    unknown = [clause for clause in clauses if canonical_type(clause.value) not in known]
    notes = [f"type:{each.value} was searched as words: {unknown_type(each.value, known)}" for each in unknown]
    return with_words_for(node, unknown), notes


def _recent_first(rankers: list[Ranker], whole: list[Ranking]) -> tuple[list[Ranking], list[str], list[str]]:
    """Rank within the narrowest recent window that has a relevant match.

    Also return the windows that were tried, and a note on the older matches that are left out.
    """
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
            note = f"{older} older {'match is' if older == 1 else 'matches are'} left out; "
            return rankings, searched, [Message(note, Argument("when", ALL_TIME.label), " has all.")] if older else []
    return whole, [*searched, ALL_TIME.label], []


def _page(rankers: list[Ranker], rankings: list[Ranking], query: Query) -> tuple[Hit, ...]:
    def entries(position: int) -> Iterator[tuple[tuple[object, ...], int, int]]:
        ranker, ranking = rankers[position], rankings[position]
        weak = ranker.scope.only_mentioning(ranking.docs)
        docs = sorted(ranking.docs, key=weak.__contains__) if weak else ranking.docs
        return (((doc in weak, *ranker.merge_key(doc, ranking)), position, doc) for doc in docs)

    merged = heapq.merge(*map(entries, range(len(rankers))), key=lambda entry: entry[0])
    total = _total(rankings)
    page = list(islice(merged, min(query.offset, total), min(query.offset + query.limit, total)))
    for at, ranker in enumerate(rankers):
        alerts_of(ranker.scope.reader).load(
            ranker.scope.rows.notes_of([doc for _, source, doc in page if source == at])
        )
    return tuple(rankers[position].hit(doc, rankings[position]) for _, position, doc in page)


def _total(rankings: list[Ranking]) -> int:
    return sum(len(ranking.docs) for ranking in rankings)


def _matching_sessions(scope: Scope, window: Window) -> int:
    if scope.query.type or len(scope.rows) == len(scope.snapshot.rows):
        return 0
    matcher = scope.matcher
    postings = (matcher.corpus.postings_anywhere(part) for word in matcher.words for part in matcher.parts(word))
    docs = {doc for each in postings for doc, weight in each.items() if weight >> PLACE_BITS} - scope.rows.keys()
    return len(scope.passing(docs, window))


def _warnings(ranker: Ranker) -> list[str]:
    reader = ranker.scope.reader
    found = [*reader.warnings(), *ranker.warnings]
    return [Message(f"{reader.repo_label}: ", warning) if reader.repo_label else warning for warning in found]


def _hints(ranker: Ranker, window: Window) -> Iterator[str]:
    from mdmem.search.hints import hints

    return hints(ranker, window)
