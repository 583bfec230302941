"""The commands that take memories and nothing else."""

from collections.abc import Callable
from functools import partial

import click

from mdmem.cli.batches import report_batch
from mdmem.cli.completion import complete_id
from mdmem.cli.fields import report
from mdmem.cli.output import json_option, open_store
from mdmem.model.drafts import Written
from mdmem.render.upkeep import written_text
from mdmem.store import Store


def _command(name: str, action: Callable[[Store, str], Written], verb: str, help_text: str) -> click.Command:
    @click.command(name, help=help_text, epilog=f"\b\nExample:\n  mdmem {name} k7m2q9")
    @click.argument("reference", metavar="ID", shell_complete=complete_id)
    @json_option
    def command(reference: str, as_json: bool) -> None:
        report(verb, action(open_store(), reference), as_json)

    return command


@click.command(epilog="\b\nExample:\n  mdmem archive k7m2q9 c3vd8n")
@click.argument("references", metavar="ID...", nargs=-1, required=True, shell_complete=complete_id)
@json_option
def archive(references: tuple[str, ...], as_json: bool) -> None:
    """Hide memories from searches, and keep their files."""
    if len(references) == 1:
        report("Archived", open_store().archive(references[0]), as_json)
    else:
        report_batch(lambda: open_store().archive_each(references), partial(written_text, "Archived"), as_json)


restore = _command("restore", Store.restore, "Restored", "Bring an archived memory back.")
rm = _command("rm", Store.remove, "Removed", "Delete a memory's file. `mdmem undo` brings it back.")
promote = _command(
    "promote",
    Store.promote,
    "Promoted",
    """Share a private or personal memory, or draft one from a commit.

    A private or personal memory moves into the repository. If ID names a commit or a pull request (pr-123), its text
    becomes a memory that is tied to the symbols that it changed.""",
)
