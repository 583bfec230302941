import sys
from dataclasses import replace

import click

from mdmem.cli.output import emit, emit_json, json_option, note, open_store, warn
from mdmem.model.errors import MdmemError
from mdmem.render.adoption import found_text, init_text, overview_text
from mdmem.render.upkeep import index_text
from mdmem.store import Store

_EMBED_HINT = "To search by meaning too, with a small model that is downloaded once: mdmem index --embed"


@click.command(
    "init",
    epilog="""\b
Examples:
  mdmem init
  mdmem init --adopt --exclude docs/api
  mdmem init --project shop --include docs/adr --include '**/adr-*.md'""",
)
@click.option("--project", default="", metavar="NAME", help="The project's name; by default the repository's.")
@click.option("--include", multiple=True, metavar="PATH", help="Also search this folder, file or glob. Repeats.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out what matches. Repeats.")
@click.option("--adopt", is_flag=True, help="Search all the notes that the repository has, and ask nothing.")
@json_option
def command(project: str, include: tuple[str, ...], exclude: tuple[str, ...], adopt: bool, as_json: bool) -> None:
    """Set up mdmem, and adopt the notes that you have. Safe to repeat.

    It finds decision records, agents' rules and notes, vaults and docs. On a terminal it asks before it takes them in.
    They stay where they are, and are never changed.
    """
    store, _ = open_store().one_step()
    asks = not (adopt or as_json) and sys.stdin.isatty() and sys.stdout.isatty()
    done = store.init(project=project, include=include, exclude=exclude, adopt=adopt)
    found = done.adopted or (() if as_json else store.find_notes())
    if as_json:
        learnt = (
            {"adopted": [each.to_dict() for each in found], "overview": store.overview().to_dict()} if adopt else {}
        )
        warn(done.warnings)
        emit_json(done.to_dict() | learnt)
        return
    if found and (adopt or asks):
        emit(found_text(found))
    if found and asks and _agrees("Search them where they are? No file is changed.", default=True):
        done = replace(store.init(adopt=True), created=done.created)
    emit(init_text(done, () if done.adopted else found))
    if not (adopt or asks):
        warn(done.warnings)
        if done.created:
            emit(f'Next: mdmem add "TITLE" -m "TEXT"\n{_EMBED_HINT}')
        return
    overview = store.overview()
    warn(dict.fromkeys((*done.warnings, *overview.warnings)))
    if not overview.by_meaning and not (asks and overview.types and _embeds(store)):
        emit(_EMBED_HINT)
    emit(overview_text(overview))


def _embeds(store: Store) -> bool:
    if not _agrees("Search by meaning too? It downloads a small model, once.", default=False):
        return False
    try:
        emit(index_text(store.index(embed=True)))
    except MdmemError as error:
        note("warning", f"search by meaning is not set up: {error}")
    return True


def _agrees(question: str, *, default: bool) -> bool:
    try:
        return click.confirm(question, default=default)
    except click.Abort as stop:
        # The end of input is a no. An interrupt still ends the command.
        if isinstance(stop.__context__, KeyboardInterrupt):
            raise
        emit("")
        return False
