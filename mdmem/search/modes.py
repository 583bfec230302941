"""Chooses between words, meaning and both, without importing anything that meaning needs."""

from collections.abc import Callable
from functools import cache, partial

from mdmem.model.query import Query
from mdmem.search.ranking.commits import CommitRelevance
from mdmem.search.ranking.ranker import Ranker
from mdmem.search.ranking.relevance import Relevance
from mdmem.search.scope import Scope
from mdmem.workspace import Workspace


def ranker_for(workspace: Workspace, query: Query) -> Callable[[Scope], Ranker]:
    mode = query.mode or workspace.default_mode
    for_memories = cache(partial(_for_memories, mode))

    def ranker(scope: Scope) -> Ranker:
        if scope.reader.holds_commits:
            return CommitRelevance(scope)
        return Relevance(scope) if scope.reader.holds_pulls else for_memories()(scope)

    return ranker


def _for_memories(mode: str) -> Callable[[Scope], Ranker]:
    if mode == "keyword":
        return Relevance
    from mdmem.search.ranking.fusion import HybridRelevance, SemanticRelevance
    from mdmem.search.ranking.meaning import Meaning

    return partial(HybridRelevance if mode == "hybrid" else SemanticRelevance, meaning=Meaning())
