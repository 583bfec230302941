"""Rules that override relevance: successors come first, copies are folded, and records and contradicted notes sink."""

from collections.abc import Callable
from functools import cache

from mdmem.index.rows import Rows
from mdmem.index.snapshot import Snapshot
from mdmem.reader.wording import Wording
from mdmem.search.ranking.ranker import Ranking
from mdmem.search.ranking.scores import discounted
from mdmem.search.scope import Scope

_COMPARED = 30
"""Near copies are looked for among this many of the best hits. Exact copies are folded at any rank."""
_LENGTH_TOLERANCE = 0.2
_RECORD_ODDS = 0.35


def lower_records(ranking: Ranking, scope: Scope) -> None:
    """Lower the scores of records, so that they rank below equally good guidance and above weak guidance."""
    rows, scores = scope.rows, ranking.scores
    if records := scope.reader.records.among(rows.notes_of(ranking.docs)):
        scores |= {doc: discounted(scores[doc], _RECORD_ODDS) for doc in ranking.docs if rows.note_of(doc) in records}


def put_successors_first(
    ranking: Ranking, scope: Scope, successors: Callable[[int], list[int]], allowed: Callable[[int], bool]
) -> None:
    """The current successor of a superseded memory or section takes its rank and its score. The old one follows."""
    lineage, scores, note_of = scope.reader.lineage, ranking.scores, scope.rows.note_of
    replaced = lineage.successors.keys() | lineage.section_links.keys()
    if not replaced or replaced.isdisjoint(scope.rows.notes_of(ranking.docs)):
        return
    best_of_note = {note_of(doc): doc for doc in reversed(ranking.docs)}
    order: dict[int, None] = {}
    for doc in ranking.docs:
        is_cited = ranking.sources.get(doc) == "id"
        if is_cited:
            order[doc] = None
        for note in successors(doc) if note_of(doc) in replaced else ():
            new = best_of_note.get(note, note)
            if new not in order and allowed(new):
                if new not in scores:
                    ranking.sources[new] = "successor"
                scores[new] = scores[doc]
                order[new] = None
        order[doc] = None
    ranking.docs = list(order)


def fold_copies(ranking: Ranking, scope: Scope) -> None:
    snapshot, lineage = scope.snapshot, scope.reader.lineage
    rows = snapshot.rows

    @cache
    def wording(doc: int) -> Wording:
        return Wording.of(snapshot.document(doc))

    def stands_for(kept: int, doc: int) -> bool:
        one, other = row_of[kept], row_of[doc]
        return (
            one.type == other.type
            and abs(one.length - other.length) <= _LENGTH_TOLERANCE * one.length
            and (one.status, one.confidence, one.private, one.project, one.files)
            == (other.status, other.confidence, other.private, other.project, other.files)
            and (rows.note_of(kept) != rows.note_of(doc))
            and lineage.successors.get(rows.note_of(kept)) == lineage.successors.get(rows.note_of(doc))
            and ranking.sources.get(doc) != "id"
            and one.type not in ("session", "prompt")
            and (one.wording == other.wording or wording(kept).is_copy_of(wording(doc)))
        )

    kept: list[int] = []
    by_wording: dict[int, int] = {}
    copied = rows.derived(_with_exact_copy)
    compared = [*ranking.docs[:_COMPARED], *(filter(copied.__contains__, ranking.docs[_COMPARED:]) if copied else ())]
    row_of = {doc: rows[doc] for doc in compared}
    for position, doc in enumerate(compared):
        original = by_wording.setdefault(rows[doc].wording, doc)
        rivals = kept if position < _COMPARED else [original] if original != doc else []
        if rivals and (first := next((each for each in rivals if stands_for(each, doc)), None)) is not None:
            ranking.collapsed.setdefault(first, []).append(doc)
            by_wording[rows[doc].wording] = first
        else:
            kept.append(doc)
    if folded := {doc for copies in ranking.collapsed.values() for doc in copies}:
        ranking.docs = [doc for doc in ranking.docs if doc not in folded]


def _with_exact_copy(rows: Rows) -> set[int]:
    return {doc for docs in rows.table.same_wording.values() for doc in docs}


def put_contradicted_last(ranking: Ranking, snapshot: Snapshot) -> None:
    if last := {doc for doc in snapshot.rows.table.contradicted if ranking.sources.get(doc) != "id"}:
        ranking.docs.sort(key=last.__contains__)
