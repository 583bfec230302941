"""python -m benchmarks.stores DATA

Compares one store with the same notes dealt among a repository, a personal store and two links.
"""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import click

from benchmarks.corpus import Corpus
from benchmarks.datasets import Dataset, load_datasets
from benchmarks.metrics import METRICS
from benchmarks.processes import Contender, git, mdmem, race, run
from benchmarks.quality import write_store
from mdmem import Store

_PLACES = ("own/memories", "data/mdmem/personal", "one/memories", "two/memories")
_QUERY_WORDS, _CALLS = 4, 200


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", type=click.IntRange(10), default=1000, help="Notes in each of the four stores.")
@click.option("--rounds", type=click.IntRange(1), default=31, help="Timed runs of each search.")
def main(data: Path, size: int, rounds: int) -> None:
    datasets = load_datasets(data)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        work = Path(folder).resolve()
        click.echo("| | one store | four stores | ratio |\n|---|--:|--:|--:|")
        for dataset in datasets:
            _row(f"nDCG@10 on `{dataset.name}`", *_quality(dataset, work))
        corpus = Corpus(datasets, work)
        single = corpus.store(len(_PLACES) * size)
        stores = (single, _dealt(single))
        queries = [" ".join(corpus.query(_QUERY_WORDS, seed)) for seed in range(_CALLS)]
        contenders = {
            str(store): Contender(
                lambda number, store=store: mdmem(store, "search", queries[number % _CALLS]),
                variables={"XDG_DATA_HOME": _data_of(store)},
            )
            for store in stores
        }
        _row("`mdmem search`, ms of CPU", *(1000 * each["cpu"] for each in race(contenders, rounds).values()))
        seconds = zip(*([_timed(store, query) for store in stores] for query in queries), strict=True)
        _row("`Store.search` in a running process, ms of CPU", *(1000 * statistics.median(each) for each in seconds))


def _row(label: str, single: float, dealt: float) -> None:
    click.echo(f"| {label} | {single:.1f} | {dealt:.1f} | {dealt / single:.2f} |")


def _dealt(single: Path) -> Path:
    """Each store gets a run of the notes in the order of their names. Returns the repository."""
    top, notes = single.with_name(f"{single.name}-dealt"), sorted(single.glob("memories/*.md"))
    for number, note in enumerate(notes):
        (folder := top / _PLACES[number * len(_PLACES) // len(notes)]).mkdir(parents=True, exist_ok=True)
        shutil.copy(note, folder)
    for name in ("one", "two", "own"):
        git(top / name, "init", "--initial-branch=main")
        git(top / name, "add", ".")
        git(top / name, "commit", "-m", "Add the notes")
    for name in ("one", "two"):
        run(mdmem(top / "own", "link", top / name))
    return top / "own"


def _data_of(store: Path) -> str:
    return str(store.parent / "data")


def _search(store: Path, query: str) -> list[str]:
    os.environ["XDG_DATA_HOME"], os.environ["XDG_CACHE_HOME"] = _data_of(store), str(store.parent / "cache")
    return [Path(hit.memory.path).name for hit in Store.open(store).search(query, mode="keyword")]


def _timed(store: Path, query: str) -> float:
    started = time.process_time()
    _search(store, query)
    return time.process_time() - started


def _quality(dataset: Dataset, work: Path) -> tuple[float, float]:
    figures: tuple[list[float], list[float]] = ([], [])
    for number, group in enumerate(dict.fromkeys(document["group"] for document in dataset.documents)):
        single = work / f"{dataset.name}-{number}"
        ids = write_store(single, [document for document in dataset.documents if document["group"] == group])
        for store, found in zip((single, _dealt(single)), figures, strict=True):
            for query in (each for each in dataset.queries if each["group"] == group and each["relevant"]):
                ranking = dict.fromkeys(ids[f"memories/{name}"] for name in _search(store, query["query"]))
                found.append(METRICS["nDCG@10"](list(ranking), query["relevant"]))
    return 100 * statistics.mean(figures[0]), 100 * statistics.mean(figures[1])


if __name__ == "__main__":
    main()
