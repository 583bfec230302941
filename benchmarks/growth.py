"""python -m benchmarks.growth"""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.processes import git, mdmem, run, script
from benchmarks.tables import table
from mdmem.cache import Cache
from mdmem.code.checkout import Checkout
from mdmem.ties.stamping import make_tie

_FUNCTIONS_PER_FILE = 30


class Case(NamedTuple):
    name: str
    arguments: tuple[str, ...]
    stdin: str = ""


def confirming(store: Path, size: int) -> Iterator[Case]:
    ids = _tied_notes(store, size)
    _commit_code(store, size, changed=range(size))
    yield Case("`confirm` of every memory", ("confirm", *ids))


def renaming(store: Path, size: int) -> Iterator[Case]:
    _tied_notes(store, size)
    _commit_code(store, size, verb="compute")
    yield Case("`check` after all tied functions were renamed", ("check",))


def many_ties(store: Path, size: int) -> Iterator[Case]:
    _commit_code(store, size // 3, per_file=size)
    _write_note(store, 0, "Prices are in cents", "No fractions.", _tie_lines(store, range(size // 3), per_file=size))
    _commit(store)
    _commit_code(store, size // 3, verb="compute", per_file=size)
    yield Case("`check` of one memory with a third as many such ties", ("check",))
    yield Case("`show` of that memory", ("show", _id(0)))


def reversals(store: Path, size: int) -> Iterator[Case]:
    for number in range(size):
        older = f"supersedes: [{_id(number - 1)}]\n" if number else ""
        _write_note(store, number, f"Access tokens last {number} seconds", "Leaked tokens must expire.", older)
    _commit(store)
    yield Case("`log` on one chain of reversals", ("log", _id(size // 2)))
    yield Case("`search` on it", ("search", "access tokens"))
    yield Case("the prompt hook on it", ("hook", "prompt"), json.dumps({"prompt": "how long do access tokens last?"}))
    yield Case("the briefing on it", ("hook", "session-start"), "{}")


def changed_ties(store: Path, size: int) -> Iterator[Case]:
    _tied_notes(store, size)
    git(store, "switch", "-qc", "topic")
    _commit_code(store, size, changed=range(0, size, 14))
    yield Case("`review` with 7% of ties changed", ("review",))


def templated(store: Path, size: int) -> Iterator[Case]:
    body = "The weekly meeting went through the open incidents, the release plan and the rota for the week to come."
    for number in range(size + 1):
        if number == size:
            _commit(store)
            git(store, "switch", "-qc", "topic")
        _write_note(store, number, f"Notes of the weekly meeting {number}", body)
    _commit(store)
    yield Case("`review` of one new note among templated ones", ("review",))


STORES = {each.__name__: each for each in (confirming, renaming, many_ties, reversals, changed_ties, templated)}


@click.command(context_settings={"show_default": True})
@click.option("--size", type=click.IntRange(30), default=3000, help="Memories in the larger store.")
@click.option("--only", multiple=True, type=click.Choice(list(STORES)), help="Repeats.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep the stores here.")
def main(size, only, work) -> None:
    """Time the commands that could grow faster than their work, at SIZE memories and at a tenth of that."""
    rows = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name in only or STORES:
            small, large = (dict(_measure(Path(work or scratch).resolve(), name, each)) for each in (size // 10, size))
            rows += [
                [case, f"{small[case]:.2f} s", f"{cpu:.2f} s", f"{cpu / small[case]:.1f}"]
                for case, cpu in large.items()
            ]
    click.echo(table(["CPU time", f"{size // 10:,} memories", f"{size:,}", "times as much"], rows))


def _measure(work: Path, name: str, size: int) -> Iterator[tuple[str, float]]:
    """Each command runs in a copy whose keyword index is current, and which has no other cache."""
    store, copy = work / f"{name}-{size}", work / "copy"
    shutil.rmtree(store, ignore_errors=True)
    (store / "memories").mkdir(parents=True)
    git(store, "init", "--initial-branch=main")
    for case in STORES[name](store, size):
        shutil.rmtree(copy, ignore_errors=True)
        git(work, "clone", "-q", store, copy)
        git(copy, "remote", "set-head", "origin", "main")
        run(mdmem(copy, "index"))
        timed = script("stopwatch.py", "--allow-findings", *mdmem(copy, *case.arguments))
        yield case.name, float(run(timed, case.stdin).split()[1])


def _tied_notes(store: Path, size: int) -> list[str]:
    _commit_code(store, size)
    checkout = Checkout(store, None, Cache(None))
    for number in range(size):
        ties = _tie_lines(store, [number], checkout=checkout)
        _write_note(store, number, f"Tariff {number} has a fee of its own", "Finance asked for that.", ties)
    _commit(store)
    return list(map(_id, range(size)))


def _tie_lines(store: Path, numbers, per_file: int = _FUNCTIONS_PER_FILE, checkout: Checkout | None = None) -> str:
    checkout = checkout or Checkout(store, None, Cache(None))
    ties = (make_tie(checkout, f"src/m{number // per_file}.py#price_{number}", store) for number in numbers)
    return "files:\n" + "".join(f"  - {{path: {tie.path}, symbol: {tie.symbol}, hash: '{tie.hash}'}}\n" for tie in ties)


def _commit_code(store: Path, size: int, changed=(), verb: str = "price", per_file: int = _FUNCTIONS_PER_FILE) -> None:
    (store / "src").mkdir(exist_ok=True)
    for first in range(0, size, per_file):
        functions = (
            f"def {verb}_{number}(cart):\n    total = sum(item.price for item in cart)\n"
            f"    return total {'-' if number in changed else '+'} {number}\n"
            for number in range(first, min(first + per_file, size))
        )
        (store / "src" / f"m{first // per_file}.py").write_text("\n\n".join(functions))
    _commit(store)


def _write_note(store: Path, number: int, title: str, body: str, more: str = "") -> None:
    header = f"id: {_id(number)}\ntitle: {title}\ntype: decision\ncreated: 2024-01-01T00:00:00Z\n{more}"
    (store / "memories" / f"note-{number}.md").write_text(f"---\n{header}---\n\n{body}\n")


def _id(number: int) -> str:
    return f"m{number:011d}".translate(str.maketrans("0123456789", "abcdefghjk"))


def _commit(store: Path) -> None:
    git(store, "add", ".")
    git(store, "commit", "-qm", "Change")


if __name__ == "__main__":
    main()
