import os
import sys
from typing import Any

import click

from mdmem.cli.fields import field_options, given_values, report, save_from_editor
from mdmem.cli.output import note, open_store


@click.command(
    "add",
    epilog="""\b
Examples:
  mdmem add "Access tokens expire after 15 minutes" --type decision --tag auth \\
      --why "A leaked token stayed usable for a day." --file src/auth.py#TokenService.issue
  mdmem add "Access tokens expire after 5 minutes" --supersedes k7m2q9 -m "Audit asked for it."
  git log -1 --format=%b | mdmem add "Why the retry loop went" --body-file -""",
)
@click.argument("title")
@click.option("--private", is_flag=True, help="Keep it in the git dir, where it cannot be committed.")
@click.option("--personal", is_flag=True, help="Keep it in your own store, which answers in every repository.")
@field_options
def command(title: str, as_json: bool, **options: Any) -> None:
    """Write a new memory.

    Secrets are redacted first. With no text given, $EDITOR opens.
    """
    store, values = open_store(), given_values(options)
    has_editor = sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if values.keys() & {"body", "why", "impact"} or not has_editor:
        written = store.add(title, **values)
    else:
        written = save_from_editor("", lambda body: store.add(title, body, **values))
    report("Added", written, as_json)
    if not written.memory.body and "body" not in values:
        # Standard input is not read unasked: in a loop it is the caller's, and under an agent it may never end.
        note("note", f"it has only a title. Add text with `mdmem edit {written.memory.id} -m TEXT` or `--body-file -`.")
