from typing import Any

import click

from mdmem.cli.completion import complete_id
from mdmem.cli.output import emit, emit_json, json_option, open_store, paint, warn
from mdmem.render.recall import timeline_text


@click.command(
    "timeline",
    epilog="""\b
Examples:
  mdmem timeline k7m2q9 --before 3 --after 3
  mdmem timeline 2026-03-01T09:30
  mdmem timeline --query "token expiry"
  mdmem timeline --file src/auth.py""",
)
@click.argument("anchor", default="", metavar="[ANCHOR]", shell_complete=complete_id)
@click.option("--before", type=click.IntRange(0), metavar="N", help="Events before the anchor: 10, or 20 without one.")
@click.option("--after", type=click.IntRange(0), metavar="N", help="Events after the anchor: 10.")
@click.option("--query", default="", metavar="TEXT", help="Anchor on the best match.")
@click.option("--pick", is_flag=True, help="List the matches of --query instead.")
@click.option("--file", default="", type=click.Path(), help="Only the story of this file or folder.")
@click.option("--all", is_flag=True, help="Include archived memories.")
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Show memories, commits, sessions and prompts in order of time.

    ANCHOR is a memory, a session, a commit or a time. Without one, the latest events are shown.
    """
    timeline = open_store().timeline(**options)
    warn(timeline.warnings)
    if as_json:
        emit_json(timeline.to_dict())
    else:
        emit(timeline_text(timeline, paint()))
