"""python -m benchmarks.history REPOSITORY..."""

import random
import re
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.processes import Contender, git, mdmem, race, run, script
from mdmem import Store
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN, language_of
from mdmem.git.messages import commit_ids, read_messages
from mdmem.git.repo import find_repo

FIRST = 5
_BULLET = re.compile(r"(?m)^ ?[-*o] +(\S.*(?:\n {2,}(?![-*o] )\S.*)*)")
_NUMBER = re.compile(r"(?:(?<!\w)#|\?i=|(?:\{|:)(?:pr|issue)[}:]`#?)(\d+)`?")
_NOT_WORDS = re.compile(r"\((?:\w+ )?(?:Pulls?|Issues?)\b[^)]*\)?|[{:]\w+[}:](?=`)|\[\d+\]")
_ROUNDS = 9


@click.command(context_settings={"show_default": True})
@click.argument("repositories", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--lines", type=click.IntRange(0), default=30, help="How many random lines to ask `why` about.")
@click.option("--misses", is_flag=True, help="List the changelog entries whose commit was not found.")
def main(repositories, lines, misses) -> None:
    """Measure the commit search and `why` in a scratch clone of each of REPOSITORIES."""
    for repository in repositories:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            clone = Path(scratch, "clone")
            git(Path(scratch), "clone", "-q", repository.resolve(), clone)
            messages = read_messages(repo := find_repo(clone), commit_ids(repo, ["HEAD"]))
            click.echo(f"{repository} at {messages[0].id[:10]}, {len(messages):,} commits")
            _costs(clone, [each.subject for each in messages])
            _changelog(clone, messages, misses)
            _why(clone, lines)


def _costs(clone: Path, subjects: list[str]) -> None:
    """The ordinary search is of 20 memories, which have the queries' words, so that it offers no commits."""
    queries = [" ".join(re.findall(r"[a-z]{3,}", each.lower())[:4]) for each in subjects]
    queries = random.Random(1).choices([each for each in queries if " " in each] or ["change"], k=20)
    wall, cpu, megabytes = map(float, run(script("stopwatch.py", *mdmem(clone, "search", "-t", "commit", "x"))).split())
    click.echo(f"  first commit search: {wall:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB")
    for query in queries:
        Store.open(clone).add(query, "A note.")
    contenders = {
        "commits": Contender(lambda round_: mdmem(clone, "search", "-t", "commit", queries[round_])),
        "memories": Contender(lambda round_: mdmem(clone, "search", queries[round_])),
    }
    commits, memories = (figures["cpu"] for figures in race(contenders, _ROUNDS).values())
    click.echo(f"  later: {commits:.2f} s of CPU, {commits / memories:.2f} times an ordinary search")
    git(clone, "clean", "-fdq")


def _changelog(clone: Path, messages, misses: bool) -> None:
    """An entry's words, without its numbers, are the query. A commit is right if its message has one of the numbers."""
    numbered, merged = defaultdict(set), defaultdict(set)
    for message in messages:
        for number in _NUMBER.findall(f"{message.subject}\n{message.body}"):
            numbered[number].add(message.id)
            if len(message.parents) == 2:
                merged[number].add(message.parents)
    store, found, found_or_merged = Store.open(clone), [], []
    for query, numbers in _entries(clone):
        if right := {commit for number in numbers for commit in numbered[number]}:
            first = {hit.commit for hit in store.search(query, type="commit", literal=True, limit=FIRST)}
            sides = (parents for number in numbers for parents in merged[number])
            brought = {each for base, tip in sides for each in commit_ids(find_repo(clone), [tip, f"^{base}"])}
            found.append(not first.isdisjoint(right))
            found_or_merged.append(not first.isdisjoint(right | brought))
            if misses and not found_or_merged[-1]:
                click.echo(f"    missed: {query} <- {[each.subject for each in messages if each.id in right]}")
    if found:
        shares = (
            f"{statistics.mean(found):.1%}; with the commits that it merged, {statistics.mean(found_or_merged):.1%}"
        )
        click.echo(f"  of {len(found)} changelog entries, the numbered commit is among the first {FIRST} for {shares}")


def _entries(clone: Path) -> Iterator[tuple[str, list[str]]]:
    for file in sorted([*clone.glob("CHANGE*"), *clone.glob("RELEASE-NOTES*")]):
        text = file.read_text(errors="replace") if file.is_file() else ""
        footnotes = dict(re.findall(r"(?m)^ *(\[\d+\]) = (\S+)", text))
        for entry in _BULLET.findall(text):
            links = " ".join(footnotes.get(mark, "") for mark in re.findall(r"\[\d+\]", entry))
            words = _NOT_WORDS.sub(" ", _NUMBER.sub(" ", re.sub(r"https?://\S+", " ", entry)))
            yield " ".join(words.split()), _NUMBER.findall(f"{entry} {links}")


def _why(clone: Path, count: int) -> None:
    """Each line is asked about once, in a new process."""
    paths = run(["git", "-C", clone, "ls-files", "-z"]).split("\0")
    code = [path for path in paths if language_of(path, "") not in (None, MARKDOWN, *DATA_FORMATS)]
    places = [
        f"{path}:{number}"
        for path in code
        if "test" not in path and (clone / path).is_file()
        for number, line in enumerate((clone / path).read_bytes().splitlines(), 1)
        if line.strip()
    ]
    chosen = random.Random(1).sample(places, min(count, len(places)))
    figures = [run(script("stopwatch.py", *mdmem(clone, "why", place))).split() for place in chosen]
    for name, column in (("wall", 0), ("CPU", 1)) if chosen else ():
        seconds = [float(each[column]) for each in figures]
        median = statistics.median(seconds)
        click.echo(f"  why on {len(chosen)} lines, {name}: median {median:.2f} s, most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
