"""python -m benchmarks.long_pages OTHER DOCS DATA"""

import shutil
import tempfile
from pathlib import Path

import click

from benchmarks.datasets import load_datasets
from benchmarks.processes import Command, Contender, git, mdmem, race, run
from benchmarks.quality import write_store

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("other", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("docs", type=_FOLDER)
@click.argument("data", type=_FOLDER)
@click.option("--only", type=click.Choice(["embed", "search"]))
@click.option("--rounds", type=click.IntRange(1), default=31, help="Timed runs of each search.")
def main(other, docs, data, only, rounds) -> None:
    """Time this mdmem beside the program OTHER, such as an earlier release.

    Each embeds the markdown in the folder DOCS once, and then searches the short notes of the `peps` set in DATA.
    The model must be on this machine.
    """
    programs = {"this": mdmem(None), "other": [other]}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        if only != "search":
            embedding = {name: _embedding(each, docs, Path(work, f"docs-{name}")) for name, each in programs.items()}
            _report("index --embed", race(embedding, 1, warm_up=False))
        if only != "embed":
            searches = {name: _searching(each, data, Path(work, f"notes-{name}")) for name, each in programs.items()}
            _report("search", race(searches, rounds))


def _embedding(program: Command, docs: Path, store: Path) -> Contender:
    """The keyword index is built beforehand, as `init` does."""
    for file in docs.rglob("*.md"):
        (copy := store / "docs" / file.relative_to(docs)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    (store / ".mdmem.toml").write_text('[store]\ninclude = ["docs"]\n')
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add the docs"]):
        git(store, *arguments)
    run([*program, "-C", store, "index"])
    return Contender(lambda _: [*program, "-C", store, "index", "--embed"])


def _searching(program: Command, data: Path, store: Path) -> Contender:
    (peps,) = (each for each in load_datasets(data) if each.name == "peps")
    write_store(store, peps.documents)
    queries = [" ".join(each["query"].split()[:6]) for each in peps.queries]
    run([*program, "-C", store, "index"])
    return Contender(lambda round_: [*program, "-C", store, "search", "--", queries[round_ % len(queries)]])


def _report(label: str, times: dict[str, dict[str, float]]) -> None:
    for clock in ("cpu", "wall"):
        this, other = times["this"][clock], times["other"][clock]
        click.echo(f"{label}, {clock}: {this:.3f} s against {other:.3f} s, ratio {this / other:.2f}")


if __name__ == "__main__":
    main()
