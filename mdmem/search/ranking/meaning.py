"""How near each memory is to a query's meaning, as far as the model and a second of catching up can tell."""

import time
from typing import TYPE_CHECKING, NamedTuple

from mdmem.model.errors import StorageError
from mdmem.model.remedies import Message
from mdmem.reader.vectors import CACHE_WAS_RESET, CATCH_UP_SECONDS, documents, open_semantic_index
from mdmem.search.scope import Scope
from mdmem.semantic.model import EMBED_COMMAND, ModelError

if TYPE_CHECKING:
    from mdmem.semantic.index import Nearness


class Measured(NamedTuple):
    nearness: dict[int, "Nearness"]
    """For the memories that are embedded."""
    threshold: float = 1.0
    is_understood: bool = True
    """False if the query is much like nonsense to the model."""
    warnings: tuple[str, ...] = ()


class Meaning:
    """Compares one query with memories. All the indexes that the query reads share its time for catching up."""

    def __init__(self) -> None:
        self._seconds_left = CATCH_UP_SECONDS
        self._has_failed = False

    def measure(self, scope: Scope, docs: list[int]) -> Measured:
        """`docs` are in the order in which to embed those that are missing."""
        if self._has_failed or not docs:
            return Measured({})
        try:
            index = open_semantic_index(scope.workspace, for_search=True)
            started = time.monotonic()
            vectors = index.vectors_of(documents(scope.snapshot, docs), self._seconds_left)
            self._seconds_left -= time.monotonic() - started
            found = index.compare(" ".join(leaf.text for leaf in scope.matcher.texts), vectors)
        except (ModelError, StorageError) as error:
            self._has_failed = True
            return Measured({}, warnings=(Message("searched by keyword only, because ", error.message),))
        warnings = [CACHE_WAS_RESET] if index.cache.was_reset else []
        if missing := len(scope.rows.notes_of([doc for doc, own in zip(docs, vectors, strict=True) if own is None])):
            remedy = "Each search adds more." if scope.query.at else Message(EMBED_COMMAND, " adds them.")
            gap = f"{missing} of {len(scope.rows.notes_of(docs))} memories are not yet in the semantic index"
            warnings.append(Message(f"{gap}, and were searched by keyword only. ", remedy))
        nearness = {doc: near for doc, near in zip(docs, found.memories, strict=True) if near}
        threshold = scope.workspace.config.semantic_threshold or found.chance
        return Measured(nearness, max(threshold, found.nonsense), found.is_understood, tuple(warnings))
