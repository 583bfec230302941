"""Reads retrieval sets: folders that hold `corpus.jsonl` and `queries.jsonl`."""

import json
from pathlib import Path
from typing import NamedTuple


class Dataset(NamedTuple):
    name: str
    documents: list[dict]
    """Each has `id`, `group`, `title`, `date` and `text`. A group is one store."""
    queries: list[dict]
    """Each has `id`, `group`, `query` and `relevant`."""


def load_datasets(folder: Path) -> list[Dataset]:
    """The set in `folder`, or every set below it."""
    return [
        Dataset(corpus.parent.name, _records(corpus), _records(corpus.with_name("queries.jsonl")))
        for corpus in sorted(folder.resolve().rglob("corpus.jsonl"))
        if corpus.with_name("queries.jsonl").is_file()
    ]


def _records(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]
