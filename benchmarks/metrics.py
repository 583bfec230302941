"""Ranking metrics with binary gains, each from 0 to 1."""

import math
from collections.abc import Collection, Sequence


def recall_at_5(ranking: Sequence[str], relevant: Collection[str]) -> float:
    return len(set(ranking[:5]) & set(relevant)) / len(relevant)


def reciprocal_rank_at_10(ranking: Sequence[str], relevant: Collection[str]) -> float:
    return next((1 / rank for rank, found in enumerate(ranking[:10], start=1) if found in relevant), 0.0)


def ndcg_at_10(ranking: Sequence[str], relevant: Collection[str]) -> float:
    gain = sum(1 / math.log2(rank + 1) for rank, found in enumerate(ranking[:10], start=1) if found in relevant)
    return gain / sum(1 / math.log2(rank + 1) for rank in range(1, min(len(relevant), 10) + 1))


METRICS = {"Recall@5": recall_at_5, "MRR@10": reciprocal_rank_at_10, "nDCG@10": ndcg_at_10}
