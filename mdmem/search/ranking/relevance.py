"""`search`: the most relevant memories first."""

from typing import Any

from mdmem.index.document import IN_BODY
from mdmem.model.dates import Window
from mdmem.model.results import Hit, Passage
from mdmem.model.sections import NoteSection
from mdmem.reader.passages import best_passages
from mdmem.search.ranking.keyword import KeywordRelevance
from mdmem.search.ranking.ordering import fold_copies, lower_records, put_contradicted_last, put_successors_first
from mdmem.search.ranking.ranker import Ranker, Ranking
from mdmem.search.ranking.sections import admit_scattered_matches, spread_sections
from mdmem.search.scope import Scope

SESSION_PASSAGES = 2
SCORE_DIGITS = 3


class Relevance(Ranker):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        if scope.whole_notes:
            admit_scattered_matches(scope.matcher, scope.whole_notes.matcher)
        self.keyword = KeywordRelevance(scope.matcher, scope.whole_notes.matcher.corpus if scope.whole_notes else None)
        self.cited = scope.reader.references.cited_in(scope.query.text)

    def candidates(self) -> set[int]:
        return {*self.scope.matcher.docs, *self.cited}

    def rank(self, window: Window) -> Ranking:
        scope, snapshot = self.scope, self.scope.snapshot
        ranking = self._scored(window)
        lower_records(ranking, scope)
        cited = scope.passing(self.cited, window, with_archived=True)
        ranking.scores |= dict.fromkeys(cited, 1.0)
        ranking.sources |= dict.fromkeys(cited, "id")
        scores, least, found = ranking.scores, scope.query.min_score, set(ranking.docs).difference(cited)
        # The rows are in the order that breaks ties, and sorting keeps it.
        others = sorted(filter(found.__contains__, snapshot.rows), key=scores.__getitem__, reverse=True)
        if scope.whole_notes:
            others = spread_sections(others, ranking, scope, cited)
        ranking.docs = cited + ([doc for doc in others if _shown(scores[doc]) >= least] if least else others)
        put_successors_first(ranking, scope, self._successors, lambda doc: self._may_succeed(doc, window))
        fold_copies(ranking, scope)
        if not scope.query.is_sorted_by_date:
            put_contradicted_last(ranking, snapshot)
        else:
            ranking.docs.sort(key=self.date_key)
        return ranking

    def _scored(self, window: Window) -> Ranking:
        """Each document that matches and passes the filters, with its score, in any order."""
        raw = self.keyword.raw_scores(self.scope.passing(self.scope.matcher.docs, window))
        return Ranking(list(raw), self.keyword.calibrated(raw))

    def _successors(self, doc: int) -> list[int]:
        reader, note = self.scope.reader, self.scope.rows.note_of(doc)
        if note not in reader.lineage.section_links or reader.lineage.is_superseded(note):
            return reader.lineage.current(note)
        # A short note is one document, so the passage that matches says which of its sections was found.
        passages = self._passages(doc)
        section = self._section(doc, passages)
        lines = [section.line] if section else [passage.line for passage in passages]
        return [new for line in lines for each in reader.superseded.at(note, line) for new in each.current]

    def _may_succeed(self, doc: int, window: Window) -> bool:
        scope = self.scope if doc in self.scope.rows else self.scope.whole_notes or self.scope
        return bool(scope.passing([doc], window)) and not scope.matcher.excludes(doc)

    def merge_key(self, doc: int, ranking: Ranking) -> tuple[Any, ...]:
        if self.scope.query.is_sorted_by_date:
            return self.date_key(doc)
        is_cited = ranking.sources.get(doc) == "id"
        return not is_cited, self.scope.snapshot.rows[doc].confidence == "contradicted", -ranking.scores[doc]

    def hit(self, doc: int, ranking: Ranking, **more: Any) -> Hit:
        scope, rows = self.scope, self.scope.snapshot.rows
        passages = self._passages(doc)
        return scope.reader.hit(
            rows.note_of(doc),
            passages,
            self._section(doc, passages),
            score=_shown(ranking.scores[doc]),
            match_source=ranking.sources.get(doc, "keyword"),
            collapsed=tuple(rows[copy].id for copy in ranking.collapsed.get(doc, ())),
            explanation=self._explain(doc, ranking) if scope.query.explain else None,
            **more,
        )

    def _section(self, doc: int, passages: tuple[Passage, ...]) -> NoteSection | None:
        return self.cited[doc] if doc in self.cited else self.scope.section(doc)

    def _passages(self, doc: int) -> tuple[Passage, ...]:
        if self.cited.get(doc):
            return ()
        count = SESSION_PASSAGES if self.scope.snapshot.rows[doc].type == "session" else 1
        document, weights, corpus = self.scope.snapshot.document(doc), self.keyword.weights, self.scope.matcher.corpus
        weights = {other: weights[term] for term in weights for other in (*corpus.variants.get(term, ()), term)}
        found = best_passages(document, weights, count)
        if not found and any(corpus.postings(term).get(doc, 0) & IN_BODY for term in weights):
            return best_passages(document, weights, count, thorough=True)
        return found

    def _explain(self, doc: int, ranking: Ranking) -> dict[str, Any]:
        snapshot, lineage, note_of = self.scope.snapshot, self.scope.reader.lineage, self.scope.rows.note_of
        replaced = (
            old for old in ranking.docs if note_of(old) in lineage.successors or note_of(old) in lineage.section_links
        )
        rules = [
            f"takes the rank of {snapshot.rows[old].id}, which it supersedes"
            for old in replaced
            if note_of(doc) in self._successors(old) and ranking.scores[old] == ranking.scores[doc]
        ]
        if ranking.sources.get(doc) == "id":
            rules.append("the query names it")
        elif snapshot.rows[doc].confidence == "contradicted":
            rules.append("contradicted, so it follows all that still hold")
        if note_of(doc) in self.scope.reader.records:
            rules.append("a record, so it counts for less than guidance")
        return self.keyword.explain(doc) | ({"rules": sorted(set(rules))} if rules else {})


def _shown(score: float) -> float:
    return round(score, SCORE_DIGITS)
