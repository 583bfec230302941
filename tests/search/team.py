"""The benchmark's small store of a team's memories, and its model-labelled queries."""

import json
import statistics
from pathlib import Path

import benchmarks
from benchmarks.datasets import load_datasets

[TEAM] = load_datasets(Path(benchmarks.__file__).parent / "team")


def write_team(repo, size=None):
    """A memory's `source` is its id in the set."""
    for number, each in enumerate(TEAM.documents[:size]):
        repo.note(f"n{number}", each["text"], title=json.dumps(each["title"]), source=each["id"], created=each["date"])


def answers(repo, mode):
    return [(query, repo.store.search(query["query"], mode=mode).hits) for query in TEAM.queries]


def right_by_band(answered):
    """How often the top hit is right, from the excellent band down to the weak one."""
    tops = [(hits[0].score, hits[0].memory.source in query["relevant"]) for query, hits in answered if hits]
    bands = ((0.9, 2), (0.7, 0.9), (0.5, 0.7), (0, 0.5))
    return [statistics.mean(right for score, right in tops if low <= score < high) for low, high in bands]
