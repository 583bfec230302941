import click

from mdmem.cli.output import emit, emit_json, json_option, note, open_store, paint, warn
from mdmem.render.why import why_text
from mdmem.store import DEFAULT_WHY_LIMIT


@click.command(
    "why",
    epilog="""\b
Examples:
  mdmem why src/auth.py
  mdmem why src/auth.py:42
  mdmem why src/auth.py#TokenStore.refresh""",
)
@click.argument("target", metavar="PATH[:LINE|#SYMBOL]", type=click.Path(readable=False))
@click.option(
    "--limit",
    "-n",
    type=click.IntRange(min=1),
    default=DEFAULT_WHY_LIMIT,
    show_default=True,
    metavar="N",
    help="How many memories, commits and sessions to give, each.",
)
@json_option
def command(target: str, limit: int, as_json: bool) -> None:
    """Say why a file, a line or a symbol is as it is.

    It gives the memories about that code, the commits that shaped it, and the sessions that changed its file. It
    follows renames and moves, and looks past commits that only reformat. Lines count as in the file on disk.
    """
    why = open_store().why(target, limit=limit)
    warn(why.warnings)
    if as_json:
        emit_json(why.to_dict())
    else:
        emit(why_text(why, paint()))
        for hint in why.hints:
            note("note", hint)
