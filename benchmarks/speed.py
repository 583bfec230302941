"""Times whole processes. Each part returns its races by name: {race: {contender: figures}}."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from benchmarks import echovault
from benchmarks.corpus import EXTRACTS, TIED_QUERY, Corpus
from benchmarks.processes import Command, Contender, environment, mdmem, race, run, script

STOCK = "stock Whoosh"
BARE = "importing click and Whoosh"
_BARE_IMPORTS = "import gc; gc.disable(); import click, whoosh.codec.whoosh3; gc.freeze()"
_SETTLE_SECONDS = 2.5
"""For this long after a change, a file's timestamp cannot prove that it has not changed again."""


def build(corpus: Corpus, size: int, rounds: int) -> dict:
    store = corpus.store(size)
    builders = {"mdmem": mdmem(store, "index", "--rebuild"), **_peer_builds(store)}
    contenders = {name: Contender(lambda _, command=command: command) for name, command in builders.items()}
    time.sleep(_SETTLE_SECONDS)
    figures = race(contenders, 3 if size <= 10_000 else 1, warm_up=False)
    (store / ".git" / "peers-ready").touch()
    return {"full build": figures}


def search(corpus: Corpus, size: int, rounds: int) -> dict:
    store = _settled(corpus.store(size))
    short = _searchers(store, lambda round_: corpus.query(3, round_))
    short["mdmem deep"] = Contender(lambda round_: mdmem(store, "deep", *corpus.query(3, round_)))
    short[BARE] = Contender(lambda _: [sys.executable, "-c", _BARE_IMPORTS])
    long = _searchers(store, lambda round_: corpus.query(20, round_))
    return {"3 words": race(short, rounds), "20 words": race(long, rounds)}


def hook(corpus: Corpus, size: int, rounds: int) -> dict:
    """A prompt is the title of a note, so that it has an answer. Stock Whoosh gets its usual three words."""
    store = _settled(corpus.store(size))
    titles = [hit["title"] for hit in _hits(store, "list", "--limit", str(rounds + 1))]
    ours = Contender(
        lambda _: mdmem(None, "hook", "prompt"),
        stdin=lambda round_: json.dumps({"prompt": f"What do we know about {titles[round_ % len(titles)]}?"}),
        folder=store,
    )
    contenders = {"mdmem": ours, STOCK: _searchers(store, lambda round_: corpus.query(3, round_))[STOCK]}
    alone = race(contenders, rounds)
    with _server(store):
        return {"prompt hook, alone": alone, "prompt hook, beside a server": race(contenders, rounds)}


def repeated(corpus: Corpus, size: int, rounds: int) -> dict:
    store = _settled(corpus.store(size))
    stock = race({STOCK: _searchers(store, lambda round_: corpus.query(3, round_))[STOCK]}, rounds)
    queries = (" ".join(corpus.query(3, round_)) for round_ in range(-1, rounds))
    return {"a later search in one process": {"mdmem": json.loads(run(script("repeat.py", store, *queries))), **stock}}


def changed(corpus: Corpus, size: int, rounds: int) -> dict:
    store = _settled(corpus.store(size))
    note = min(store.glob("memories/2*.md"))
    original = note.read_bytes()
    ours = _our_search(store, lambda round_: corpus.query(3, round_))
    contenders = {
        "mdmem": ours._replace(before=lambda: note.write_bytes(original + f"Edit {time.time_ns()}\n".encode())),
        "unchanged": ours._replace(before=lambda: _settled(store)),
    }
    try:
        return {"one file changed": race(contenders, min(rounds, 7))}
    finally:
        note.write_bytes(original)


def tied(corpus: Corpus, size: int, rounds: int) -> dict:
    store = _settled(corpus.store_with_ties(size))
    if sum(bool(hit["files"]) for hit in _hits(store, "search", *TIED_QUERY)) != 10:
        raise click.ClickException("the query for tied hits did not find ten of them")
    return {"ten tied hits": race(_searchers(store, lambda _: TIED_QUERY), rounds)}


def sessions(corpus: Corpus, size: int, rounds: int) -> dict:
    stores = {"mdmem": _settled(corpus.store_with_extracts(size)), "no extracts": _settled(corpus.store(size))}
    if len(_hits(stores["mdmem"], "list", "--type", "session", "--limit", str(EXTRACTS))) != EXTRACTS:
        raise click.ClickException("not every transcript became an extract")
    rankings = [_hits(store, "search", *corpus.query(3, 0)) for store in stores.values()]
    if len({tuple((hit["id"], hit["score"]) for hit in hits) for hits in rankings}) > 1:
        raise click.ClickException("the extracts changed the ranking of the notes")
    contenders = {name: _our_search(store, lambda round_: corpus.query(3, round_)) for name, store in stores.items()}
    return {"a thousand session extracts": race(contenders, rounds)}


def hybrid(corpus: Corpus, size: int, rounds: int) -> dict:
    store = corpus.store(size, "embedded")
    run(mdmem(store, "index", "--embed"))
    _settled(store)
    contenders = {
        name: Contender(lambda round_, mode=mode: mdmem(store, "search", "--mode", mode, *corpus.query(3, round_)))
        for name, mode in (("mdmem", "hybrid"), ("keyword mode", "keyword"))
    }
    return {"hybrid search": race(contenders, rounds)}


PARTS = {part.__name__: part for part in (build, search, hook, repeated, changed, tied, sessions, hybrid)}
SMALLEST_SIZE_ONLY = ("sessions", "hybrid")


def _settled(store: Path) -> Path:
    run(mdmem(store, "index"))
    time.sleep(_SETTLE_SECONDS)
    run(mdmem(store, "search", "--mode", "keyword", "anything"))
    return store


@contextmanager
def _server(store: Path) -> Iterator[None]:
    pipe = subprocess.PIPE
    with subprocess.Popen(mdmem(store, "mcp"), stdin=pipe, stdout=pipe, env=environment()) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        server.stdout.readline()
        yield


def _hits(store: Path, *arguments: str) -> list[dict]:
    return json.loads(run(mdmem(store, *arguments, "--json")))["results"]


def _peer_builds(store: Path) -> dict[str, Command]:
    return {
        STOCK: script("stock_whoosh.py", "build", store, store / ".git" / "stock-whoosh"),
        "FTS5": script("fts5.py", "build", store, store / ".git" / "fts5.sqlite"),
    }


def _our_search(store: Path, words: Callable[[int], list[str]]) -> Contender:
    return Contender(lambda round_: mdmem(store, "search", *words(round_)))


def _searchers(store: Path, words: Callable[[int], list[str]]) -> dict[str, Contender]:
    folder = store / ".git"
    if not (folder / "peers-ready").exists():
        for command in _peer_builds(store).values():
            run(command)
        (folder / "peers-ready").touch()
    contenders = {
        "mdmem": _our_search(store, words),
        STOCK: Contender(lambda round_: script("stock_whoosh.py", "search", folder / "stock-whoosh", *words(round_))),
        "FTS5": Contender(lambda round_: script("fts5.py", "search", folder / "fts5.sqlite", *words(round_))),
    }
    if shutil.which("rg"):
        contenders["ripgrep"] = Contender(lambda round_: ["rg", "-inw", "|".join(words(round_)), store / "memories"])
    else:
        click.echo("warning: ripgrep is not installed, so it is left out", err=True)
    if echovault.is_installed():
        contenders["EchoVault"] = echovault.searcher(store, words)
    else:
        click.echo("warning: EchoVault's `memory` is not on PATH, so it is left out", err=True)
    return contenders
