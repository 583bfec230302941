"""`search`, `deep` and `list`. Their filters are made from the fields of `Query`."""

import os
from collections.abc import Callable
from typing import Any

import click

from mdmem.cli.completion import complete_domain, complete_tag, complete_type
from mdmem.cli.output import directory, emit, emit_json, json_option, note, open_store, paint, warn
from mdmem.model.query import COMMIT_TYPE, CURRENT_PROJECT, OPTIONS, Query
from mdmem.model.results import Results
from mdmem.render.hits import NO_RESULTS, fallback_text, footer, locations, results_text
from mdmem.store import Store

Command = Callable[..., None]

_KINDS: dict[str, dict[str, Any]] = {
    "text": {},
    "texts": {"multiple": True},
    "flag": {"is_flag": True},
    "count": {"type": int},
    "fraction": {"type": float},
}
_SPECIAL: dict[str, dict[str, Any]] = {
    "type": {"shell_complete": complete_type},
    "tag": {"shell_complete": complete_tag},
    "domain": {"shell_complete": complete_domain},
    "limit": {"default": Query.limit, "show_default": True},
    "project": {"is_flag": False, "flag_value": CURRENT_PROJECT, "help": "Only this project; alone, the current one."},
}
_SHORT = {"limit": ["-n"], "type": ["-t"]}


def query_options(command_name: str) -> Callable[[Command], Command]:
    """The filters that this command takes, `--format` and `--json`."""

    def decorate(command: Command) -> Command:
        formats = click.Choice(["index", "full", "paths", "vimgrep", "json"])
        command = click.option("--format", "form", type=formats, default="index", help="How to print.")(
            json_option(command)
        )
        for name, option in reversed(OPTIONS.items()):
            if command_name in option.commands:
                repeats = " Repeats." if option.kind == "texts" else ""
                settings = {"help": option.help + repeats, "metavar": option.metavar, **_KINDS[option.kind]}
                settings |= {"type": click.Choice(option.choices)} if option.choices else _SPECIAL.get(name, {})
                command = click.option(f"--{name.replace('_', '-')}", *_SHORT.get(name, ()), **settings)(command)
        return command

    return decorate


def print_results(store: Store, results: Results, form: str, as_json: bool) -> None:
    warn(results.warnings)
    if as_json or form == "json":
        emit_json(results.to_dict(full=form == "full"))
    elif form in ("index", "full"):
        emit(results_text(results, paint(), full=form == "full"))
    else:
        # Only places go to stdout, so that an editor or xargs can take every line for one.
        for line in locations(results, store.root, os.path.realpath(directory()), vimgrep=form == "vimgrep"):
            emit(line)
        more = [footer(results)] if results.next_offset else []
        for message in more if results.total else (NO_RESULTS, *results.hints):
            note("note", message)


@click.command(
    epilog="""\b
Examples:
  mdmem search why do access tokens expire
  mdmem search '"connection pool" AND (timeout OR leak) NOT redis'
  mdmem search retry --type bugfix --when "last month" --file src/api/"""
)
@click.argument("query", nargs=-1, required=True)
@query_options("search")
def search(query: tuple[str, ...], form: str, as_json: bool, **options: Any) -> None:
    """Find the memories that are most relevant to QUERY.

    Each word is optional, and more matches rank higher. AND, OR, NOT, parentheses, "phrases", prefix* and title:,
    body:, tag:, type:, domain:, file:, path: and source: narrow it. Anything else is searched as words.
    """
    store, text = open_store(slow=COMMIT_TYPE in options["type"]), " ".join(query)
    results = store.search(text, **options)
    print_results(store, results, form, as_json)
    if form in ("index", "full") and not as_json:
        commits = store.fallback_commits(results, text, **options)
        warn(commits.warnings)
        if shown := fallback_text(commits, paint()):
            emit(f"\n{shown}")


@click.command(
    epilog="""\b
Examples:
  mdmem deep supplier comparison
  mdmem deep session cookie --history"""
)
@click.argument("query", nargs=-1, required=True)
@query_options("deep")
def deep(query: tuple[str, ...], form: str, as_json: bool, **options: Any) -> None:
    """Search everything, archived and private too, ranked by points.

    Points go to a file name that holds the whole query, to each word in the description and in the body, and to
    recent memories. The weights are under [deep] in .mdmem.toml.
    """
    store = open_store()
    print_results(store, store.deep(" ".join(query), **options), form, as_json)


@click.command(
    "list",
    epilog="""\b
Examples:
  mdmem list --when "this week"
  mdmem list --type decision --file src/auth.py""",
)
@query_options("list")
def list_(form: str, as_json: bool, **options: Any) -> None:
    """List memories, newest first."""
    store = open_store()
    print_results(store, store.list(**options), form, as_json)
