"""`deep`: everything the store has, ranked by points that a reader can add up."""

import re
import time
from collections import Counter
from typing import Any

from mdmem.index.analysis import fold
from mdmem.index.document import IN_BODY, IN_DESCRIPTION, IN_NAME
from mdmem.model.dates import Window
from mdmem.model.results import Hit, Passage
from mdmem.model.sections import NoteSection
from mdmem.search.modes import ranker_for
from mdmem.search.ranking.ranker import Ranking
from mdmem.search.ranking.relevance import Relevance
from mdmem.search.scope import Scope

_SECONDS_A_DAY = 86_400
_ASCII_SEPARATORS = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != "/")


class Deep(Relevance):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        matcher = scope.matcher
        words = [word for word in matcher.words if word.subject_parts or word.wholes]
        self._now = time.time()
        self._named = self._files_named(" ".join(leaf.text for leaf in matcher.texts)) if words else set()
        in_description = IN_NAME | IN_DESCRIPTION
        # Words count once, however they are spelt: `cache caches` is one word twice.
        distinct = {word.parts: word for word in words}.values()
        self._described = Counter(doc for word in distinct for doc in matcher.having_word(word, in_description))
        self._in_body = Counter(doc for word in distinct for doc in matcher.having_word(word, IN_BODY))

    def candidates(self) -> set[int]:
        earning = self._named.union(self._described, self._in_body)
        return {*filter(self.scope.matcher.admits, earning), *self.cited}

    def rank(self, window: Window) -> Ranking:
        bm25 = self.keyword.bm25
        docs = self.scope.passing(self.candidates(), window)
        if self.scope.query.sort == "score":
            return self._as_search_would(docs, window)
        ranking = Ranking(docs, self.keyword.calibrated({doc: bm25.get(doc, 0.0) for doc in docs}))
        for doc in set(self.cited).intersection(docs):
            ranking.scores[doc], ranking.sources[doc] = 1.0, "id"
        docs.sort(key=lambda doc: self.merge_key(doc, ranking))
        return ranking

    def _as_search_would(self, docs: list[int], window: Window) -> Ranking:
        """Order the notes as `search` would.

        Folded copies follow their original, and what only `deep` finds is last.
        """
        scope, wanted = self.scope.regrouped(by_section=True), set(docs)
        searched, note_of = ranker_for(scope.workspace, scope.query)(scope).rank(window), scope.rows.note_of
        scores: dict[int, float] = {}
        sources: dict[int, str] = {}
        for doc in searched.docs:
            if note_of(doc) not in scores and doc in searched.sources:
                sources[note_of(doc)] = searched.sources[doc]
            for each in (doc, *searched.collapsed.get(doc, ())):
                scores.setdefault(note_of(each), searched.scores[doc])
        order = [*(doc for doc in scores if doc in wanted), *sorted(wanted - scores.keys(), key=self.date_key)]
        return Ranking(order, {doc: scores.get(doc, 0.0) for doc in docs}, sources)

    def merge_key(self, doc: int, ranking: Ranking) -> tuple[Any, ...]:
        if self.scope.query.sort == "score":
            return super().merge_key(doc, ranking)
        if self.scope.query.is_sorted_by_date:
            return self.date_key(doc)
        row = self.scope.snapshot.rows[doc]
        return doc not in ranking.sources, -sum(self._points(doc)), -ranking.scores[doc], -row.created, row.path

    def hit(self, doc: int, ranking: Ranking, **more: Any) -> Hit:
        points = (int(each) if each == int(each) else each for each in self._points(doc))
        breakdown = dict(zip(("filename", "description", "body", "recency"), points, strict=True))
        return super().hit(doc, ranking, breakdown=breakdown, **more)

    def _section(self, doc: int, passages: tuple[Passage, ...]) -> NoteSection | None:
        """The points are the whole note's, but the hit opens where the words are."""
        return self.scope.snapshot.document(doc).memory.piece_at(passages[0].line) if passages else self.cited.get(doc)

    def _points(self, doc: int) -> tuple[float, float, float, float]:
        config = self.scope.workspace.config
        age = max(self._now - self.scope.snapshot.rows[doc].created, 0) / _SECONDS_A_DAY
        is_recent = (
            age < config.deep_recency_days and self.scope.snapshot.rows[doc].created < self._now + _SECONDS_A_DAY
        )
        return (
            config.deep_filename if doc in self._named else 0,
            config.deep_description * self._described.get(doc, 0),
            config.deep_body * self._in_body.get(doc, 0),
            round(config.deep_recency * (1 - age / config.deep_recency_days), 2) if is_recent else 0,
        )

    def _files_named(self, text: str) -> set[int]:
        """All names are squeezed in one pass: one call for each would cost as much as the search."""
        rows = self.scope.rows
        names = "/".join([row.path.rpartition("/")[2].rpartition(".")[0] for row in rows.values()])
        wanted = _squeezed(text.replace("/", ""))
        return {doc for doc, name in zip(rows, _squeezed(names).split(b"/"), strict=False) if wanted and wanted in name}


def _squeezed(text: str) -> bytes:
    """Without case, accents and separators, but for `/`."""
    if not text.isascii():
        text = re.sub(r"[^\x00-\x7f]+", lambda run: "".join(filter(str.isalnum, fold(run[0]))), text)
    return text.lower().encode().translate(None, _ASCII_SEPARATORS)
