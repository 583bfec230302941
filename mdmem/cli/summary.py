import click

from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.render.recall import summary_text


@click.command("summary", epilog="\b\nExamples:\n  mdmem summary last week\n  mdmem summary 30 days ago --json")
@click.argument("words", metavar="[PERIOD]", nargs=-1)
@json_option
def command(words: tuple[str, ...], as_json: bool) -> None:
    """Count a period's memories, sessions and commits.

    PERIOD is today, yesterday, this week (the default), last week, this month, last month, N days ago, N weeks ago or
    all time.
    """
    store = open_store()
    summary = store.summary(" ".join(words)) if words else store.summary()
    warn(summary.warnings)
    if as_json:
        emit_json(summary.to_dict())
    else:
        emit(summary_text(summary))
