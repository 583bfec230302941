"""One scale for every mode and query: 0.9 is excellent, 0.7 good, 0.5 moderate, and less is weak."""

import math
from collections.abc import Mapping
from typing import NamedTuple


class ScoreScale(NamedTuple):
    """The evidence that scores 0.5, and the evidence that scores 0.9. The benchmark's table of bands checks them."""

    moderate: float
    excellent: float

    def scores(self, evidence: Mapping[int, float], unit: float = 1.0) -> dict[int, float]:
        """The odds grow as a power of the evidence. A score never reaches 1, so scores keep its order."""
        moderate, power = self.moderate * unit, math.log(9, self.excellent / self.moderate)
        return {doc: 1 - 1 / (1 + (value / moderate) ** power) for doc, value in evidence.items()}


def discounted(score: float, share: float) -> float:
    """The score whose odds are that share of this one's."""
    return share * score / (1 - score + share * score)


KEYWORD = ScoreScale(1.25, 3.1)
SEMANTIC = ScoreScale(0.35, 0.7)
HYBRID = ScoreScale(0.48, 1.05)
