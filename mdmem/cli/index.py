import sys

import click

from mdmem.cli.output import emit, emit_json, json_option, note, open_store, warn
from mdmem.render.upkeep import index_text


@click.command(
    "index",
    epilog="""\b
Examples:
  mdmem index --json
  mdmem index --rebuild
  mdmem index --embed
  mdmem index --pulls""",
)
@click.option("--rebuild", is_flag=True, help="Start again from the files.")
@click.option("--embed", is_flag=True, help="Fetch the model and embed every memory, to search by meaning too.")
@click.option("--pulls", is_flag=True, help="Read the merged pull requests through your gh, for why and search.")
@json_option
def command(rebuild: bool, embed: bool, pulls: bool, as_json: bool) -> None:
    """Update the index now. Every read does so by itself."""
    store = open_store(slow=embed or pulls)
    report = store.index(rebuild=rebuild, embed=embed, pulls=pulls)
    warn(report.warnings)
    if as_json:
        emit_json(report.to_dict())
    else:
        emit(index_text(report))
    if report.pulls and report.pulls.error:
        note("error", report.pulls.error)
        sys.exit(1)
