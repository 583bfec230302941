"""python -m benchmarks.editor DATA"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable
from pathlib import Path

import click
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.corpus import Corpus
from benchmarks.datasets import load_datasets
from benchmarks.processes import git, mdmem, run
from mdmem import Store

_CODE = "src/tempfile.py"
_TIED_ID, _NOTE_ID = "benchtied001", "benchnote001"
# Longer than the server waits before it turns to the other open files, so that each edit starts from rest.
_REST_SECONDS = 1.5


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", "sizes", multiple=True, type=click.IntRange(10), default=(1000, 10_000), help="Notes. Repeats.")
@click.option("--rounds", type=click.IntRange(2), default=20, help="Timed runs of each request.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep the stores here.")
def main(data, sizes, rounds, work) -> None:
    """Time `mdmem lsp` as an editor sees it, on notes made from the retrieval sets in DATA."""
    datasets = load_datasets(data)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for size in sizes:
            root = Corpus(datasets, Path(work or scratch).resolve()).store_with_ties(size)
            click.echo(f"{size:,} notes, ms (median, 95th percentile, mean CPU time of the server):")
            for name, samples in asyncio.run(_measure(_with_edited_memories(root), rounds)).items():
                wall, processor = zip(*samples, strict=True)
                slow = statistics.quantiles(wall, n=20, method="inclusive")[-1]
                figures = (statistics.median(wall), slow, statistics.mean(processor))
                click.echo(f"  {name:<30}" + "".join(f"{1000 * each:>6.0f}" for each in figures))
            click.echo(f"  load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


def _with_edited_memories(root: Path) -> Path:
    store = Store.open(root)
    if not store.resolve_link(f"mdmem://{_TIED_ID}"):
        store.add("A folder gets 100 tries", id=_TIED_ID, files=[f"{_CODE}#_get_default_tempdir"])
        body = f"`_candidate_tempdir_list` reads the environment. See mdmem://{_TIED_ID}.\n\n"
        store.add("Temporary folders", body + store.list(limit=1, offset=20).hits[0].memory.title * 10, id=_NOTE_ID)
        git(root, "add", ".")
        git(root, "commit", "-m", "Add the memories that are edited")
    run(mdmem(root, "index"))
    return root


class _Buffer:
    def __init__(self, client: LanguageClient, published: asyncio.Queue, file: Path) -> None:
        self._client, self._published = client, published
        self.saved, self.version = file.read_text("utf-8"), 0
        self.named = types.TextDocumentIdentifier(file.as_uri())
        item = types.TextDocumentItem(self.named.uri, "plaintext", 0, self.saved)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def at(self, piece: str) -> types.Position:
        before = self.saved[: self.saved.index(piece)]
        return types.Position(before.count("\n"), len(before.rpartition("\n")[2]) + 1)

    async def hover(self, piece: str) -> None:
        assert await self._client.text_document_hover_async(types.HoverParams(self.named, self.at(piece))), piece

    async def edit(self, old: str, new: str, rule: str) -> None:
        """Until the diagnostics of the new text arrive."""
        self.version += 1
        named = types.VersionedTextDocumentIdentifier(self.version, self.named.uri)
        change = types.TextDocumentContentChangeWholeDocument(self.saved.replace(old, new))
        self._client.text_document_did_change(types.DidChangeTextDocumentParams(named, [change]))
        while ((found := await self._published.get()).uri, found.version) != (named.uri, named.version):
            pass
        assert rule in [each.code for each in found.diagnostics] if rule else not found.diagnostics, found


def _processor_seconds(pid: int) -> float:
    """Of a running process and the gits that it ran, as Linux counts them."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


async def _measure(root: Path, rounds: int) -> dict[str, list[tuple[float, float]]]:
    client, published, samples = LanguageClient("benchmark", "1"), asyncio.Queue(), {}
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    await client.start_io(sys.executable, "-m", "mdmem", "lsp", env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""})
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=root.as_uri()))
    client.initialized(types.InitializedParams())
    code, note = (
        _Buffer(client, published, root / path) for path in (_CODE, Store.open(root).get(_NOTE_ID).memory.path)
    )

    async def timed(name: str, request: Awaitable[object], rest: float = 0.1) -> None:
        await asyncio.sleep(rest)
        started, used = time.perf_counter(), _processor_seconds(client._server.pid)
        await request
        samples.setdefault(name, []).append(
            (time.perf_counter() - started, _processor_seconds(client._server.pid) - used)
        )

    # Each edit is new, so that no answer comes from a cache. The first round warms the process, and is left out.
    for step in range(time.time_ns() % 10**6, 10**7)[: rounds + 1]:
        for name, buffer, old, new, rule in (
            ("diagnostic, a tied value", code, "in range(100)", f"in range({1000 + step})", "changed-value"),
            ("diagnostic, a renamed name", code, "_candidate_tempdir_list", f"_places_{step}", "dead-mention"),
            ("diagnostic, in a memory", note, "See", f"See mdmem://gone{step} and", "broken-link"),
        ):
            await timed(name, buffer.edit(old, new, rule), _REST_SECONDS)
            await buffer.edit("", "", "")
        await timed("hover in code", code.hover("_get_default_tempdir"), _REST_SECONDS)
        await timed("hover on a citation", note.hover("mdmem://"))
        await timed("hover on a mention", note.hover("_candidate_tempdir_list"))
        await timed("search", client.workspace_symbol_async(types.WorkspaceSymbolParams("temporary fol")))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return {name: seconds[1:] for name, seconds in samples.items()}


if __name__ == "__main__":
    main()
