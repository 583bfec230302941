"""Chooses between words, meaning and both, without importing anything that meaning needs."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mdmem.query import Query
from mdmem.search.ranking import Ranker
from mdmem.search.relevance import Relevance
from mdmem.search.scope import Scope
from mdmem.workspace import Workspace


def vectors_folder(workspace: Workspace) -> Path:
    return workspace.common_dir("mdmem-vectors")


def hybrid_marker(workspace: Workspace) -> Path:
    """The file that `index --embed` leaves, to make hybrid the default."""
    return vectors_folder(workspace) / "hybrid"


def default_mode(workspace: Workspace) -> str:
    return "hybrid" if os.path.exists(hybrid_marker(workspace)) else "keyword"


def ranker_for(workspace: Workspace, query: Query) -> Callable[[Scope], Ranker]:
    mode = query.mode or default_mode(workspace)
    if mode == "keyword":
        return Relevance
    from mdmem.search.fusion import HybridRelevance, SemanticRelevance
    from mdmem.search.meaning import Meaning

    return partial(HybridRelevance if mode == "hybrid" else SemanticRelevance, meaning=Meaning())
