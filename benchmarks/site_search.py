"""python -m benchmarks.site_search"""

import shutil
import tempfile
import threading
from collections import defaultdict
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean

import click
from playwright.sync_api import sync_playwright

from benchmarks.datasets import load_datasets
from benchmarks.processes import mdmem, run
from benchmarks.quality import write_store
from mdmem import Store

_TOP = 3
_ASK = """async (queries) => {
  const { search } = await import("./static/site_ranking.js");
  const found = [];
  for (const query of queries) found.push((await search(query)).hits.map((hit) => hit.page.url));
  return found;
}"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_) -> None:
        pass


@click.command()
def main() -> None:
    """Compare the top three of an exported site's search with the served search's, on the `team` queries."""
    (team,) = load_datasets(Path(__file__).parent / "team")
    with tempfile.TemporaryDirectory() as scratch:
        root, site = Path(scratch, "store"), Path(scratch, "site")
        labels = write_store(root, team.documents)
        run(mdmem(root, "export", site))
        store, texts = Store.open(root), [each["query"] for each in team.queries]
        by_page = {f"memory/{hit.memory.id}.html": labels[hit.memory.path] for hit in store.list(limit=len(labels))}
        served = [[labels[hit.memory.path] for hit in store.search(text, limit=_TOP)] for text in texts]
        exported = [[by_page[page] for page in pages[:_TOP]] for pages in _ask_site(site, texts)]
    groups = defaultdict(list)
    for query, ours, theirs in zip(team.queries, served, exported, strict=True):
        shared = len({*ours} & {*theirs}) / max(len(ours), len(theirs)) if ours or theirs else 1
        answered = [bool({*found} & {*query["relevant"]}) if query["relevant"] else None for found in (ours, theirs)]
        for name in (query["id"].rpartition("-")[0], "all"):
            groups[name].append((ours[:1] == theirs[:1], shared, *answered))
    click.echo("| queries | count | same first hit | top three shared | answer in the served three | in the site's |")
    click.echo("|---|--:|--:|--:|--:|--:|")
    for name, rows in sorted(groups.items(), key=lambda each: each[0] == "all"):
        columns = ([each for each in column if each is not None] for column in zip(*rows, strict=True))
        click.echo(f"| {name} | {len(rows)} | {' | '.join(f'{mean(each):.0%}' if each else '' for each in columns)} |")


def _ask_site(site: Path, queries: list[str]) -> list[list[str]]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=site)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        with sync_playwright() as playwright:
            offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
            page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline).new_page()
            page.goto(f"http://127.0.0.1:{host.server_port}/search.html")
            found = page.evaluate(_ASK, queries)
        host.shutdown()
    return found


if __name__ == "__main__":
    main()
