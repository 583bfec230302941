"""python -m benchmarks.viewer DATA"""

import http.client
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import click

from benchmarks.corpus import TIED_QUERY, Corpus
from benchmarks.datasets import load_datasets
from benchmarks.processes import mdmem, run
from mdmem import Store

_EDITED = {"overview after an edit to a memory": "memories/*.md", "overview after an edit to code": "src/*.py"}
_EDIT, _EDITS = b"\n# Edited\n", 8


class _Server(NamedTuple):
    address: str
    pid: int
    store: Path


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", type=click.IntRange(10), default=10_000, help="Notes.")
@click.option("--rounds", type=click.IntRange(2), default=20, help="Timed requests of each page.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep the store here.")
@click.option("--export", "with_export", is_flag=True, help="Also time an export.")
@click.option("--against", metavar="PYTHON", help="Also serve a copy of the store with the mdmem of this interpreter.")
def main(data, size, rounds, work, with_export, against) -> None:
    """Time each page of `mdmem serve` over HTTP, on notes made from the retrieval sets in DATA. Needs Linux."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ExitStack() as stack:
        corpus = Corpus(load_datasets(data), Path(work or scratch).resolve())
        store = corpus.store_with_ties(size)
        pages, servers = _pages(corpus, store), [stack.enter_context(_serving(sys.executable, store))]
        if against:
            copy = corpus.work / "against" / store.name
            if not copy.exists():
                shutil.copytree(store, copy)
            servers.append(stack.enter_context(_serving(against, copy)))
        _time_pages(servers, pages, rounds)
        if with_export:
            started = time.perf_counter()
            run(mdmem(store, "export", Path(scratch, "site")))
            click.echo(f"export: {time.perf_counter() - started:.0f} s")


@contextmanager
def _serving(python: str, store: Path) -> Iterator[_Server]:
    command = [python, "-m", "mdmem", "serve", "--port", "0", "--no-open"]
    cached = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    with subprocess.Popen(command, cwd=store, stdout=subprocess.PIPE, env=cached) as process:
        try:
            address = process.stdout.readline().decode().strip()
            _wait_for_children(process.pid)
            yield _Server(address, process.pid, store)
        finally:
            process.terminate()


def _pages(corpus: Corpus, root: Path) -> dict[str, Callable[[int], str]]:
    """The address to ask for in each round. Queries and memories differ from round to round."""
    store = Store.open(root)
    ids = [hit.memory.id for hit in store.list(limit=200)]
    tied = [hit.memory for hit in store.search(" ".join(TIED_QUERY), file="src")]

    def search(length: int) -> Callable[[int], str]:
        return lambda turn: f"/search?{urlencode({'q': ' '.join(corpus.query(length, turn))})}"

    return {
        "overview": lambda _: "/",
        "search, no word": lambda turn: f"/search?page={turn + 1}",
        "search, 1 word": search(1),
        "search, 3 words": search(3),
        "search, 8 words": search(8),
        "search, half a word": lambda turn: f"/search?q={corpus.query(1, turn)[0][:3]}",
        "search, out of date": lambda _: "/search?stale=1",
        "memory": lambda turn: f"/memory/{ids[-turn % len(ids)]}",
        "memory with tied code": lambda turn: f"/memory/{tied[turn % len(tied)].id}",
        "decisions": lambda _: "/decisions",
        "tree": lambda _: "/code/src",
        "file": lambda turn: f"/code/{tied[turn % len(tied)].files[0].path}",
        "why": lambda turn: f"/why/{tied[turn % len(tied)].files[0].path}?line={turn + 1}",
        "triage": lambda _: "/triage",
        "write": lambda _: "/new",
    }


def _milliseconds(address: str, path: str) -> float:
    parts = urlsplit(address)
    connection, started = http.client.HTTPConnection(parts.hostname, parts.port), time.perf_counter()
    connection.request("GET", path, headers={"cookie": f"mdmem-{parts.port}={parts.query.removeprefix('token=')}"})
    with connection.getresponse() as response:
        response.read()
    connection.close()
    if response.status != 200:
        raise click.ClickException(f"{path} answered with {response.status}")
    return 1000 * (time.perf_counter() - started)


def _time_pages(servers: list[_Server], pages: dict[str, Callable[[int], str]], rounds: int) -> None:
    """The pages and the servers take turns, so that a busy moment costs them all alike. Round 0 is the first visit."""
    times = defaultdict(list)
    for turn, (name, page), server in product(range(rounds + 1), pages.items(), servers):
        times[name, server].append(_timed(server, page(turn)))
    for (name, pattern), turn, server in product(_EDITED.items(), range(_EDITS), servers):
        file = min(server.store.glob(pattern))
        # Every other edit takes the last one back.
        file.write_bytes(file.read_bytes().removesuffix(_EDIT) + (b"" if turn % 2 else _EDIT))
        time.sleep(0.1)
        times[name, server].append(_timed(server, "/"))
    click.echo("| page |" + " first, ms | median | 90th percentile | median CPU |" * len(servers))
    click.echo("|---|" + "--:|" * 4 * len(servers))
    for name in (*pages, *_EDITED):
        figures = []
        for server in servers:
            wall, cpu = zip(*times[name, server][1:], strict=True)
            slow = statistics.quantiles(wall, n=10, method="inclusive")[-1]
            figures += [times[name, server][0][0], statistics.median(wall), slow, statistics.median(cpu)]
        click.echo(f"| {name} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")


def _timed(server: _Server, path: str) -> tuple[float, float]:
    """The milliseconds that a page took on the clock, and of processor time."""
    before = _cpu_milliseconds(server.pid)
    return _milliseconds(server.address, path), _cpu_milliseconds(server.pid) - before


def _wait_for_children(pid: int) -> None:
    """At its start the server looks for all alerts in a second process, which would slow the timed requests."""
    while True:
        time.sleep(1)
        states = subprocess.run(["ps", "-o", "stat=", "--ppid", str(pid)], capture_output=True, check=False).stdout
        if all(state.startswith(b"Z") for state in states.split()):
            return


def _cpu_milliseconds(pid: int) -> float:
    """Of the server and of the git commands that it ran."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    main()
