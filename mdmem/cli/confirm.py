import os

import click

from mdmem.cli.batches import report_batch
from mdmem.cli.completion import complete_id
from mdmem.cli.output import json_option, open_store
from mdmem.model.clients import agent_of_shell
from mdmem.render.log import confirmed_text


@click.command("confirm", epilog="\b\nExample:\n  mdmem confirm k7m2q9 c3vd8n")
@click.argument("references", metavar="ID...", nargs=-1, required=True, shell_complete=complete_id)
@json_option
def command(references: tuple[str, ...], as_json: bool) -> None:
    """Say that memories still hold for the code as it is now.

    Stamps their ties anew, follows code that moved, and sets `confidence: confirmed`. `mdmem show` prints what
    changed in the code.
    """
    agent = agent_of_shell(os.environ)
    report_batch(lambda: open_store().confirm(*references, agent=agent), confirmed_text, as_json)
