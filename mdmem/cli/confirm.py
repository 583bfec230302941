import click

from mdmem.cli.completion import complete_id
from mdmem.cli.output import emit, emit_json, json_option, open_store, warn


@click.command("confirm", epilog="\b\nExample:\n  mdmem confirm k7m2q9 c3vd8n")
@click.argument("references", metavar="ID...", nargs=-1, required=True, shell_complete=complete_id)
@json_option
def command(references: tuple[str, ...], as_json: bool) -> None:
    """Say that memories still hold for the code as it is now.

    Stamps their ties anew, follows code that moved, and sets `confidence: confirmed`. `mdmem show` prints what
    changed in the code.
    """
    from mdmem.render.log import confirmed_text

    confirmed = open_store().confirm(*references)
    warn(confirmed.warnings)
    if as_json:
        emit_json(confirmed.to_dict())
    else:
        emit("\n".join(map(confirmed_text, confirmed.results)))
