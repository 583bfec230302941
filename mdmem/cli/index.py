import sys
import time

import click

from mdmem.cli.output import directory, emit, emit_json, json_option, open_store, warn
from mdmem.render.upkeep import index_text
from mdmem.store import Store

_SECONDS_BETWEEN_LINES = 5


@click.command(
    "index",
    epilog="""\b
Examples:
  mdmem index --json
  mdmem index --rebuild
  mdmem index --embed""",
)
@click.option("--rebuild", is_flag=True, help="Start again from the files.")
@click.option("--embed", is_flag=True, help="Fetch the model and embed every memory, to search by meaning too.")
@json_option
def command(rebuild: bool, embed: bool, as_json: bool) -> None:
    """Update the index now. Every read does so by itself."""
    store = Store.open(directory(), progress=_ProgressLines()) if embed and not sys.stderr.isatty() else open_store()
    report = store.index(rebuild=rebuild, embed=embed)
    warn(report.warnings)
    if as_json:
        emit_json(report.to_dict())
    else:
        emit(index_text(report))


class _ProgressLines:
    """Embedding can take many minutes, and a log has no bar to show that it goes on."""

    def __init__(self) -> None:
        self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES

    def __call__(self, label: str, done: int, total: int) -> None:
        if time.monotonic() >= self._next_line or (done == total and label == "Embedding"):
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            click.echo(f"{label} {done:,}/{total:,}", file=sys.stderr)
