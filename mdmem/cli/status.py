import click

from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.render.upkeep import status_text


@click.command("status", epilog="\b\nExample:\n  mdmem status --json")
@json_option
def command(as_json: bool) -> None:
    """Show the store, its types, tags and domains, and any problems."""
    status = open_store().status()
    warn(status.warnings)
    if as_json:
        emit_json(status.to_dict())
    else:
        emit(status_text(status))
