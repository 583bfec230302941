"""python -m benchmarks DATA"""

import contextlib
import json
import tempfile
from pathlib import Path

import click

from benchmarks import speed
from benchmarks.chart import draw_chart
from benchmarks.corpus import Corpus
from benchmarks.datasets import Dataset, load_datasets
from benchmarks.quality import measure_quality
from benchmarks.tables import quality_tables, speed_tables

_MODES = ("keyword", "semantic", "hybrid")


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(["quality", "speed", *speed.PARTS, "report"]), help="Repeats.")
@click.option("--mode", "modes", multiple=True, type=click.Choice(_MODES), default=_MODES, help="For quality. Repeats.")
@click.option(
    "--per-page", type=click.IntRange(1), default=1, help="For quality: file this many documents as one page."
)
@click.option("--size", "sizes", multiple=True, type=click.IntRange(10), default=(1000, 10_000), help="Notes. Repeats.")
@click.option("--rounds", type=click.IntRange(1), default=15, help="Timed runs of each search.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep stores and results here.")
@click.option("--chart", type=click.Path(dir_okay=False, path_type=Path), help="Draw the results to this file.")
def main(data, only, modes, per_page, sizes, rounds, work, chart) -> None:
    """Measure ranking and speed on the retrieval sets in DATA, and print markdown tables.

    With --work, the tables also hold what earlier runs measured; `--only report` prints them and measures nothing.
    """
    datasets = load_datasets(data)
    if not datasets:
        raise click.ClickException(f"{data} has no folder with both corpus.jsonl and queries.jsonl")
    parts = set(only or ("quality", "speed"))
    with contextlib.nullcontext(work) if work else tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        work = Path(folder).resolve()
        work.mkdir(parents=True, exist_ok=True)
        saved = work / "results.json"
        results = json.loads(saved.read_bytes()) if saved.exists() else {"quality": {}, "speed": {}}
        for dataset in [*datasets, *_own_sets(datasets)] if "quality" in parts else []:
            name = dataset.name if per_page == 1 else f"{dataset.name}, {per_page} to a page"
            results["quality"].setdefault(name, {}).update(measure_quality(dataset, modes, work, per_page))
            saved.write_text(json.dumps(results, indent=1))
        corpus = Corpus(datasets, work)
        for name in (name for name in speed.PARTS if parts & {name, "speed"}):
            for size in [min(sizes)] if name in speed.SMALLEST_SIZE_ONLY else sizes:
                click.echo(f"speed: {name}, {size:,} notes", err=True)
                results["speed"].setdefault(str(size), {}).update(speed.PARTS[name](corpus, size, rounds))
                saved.write_text(json.dumps(results, indent=1))
    if results["quality"]:
        click.echo(quality_tables(results["quality"]))
    if results["speed"]:
        click.echo(speed_tables(results["speed"]))
    if chart:
        draw_chart(results, chart)


def _own_sets(given: list[Dataset]) -> list[Dataset]:
    """The small store that comes with the benchmark, unless DATA is that store."""
    return [each for each in load_datasets(Path(__file__).parent) if each.name not in {set_.name for set_ in given}]


if __name__ == "__main__":
    main()
