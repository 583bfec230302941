import click

from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.render.undo import undo_list_text, undone_text


@click.command(epilog="\b\nExamples:\n  mdmem undo\n  mdmem undo --list\n  mdmem undo t4c8wn")
@click.argument("step", required=False, default="")
@click.option("--list", "only_list", is_flag=True, help="Show what can be undone, and change nothing.")
@click.option(
    "-n", "--limit", type=click.IntRange(min=1), default=20, show_default=True, help="The most steps to list."
)
@json_option
def command(step: str, only_list: bool, limit: int, as_json: bool) -> None:
    """Reverse the last write. Run it again to go further back.

    It reverses what any command, agent, editor or the viewer wrote through mdmem in the last 30 days, even if git never
    had the old text. STEP is an id from --list. If a file has changed since, nothing is undone, and the error says
    where its old text is.
    """
    if only_list and step:
        raise click.UsageError("Give STEP or --list, not both.")
    if only_list:
        listed = open_store().undo_list(limit=limit)
        values, text = listed.to_dict(), undo_list_text(listed)
    else:
        undone = open_store().undo(step)
        warn(undone.warnings)
        values, text = undone.to_dict(), undone_text(undone)
    if as_json:
        emit_json(values)
    else:
        emit(text)
