"""The commands that take one memory and nothing else."""

from collections.abc import Callable

import click

from mdmem.cli.completion import complete_id
from mdmem.cli.fields import report
from mdmem.cli.output import json_option, open_store
from mdmem.model.drafts import Written
from mdmem.store import Store


def _command(name: str, action: Callable[[Store, str], Written], verb: str, help_text: str) -> click.Command:
    @click.command(name, help=help_text, epilog=f"\b\nExample:\n  mdmem {name} k7m2q9")
    @click.argument("reference", metavar="ID", shell_complete=complete_id)
    @json_option
    def command(reference: str, as_json: bool) -> None:
        report(verb, action(open_store(), reference), as_json)

    return command


archive = _command("archive", Store.archive, "Archived", "Hide a memory from searches, and keep its file.")
restore = _command("restore", Store.restore, "Restored", "Bring an archived memory back.")
rm = _command("rm", Store.remove, "Removed", "Delete a memory's file.")
promote = _command("promote", Store.promote, "Promoted", "Move a private memory into the repository.")
