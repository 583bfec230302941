"""python -m benchmarks.passages CLONES"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.processes import git, mdmem, run
from mdmem import Hit, Store

LABELS = Path(__file__).parent / "labels"


@click.command(context_settings={"show_default": True})
@click.argument("clones", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--mode", "modes", multiple=True, type=click.Choice(["keyword", "hybrid"]), default=["keyword", "hybrid"])
@click.option("--later", is_flag=True, help="Ask the questions that played no part in choosing the ranking.")
@click.option("--verbose", is_flag=True, help="Show the first hits of each question that is missed.")
def main(clones, modes, later, verbose) -> None:
    """Count the questions whose answering passage is among the first three hits.

    Each question was written from its `answer`, before any search. `also` has other passages that proved to answer it.

    CLONES holds a clone of each repository in labels/questions.jsonl, under its own name. They are checked out at the
    labelled commits, and their notes are adopted.
    """
    counts = Counter()
    for folder, questions in labelled(clones, "later_questions.jsonl" if later else "questions.jsonl"):
        if "hybrid" in modes:
            run(mdmem(folder, "index", "--embed"))
        for mode in modes:
            for question in questions:
                hits = Store.open(folder).search(question["question"], limit=3, mode=mode).hits
                is_found = any(shows(hit, question["answer"]) for hit in hits)
                is_answered = is_found or any(shows(hit, place) for hit in hits for place in question["also"])
                counts.update({f"{mode}, that passage": is_found, f"{mode}, or one as good": is_answered})
                if verbose and not is_found:
                    click.echo(f"{mode}: {question['question']} {question['answer']}")
                    click.echo("".join(f"    {place_of(hit)} {hit.passages[0].text}\n" for hit in hits))
    click.echo("\n".join(f"{label}: {count}" for label, count in sorted(counts.items())))


def labelled(clones: Path, file: str) -> Iterator[tuple[Path, list[dict]]]:
    """Each repository of a file of labels, ready to be searched, with its records."""
    records = list(map(json.loads, (LABELS / file).read_text("utf-8").splitlines()))
    for repository in dict.fromkeys(record["repository"] for record in records):
        name, _, commit = repository.partition("/")[2].partition("@")
        git(clones / name, "checkout", "--quiet", commit)
        if not (clones / name / ".mdmem.toml").exists():
            run(mdmem(clones / name, "init", "--adopt"))
        yield clones / name, [record for record in records if record["repository"] == repository]


def shows(hit: Hit, place: str) -> bool:
    """Whether the hit's section, or its whole note if that is short, holds `path:line`."""
    path, _, line = place.rpartition(":")
    return hit.memory.path == path and (hit.section is None or hit.section.holds(int(line)))


def place_of(hit: Hit) -> str:
    return f"{hit.memory.path}:{hit.passages[0].line}"


if __name__ == "__main__":
    main()
