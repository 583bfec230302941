from dataclasses import replace
from typing import Any

import click

from mdmem.cli.find import print_results, query_options
from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.render.sessions import sync_text

_LIST_OPTIONS = ("source", "file", "when", "since", "until", "all", "limit", "offset", "form", "as_json")


@click.group(
    "sessions",
    epilog="""\b
Examples:
  mdmem sessions sync
  mdmem search connection pool --type session""",
)
def command() -> None:
    """Keep and list private extracts of past agent sessions."""


@command.command(
    epilog="""\b
Examples:
  mdmem sessions sync
  mdmem sessions sync ~/Downloads/chat.json"""
)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@json_option
def sync(paths: tuple[str, ...], as_json: bool) -> None:
    """Write an extract of each new or grown session.

    Finds this repository's sessions of Claude Code, Codex, Gemini CLI and Copilot, or reads the files and folders
    named.
    Extracts are redacted, and private until you promote one.
    """
    report = open_store().sync_sessions(paths)
    warn(report.warnings)
    if as_json:
        emit_json(report.to_dict())
    else:
        emit(sync_text(report))


@command.command(
    "list",
    epilog="""\b
Examples:
  mdmem sessions list --when yesterday
  mdmem sessions list --file src/auth.py --source codex""",
)
@query_options("list")
def list_(form: str, as_json: bool, **options: Any) -> None:
    """List sessions, newest first."""
    store = open_store()
    results = store.list(type="session", **options)
    if not results.total and not store.list(type="session", all=True, limit=0).total:
        results = replace(results, hints=("No session has been extracted yet. Run `mdmem sessions sync`.",))
    print_results(store, results, form, as_json)


list_.params = [option for option in list_.params if option.name in _LIST_OPTIONS]
