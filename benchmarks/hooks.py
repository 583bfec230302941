"""python -m benchmarks.hooks DATA"""

import json
import os
import resource
import statistics
import subprocess
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import click

from benchmarks.corpus import TIED_QUERY, Corpus
from benchmarks.datasets import Dataset, load_datasets
from benchmarks.processes import mdmem, run
from benchmarks.quality import write_store
from mdmem import Store
from mdmem.workspace import open_workspace

_MODES = ("keyword", "embedded")


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", "sizes", multiple=True, type=click.IntRange(10), default=(1000, 10_000), help="Notes. Repeats.")
@click.option("--rounds", type=click.IntRange(1), default=9, help="Timed runs of each hook.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep the stores here.")
@click.option("--embed-up-to", type=int, default=1000, help="Also time stores of up to this size when embedded.")
def main(data, sizes, rounds, work, embed_up_to) -> None:
    """Measure what the prompt hook offers on the retrieval sets in DATA, and each hook's CPU time beside a search."""
    datasets = load_datasets(data)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work = Path(work or scratch).resolve()
        for dataset in datasets:
            for group, mode in product(dict.fromkeys(document["group"] for document in dataset.documents), _MODES):
                click.echo(f"{dataset.name} {group}, {mode}: {_offers(dataset, group, datasets, work, mode)}")
        for size in sizes:
            store = Corpus(datasets, work).store_with_ties(size)
            for mode in _MODES[: 2 if size <= embed_up_to else 1]:
                click.echo(f"{size:,} notes, {mode}, ms: {_costs(store, rounds, mode)}")


def _index(store: Path, mode: str) -> None:
    open_workspace(store).hybrid_marker.unlink(missing_ok=True)
    run(mdmem(store, "index", *(["--embed"] if mode == "embedded" else [])))


def _offers(dataset: Dataset, group: str, datasets: list[Dataset], work: Path, mode: str) -> dict[str, int]:
    """The other sets' queries stand for prompts that no memory answers."""
    folder = work / f"prompts-{dataset.name}-{group}"
    ids = write_store(folder, [document for document in dataset.documents if document["group"] == group])
    _index(folder, mode)
    store, counts = Store.open(folder), Counter()
    for query in (query for query in dataset.queries if query["group"] == group and query["relevant"]):
        offered = {ids[hit.memory.path] for hit in store.recall_prompt(query["query"])}
        counts.update(asked=1, offered=bool(offered), right=not offered.isdisjoint(query["relevant"]))
    for query in (query for other in datasets if other is not dataset for query in other.queries[:150]):
        counts.update(unrelated=1, unrelated_offered=bool(store.recall_prompt(query["query"]).hits))
    return {name: int(count) for name, count in counts.items()}


def _costs(store: Path, rounds: int, mode: str) -> dict[str, int]:
    file, words = next(store.glob("src/*.py")), " ".join(TIED_QUERY)
    given = json.dumps({"prompt": words, "tool_input": {"file_path": str(file)}}).encode()
    commands = {"search": ["search", words]} | {event: ["hook", event] for event in ("session-start", "file", "prompt")}
    _index(store, mode)
    cached = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    samples: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, arguments in commands.items():
            before = _children_seconds()
            assert subprocess.run(mdmem(store, *arguments), input=given, capture_output=True, env=cached).stdout, name
            samples[name].append(_children_seconds() - before)
    return {name: round(1000 * statistics.median(seconds)) for name, seconds in samples.items()}


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
