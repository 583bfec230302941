from functools import partial
from typing import Any

import click

from mdmem.cli.batches import report_batch
from mdmem.cli.completion import complete_id, complete_tag
from mdmem.cli.fields import field_options, given_values, report, save_from_editor
from mdmem.cli.output import open_store
from mdmem.render.upkeep import written_text


@click.command(
    "edit",
    epilog="""\b
Examples:
  mdmem edit k7m2q9 --add-tag jwt --confidence confirmed
  mdmem edit k7m2q9 --append "Mobile clients refresh in the background."
  mdmem edit k7m2q9 c3vd8n --domain ''""",
)
@click.argument("references", metavar="ID...", nargs=-1, required=True, shell_complete=complete_id)
@click.option("--title", metavar="TEXT", help="A new title. The file keeps its name.")
@click.option("--append", metavar="TEXT", help="Add a paragraph to the text.")
@click.option("--add-tag", "add_tags", multiple=True, metavar="TAG", shell_complete=complete_tag, help="Repeats.")
@click.option("--remove-tag", "remove_tags", multiple=True, metavar="TAG", shell_complete=complete_tag, help="Repeats.")
@click.option("--add-file", "add_files", multiple=True, metavar="TIE", help="Repeats.")
@click.option("--remove-file", "remove_files", multiple=True, metavar="TIE", help="Repeats.")
@field_options
def command(references: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Change memories, touching only the lines that must change.

    --tag, --file, --forbid, --forbid-text, --except and --supersedes replace the whole list, and an empty value removes
    a key. With no option, $EDITOR opens.
    """
    store, values = open_store(), given_values(options)
    reference, *others = references
    if others:
        if not values or values.keys() & {"title", "body"}:
            raise click.UsageError("a title, a text and the editor are for one memory at a time.")
        report_batch(lambda: store.edit_each(references, **values), partial(written_text, "Edited"), as_json)
        return
    if values:
        written = store.edit(reference, **values)
    else:
        was = store.read_source(reference)
        written = save_from_editor(was, lambda text: store.rewrite(reference, text, was=was))
    report("Edited", written, as_json)
