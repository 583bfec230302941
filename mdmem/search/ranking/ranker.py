"""What the three ways of ordering memories (search, deep, list) have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from mdmem.model.dates import Window
from mdmem.model.results import Hit
from mdmem.search.scope import Scope


@dataclass(eq=False, repr=False)
class Ranking:
    """`docs` are in their final order. The other fields hold what was learnt of each on the way."""

    docs: list[int]
    scores: dict[int, float] = field(default_factory=dict)
    sources: dict[int, str] = field(default_factory=dict)
    collapsed: dict[int, list[int]] = field(default_factory=dict)

    @property
    def best_score(self) -> float:
        return max((self.scores.get(doc, 0.0) for doc in self.docs), default=0.0)

    def reaches(self, score: float) -> bool:
        """Quicker than `best_score`, since the first document nearly always decides."""
        return any(self.scores.get(doc, 0.0) >= score for doc in self.docs)


class Ranker(ABC):
    """Orders one scope's documents."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.warnings: list[str] = []

    @abstractmethod
    def candidates(self) -> set[int]:
        """What would be found without any filter."""

    @abstractmethod
    def rank(self, window: Window) -> Ranking: ...

    @abstractmethod
    def hit(self, doc: int, ranking: Ranking) -> Hit: ...

    def advice(self) -> list[str]:
        """What else to try, when there are no candidates."""
        return []

    def merge_key(self, doc: int, ranking: Ranking) -> tuple[Any, ...]:
        """Orders this document among those of other indexes."""
        return self.date_key(doc)

    def date_key(self, doc: int) -> tuple[float, str, int]:
        row = self.scope.snapshot.rows[doc]
        return (row.created if self.scope.query.sort == "oldest" else -row.created), row.path, doc


class Listing(Ranker):
    """No words: everything that passes the filters, by date."""

    def candidates(self) -> set[int]:
        return self.scope.matcher.docs if self.scope.query.text.strip() else set(self.scope.rows)

    def rank(self, window: Window) -> Ranking:
        return Ranking(sorted(self.scope.passing(self.candidates(), window), key=self.date_key))

    def hit(self, doc: int, ranking: Ranking) -> Hit:
        return self.scope.reader.hit(doc)
