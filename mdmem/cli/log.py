import click

from mdmem.cli.completion import complete_id
from mdmem.cli.output import emit, emit_json, json_option, open_store, paint, warn
from mdmem.render.log import log_text


@click.command("log", epilog="\b\nExample:\n  mdmem log k7m2q9")
@click.argument("reference", metavar="ID", shell_complete=complete_id)
@json_option
def command(reference: str, as_json: bool) -> None:
    """Show who added and changed a memory, and what replaced what."""
    log = open_store().log(reference)
    warn(log.warnings)
    if as_json:
        emit_json(log.to_dict())
    else:
        emit(log_text(log, paint()))
