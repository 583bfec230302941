import click

from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.render.upkeep import index_text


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
    store = open_store(slow=embed)
    report = store.index(rebuild=rebuild, embed=embed)
    warn(report.warnings)
    if as_json:
        emit_json(report.to_dict())
    else:
        emit(index_text(report))
