"""How well each mode ranks, beside FTS5, and how often a top hit is right in each band of scores."""

import contextlib
import json
import random
import sqlite3
import statistics
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks import fts5
from benchmarks.datasets import Dataset
from benchmarks.metrics import METRICS
from benchmarks.processes import git, mdmem, run

BANDS = {"excellent": 0.9, "good": 0.7, "moderate": 0.5, "weak": 0.0}
_UNDATED = "2020-01-01"


def measure_quality(dataset: Dataset, modes: Sequence[str], work: Path, per_page: int = 1) -> dict:
    """For FTS5 and each mode: the metrics, and for each band the top hits as [right, all].

    With `per_page`, that many documents are the sections of one file, and a hit's line says which was found.
    """
    answers: dict[str, list[tuple[dict, list[tuple[str, float]]]]] = {ranker: [] for ranker in ["FTS5", *modes]}
    for number, group in enumerate(dict.fromkeys(document["group"] for document in dataset.documents)):
        documents = [document for document in dataset.documents if document["group"] == group]
        queries = [query for query in dataset.queries if query["group"] == group]
        answers["FTS5"] += zip(queries, _ask_fts5(documents, queries), strict=True)
        store = work / f"quality-{dataset.name}-{number}-{per_page}"
        ids = write_store(store, documents) if per_page == 1 else write_pages(store, documents, per_page)
        if set(modes) - {"keyword"}:
            run(mdmem(store, "index", "--embed"))
        for mode in modes:
            click.echo(f"quality: {dataset.name}, {group}, {mode}", err=True)
            answers[mode] += zip(queries, _ask_mdmem(store, ids, queries, mode), strict=True)
    return {ranker: _judge(answered, scored=ranker != "FTS5") for ranker, answered in answers.items()}


def write_store(store: Path, documents: list[dict]) -> dict[str, str]:
    """Writes the documents under names that give nothing away. Returns each path's document id."""
    (store / "memories").mkdir(parents=True, exist_ok=True)
    git(store, "init")
    ids = {}
    for number, document in enumerate(random.Random(0).sample(documents, len(documents))):
        path = f"memories/n{number:06}.md"
        title = f"title: {json.dumps(document['title'], ensure_ascii=False)}\n" if document.get("title") else ""
        text = f"---\n{title}created: {document.get('date') or _UNDATED}\n---\n\n{document['text']}\n"
        (store / path).write_bytes(text.encode())
        ids[path] = document["id"]
    for path in store.glob("memories/*"):
        if f"memories/{path.name}" not in ids:
            path.unlink()
    git(store, "add", "memories")
    git(store, "commit", "--allow-empty", "-m", "Add the documents")
    return ids


def write_pages(store: Path, documents: list[dict], per_page: int) -> dict[str, str]:
    """Writes unrelated documents as the sections of long pages. Returns the document id of each `path:line`."""
    (store / "memories").mkdir(parents=True, exist_ok=True)
    git(store, "init")
    shuffled, ids = random.Random(0).sample(documents, len(documents)), {}
    for first in range(0, len(shuffled), per_page):
        path, lines = f"memories/n{first:06}.md", ["---", f"created: {_UNDATED}", "---", "", f"# Page {first}", ""]
        for number, document in enumerate(shuffled[first : first + per_page], first):
            section = [f"## {document.get('title') or f'Entry {number}'}", "", *_closed(document["text"]), ""]
            ids |= {f"{path}:{len(lines) + offset + 1}": document["id"] for offset in range(len(section))}
            lines += section
        (store / path).write_bytes("\n".join(lines).encode())
    git(store, "add", "memories")
    git(store, "commit", "--allow-empty", "-m", "Add the pages")
    return ids


def _closed(text: str) -> list[str]:
    """The sets cut their texts short, sometimes within a code block, which would swallow the sections after it."""
    lines = text.split("\n")
    return [*lines, "```"] if sum(line.startswith("```") for line in lines) % 2 else lines


def _ask_fts5(documents: list[dict], queries: list[dict]) -> list[list[tuple[str, float]]]:
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        fts5.fill(database, [(document["id"], document.get("title"), document["text"]) for document in documents])
        return [[(name, 0.0) for name, _ in fts5.search(database, query["query"])] for query in queries]


def _ask_mdmem(folder: Path, ids: dict[str, str], queries: list[dict], mode: str) -> list[list[tuple[str, float]]]:
    from mdmem import Store

    store = Store.open(folder)
    replies = (store.search(query["query"], limit=10, mode=mode).to_dict() for query in queries)
    answers = []
    for reply in replies:
        found = [(ids.get(hit["path"]) or ids.get(f"{hit['path']}:{hit['line']}"), hit) for hit in reply["results"]]
        # A second hit in one document takes up a place, and gains nothing.
        answers.append(
            [("" if name in dict(found[:at]) else name, hit["score"]) for at, (name, hit) in enumerate(found)]
        )
    return answers


def _judge(answered: list[tuple[dict, list[tuple[str, float]]]], *, scored: bool) -> dict:
    """A query that nothing answers has no metrics, but its top hit counts in the bands, as a wrong one."""
    rankings = [([id_ for id_, _ in hits], query["relevant"]) for query, hits in answered if query["relevant"]]
    figures: dict = {
        name: 100 * statistics.mean(metric(*each) for each in rankings) for name, metric in METRICS.items()
    }
    if scored:
        figures["bands"] = {band: [0, 0] for band in BANDS}
        for query, hits in answered:
            for found, score in hits[:1]:
                counts = figures["bands"][next(band for band, lowest in BANDS.items() if score >= lowest)]
                counts[0] += found in query["relevant"]
                counts[1] += 1
    return figures
