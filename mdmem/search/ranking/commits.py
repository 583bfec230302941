"""Commits rank by keyword as memories do, but routine ones count for less."""

import re
from typing import Any

from mdmem.model.dates import Window
from mdmem.model.remedies import Argument, Message
from mdmem.search.ranking.ranker import Ranking
from mdmem.search.ranking.relevance import Relevance
from mdmem.search.scope import Scope

_SHARES = {"pull-request": 0.8, "merge": 0.4, "bot": 0.4, "bump": 0.4}
_COMMIT_ID = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,64}\b")


class CommitRelevance(Relevance):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        named = map(scope.reader.references.candidates, _COMMIT_ID.findall(scope.query.text))
        self.cited = dict.fromkeys(docs[0] for docs in named if len(docs) == 1)
        if scope.query.mode not in ("", "keyword"):
            self.warnings.append(Message("commits are matched by their words, whatever the ", Argument("mode"), "."))

    def _scored(self, window: Window) -> Ranking:
        rows, docs = self.scope.rows, self.scope.passing(self.scope.matcher.docs, window)
        # Rank routine commits apart, so that they do not crowd the others out of the few that are rescored.
        raw = self.keyword.raw_scores(doc for doc in docs if not rows[doc].source)
        routine = self.keyword.raw_scores(doc for doc in docs if rows[doc].source)
        raw |= {doc: score * _SHARES[rows[doc].source] for doc, score in routine.items()}
        return Ranking(list(raw), self.keyword.calibrated(raw))

    def _explain(self, doc: int, ranking: Ranking) -> dict[str, Any]:
        explanation = super()._explain(doc, ranking)
        if kind := self.scope.rows[doc].source:
            explanation["rules"] = [
                *explanation.get("rules", ()),
                f"routine ({kind}), so it counts {_SHARES[kind]:.0%}",
            ]
        return explanation
