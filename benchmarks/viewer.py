"""python -m benchmarks.viewer DATA"""

import http.client
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import click

from benchmarks.corpus import TIED_QUERY, Corpus
from benchmarks.datasets import load_datasets
from benchmarks.processes import mdmem, run
from mdmem import Store


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", type=click.IntRange(10), default=10_000, help="Notes.")
@click.option("--rounds", type=click.IntRange(2), default=20, help="Timed requests of each page.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep the store here.")
@click.option("--export", "with_export", is_flag=True, help="Also time an export.")
def main(data, size, rounds, work, with_export) -> None:
    """Time each page of `mdmem serve` over HTTP, on notes made from the retrieval sets in DATA. Needs Linux."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        corpus = Corpus(load_datasets(data), Path(work or scratch).resolve())
        store = corpus.store_with_ties(size)
        # This also looks for the alerts, which `serve` would otherwise be doing beside the timed requests.
        run([sys.executable, "-m", "mdmem.web.precompute", str(store)])
        command, cached = (
            mdmem(store, "serve", "--port", "0", "--no-open"),
            os.environ | {"PYTHONDONTWRITEBYTECODE": ""},
        )
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=cached) as server:
            try:
                ask = partial(_milliseconds, server.stdout.readline().decode().strip())
                _time_pages(ask, _pages(corpus, store), rounds, server.pid)
                _time_after_edits(ask, store, server.pid)
            finally:
                server.terminate()
        if with_export:
            started = time.perf_counter()
            run(mdmem(store, "export", Path(scratch, "site")))
            click.echo(f"export: {time.perf_counter() - started:.0f} s")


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


def _time_after_edits(ask: Callable[[str], float], root: Path, pid: int) -> None:
    for name, file in (("a memory", min(root.glob("memories/*.md"))), ("code", min(root.glob("src/*.py")))):
        was, times = file.read_bytes(), []
        for content in (was + b"\n# Edited\n", was) * 3:
            file.write_bytes(content)
            time.sleep(0.1)
            before = _cpu_milliseconds(pid)
            times.append((ask("/"), _cpu_milliseconds(pid) - before))
        wall, cpu = map(statistics.median, zip(*times, strict=True))
        click.echo(f"the first overview after an edit to {name}: {wall:.0f} ms, of which CPU {cpu:.0f}")


def _time_pages(ask: Callable[[str], float], pages: dict[str, Callable[[int], str]], rounds: int, pid: int) -> None:
    first = {name: ask(page(0)) for name, page in pages.items()}
    times, cpu = {name: [] for name in pages}, dict.fromkeys(pages, 0.0)
    # The pages take turns, so that a busy moment costs them all alike.
    for turn, (name, page) in product(range(1, rounds + 1), pages.items()):
        path, before = page(turn), _cpu_milliseconds(pid)
        times[name].append(ask(path))
        cpu[name] += (_cpu_milliseconds(pid) - before) / rounds
    click.echo("| page | first, ms | median | 90th percentile | mean CPU |\n|---|--:|--:|--:|--:|")
    for name, each in times.items():
        figures = first[name], statistics.median(each), statistics.quantiles(each, n=10, method="inclusive")[-1]
        click.echo(f"| {name} | {' | '.join(f'{figure:.0f}' for figure in (*figures, cpu[name]))} |")


def _cpu_milliseconds(pid: int) -> float:
    """Of the server and of the git commands that it ran."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    main()
