"""The current memories that say nearly what a new one says, or nearly its opposite."""

from mdmem.index.bm25 import Corpus
from mdmem.index.document import make_document
from mdmem.index.snapshot import Snapshot
from mdmem.model.memory import Memory
from mdmem.reader.wording import LEAST_SIMILARITY, Wording, topic

_TERMS_TRIED = 40
_COMPARED = 20
_MOST_SIMILAR = 3


def similar_docs(snapshot: Snapshot, memory: Memory) -> list[int]:
    """The most alike first. Leaves out the memory itself."""
    if memory.type == "session":
        return []
    document, _ = make_document(memory)
    wording, title = Wording.of(document), topic(memory.title)
    left_out = {doc for doc, row in snapshot.rows.items() if row.path == memory.path or row.id in memory.supersedes}
    rows = snapshot.rows.without(left_out | snapshot.rows.table.sessions | snapshot.rows.table.archived)
    corpus, scores = Corpus(snapshot, rows), dict.fromkeys(rows, 0.0)
    for term in [term for term in dict.fromkeys(document.terms()) if term in wording.terms][:_TERMS_TRIED]:
        corpus.add_scores(scores, corpus.postings(term), 1.0)
    best = sorted((doc for doc in scores if scores[doc]), key=lambda doc: (-scores[doc], rows[doc].path))[:_COMPARED]

    def similarity(doc: int) -> float:
        other = snapshot.document(doc)
        same_title = len(title) > 1 and title == topic(other.memory.title)
        return max(wording.similarity(Wording.of(other)), LEAST_SIMILARITY if same_title else 0.0)

    alike = {doc: similarity(doc) for doc in best if snapshot.is_current(doc)}
    return sorted((doc for doc in alike if alike[doc] >= LEAST_SIMILARITY), key=lambda doc: -alike[doc])[:_MOST_SIMILAR]
