"""Connects a store to its semantic index."""

import heapq
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from mdmem.files.atomic import write_atomically
from mdmem.index.snapshot import Snapshot
from mdmem.model.errors import StorageError
from mdmem.model.query import SESSION_TYPES
from mdmem.semantic.model import DEFAULT_MODEL, INSTALL_HINT, Model, ModelError
from mdmem.workspace import Workspace

if TYPE_CHECKING:
    from mdmem.semantic.index import Embeddable, SemanticIndex

CACHE_WAS_RESET = "the semantic index was damaged, and has been started afresh."
CATCH_UP_SECONDS = 1.0
_SEARCH_PATIENCE_SECONDS = 5
_EMBED_PATIENCE_SECONDS = 120


def embed_store(workspace: Workspace, snapshot: Snapshot, *, keep_spare: bool = True) -> tuple[int, list[str]]:
    """Embeds what is not cached yet, sessions last, and prunes. Returns how many memories that was, and warnings."""
    from mdmem.index.prompts import open_prompts

    index = open_semantic_index(workspace, for_search=False)
    try:
        write_atomically(workspace.hybrid_marker, b"", durable=False)
    except OSError as error:
        raise StorageError(f"cannot write in {workspace.vectors_dir}: {error.strerror}. Check it.") from error

    def embed(label: str, source: Snapshot) -> int:
        rows = source.rows
        docs = sorted(rows, key=lambda doc: rows[doc].type in SESSION_TYPES)
        wanted = documents(source, docs)
        new = [doc for doc, known in zip(docs, index.vectors_of(wanted, seconds=0), strict=True) if known is None]
        index.vectors_of(documents(source, new), progress=partial(workspace.progress or (lambda *_: None), label))
        return len(rows.notes_of(new))

    pieces = snapshot.by_section()
    embedded, in_use = embed("Embedding", pieces), documents(pieces, pieces.rows)
    with ExitStack() as stack:
        if any(row.type in SESSION_TYPES for row in snapshot.rows.values()):
            prompts = stack.enter_context(open_prompts(workspace, snapshot))
            embed("Embedding prompts", prompts)
            in_use += documents(prompts, prompts.rows)
        index.prune(in_use, keep_spare=keep_spare)
    return embedded, [CACHE_WAS_RESET] if index.cache.was_reset else []


def open_semantic_index(workspace: Workspace, *, for_search: bool) -> "SemanticIndex":
    """For a search, nothing is downloaded and little is waited for."""
    try:
        from mdmem.semantic.index import SemanticIndex
    except ImportError as error:
        raise ModelError(f"search by meaning needs numpy. {INSTALL_HINT}.") from error
    patience = _SEARCH_PATIENCE_SECONDS if for_search else _EMBED_PATIENCE_SECONDS
    return SemanticIndex(_model(workspace, download=not for_search), workspace.vectors_dir, patience)


def documents(snapshot: Snapshot, docs: Iterable[int]) -> list["Embeddable"]:
    """`docs` are short notes and pieces of long ones. A long note as a whole has no vectors."""
    from mdmem.semantic.index import Embeddable
    from mdmem.semantic.passages import Chunk, passages_of

    def passages(doc: int) -> list[Chunk]:
        document = snapshot.document(doc)
        return passages_of(document.memory, document.context)

    # The blob id is not enough: a title can come from the file's name, and a session's prompts share its blob.
    rows = snapshot.rows
    return [
        Embeddable(f"{rows[doc].blob} {rows[doc].wording} {doc - rows.note_of(doc)}", partial(passages, doc))
        for doc in docs
    ]


def nearest_docs(index: "SemanticIndex", snapshot: Snapshot, docs: list[int], text: str, count: int) -> list[int]:
    """By their openings, among those of the notes `docs` that are embedded, or can be within a second."""
    openings = documents(snapshot.by_section(), (snapshot.rows.pieces_of(doc)[0] for doc in docs))
    found = index.compare(text, index.vectors_of(openings, CATCH_UP_SECONDS)).memories
    nearness = {doc: near.opening for doc, near in zip(docs, found, strict=True) if near}
    return heapq.nlargest(count, nearness, key=nearness.__getitem__)


def margins_over_chance(workspace: Workspace, snapshot: Snapshot, docs: list[int], text: str) -> dict[int, float]:
    """How much nearer to `text` each of `docs` that is embedded is than an unrelated memory may well be.

    Empty if the model makes nothing of the text, as with a language that it does not know.
    """
    index = open_semantic_index(workspace, for_search=True)
    found = index.compare(text, index.vectors_of(documents(snapshot.by_section(), docs), CATCH_UP_SECONDS))
    least = max(workspace.config.semantic_threshold or found.chance, found.nonsense)
    pairs = zip(docs, found.memories, strict=True) if found.is_understood else ()
    return {doc: near.overall - least for doc, near in pairs if near}


def _model(workspace: Workspace, *, download: bool) -> Model:
    config = workspace.config
    if config.semantic_endpoint:
        from mdmem.semantic.endpoint import EndpointModel

        if not config.semantic_model:
            raise ModelError("semantic.endpoint is set but semantic.model is not. Name the model it should run.")
        return EndpointModel(config.semantic_endpoint, config.semantic_model, config.semantic_api_key)
    from mdmem.semantic.hub import model_folder
    from mdmem.semantic.local import load_model

    folder = model_folder(config.semantic_model or DEFAULT_MODEL, workspace.vectors_dir, download=download)
    return load_model(folder, workspace.vectors_dir, for_queries=not download)
