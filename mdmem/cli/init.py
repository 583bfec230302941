import click

from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.render.upkeep import init_text


@click.command(
    "init",
    epilog="""\b
Examples:
  mdmem init
  mdmem init --project shop --include docs/adr""",
)
@click.option("--project", default="", metavar="NAME", help="The project's name; by default the repository's.")
@click.option("--include", multiple=True, metavar="FOLDER", help="Also search the notes in this folder. Repeats.")
@json_option
def command(project: str, include: tuple[str, ...], as_json: bool) -> None:
    """Set up .mdmem.toml and the memories folder. Safe to repeat."""
    done = open_store().init(project=project, include=include)
    warn(done.warnings)
    if as_json:
        emit_json(done.to_dict())
    else:
        emit(init_text(done))
