import click

from mdmem.cli.completion import complete_domain
from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.store import DEFAULT_BUDGET


@click.command(
    "context",
    epilog="""\b
Examples:
  mdmem context
  mdmem context --budget 500 --file src/auth.py src/api""",
)
@click.argument("more_files", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option(
    "--budget", type=int, default=DEFAULT_BUDGET, show_default=True, metavar="TOKENS", help="The most to say."
)
@click.option("--file", "files", multiple=True, type=click.Path(), help="Use these files, not the branch's. Repeats.")
@click.option("--domain", default="", metavar="A/B", shell_complete=complete_domain, help="Only this domain.")
@json_option
def command(more_files: tuple[str, ...], budget: int, files: tuple[str, ...], domain: str, as_json: bool) -> None:
    """Print a briefing for a cold start.

    It holds pinned memories, the latest checkpoint, open tasks and handoffs, what is tied to the files that this
    branch changes, and then recent work. Each PATH counts as a --file.
    """
    briefing = open_store().context(budget=budget, file=files + more_files, domain=domain)
    warn(briefing.warnings)
    if as_json:
        emit_json(briefing.to_dict())
    else:
        emit(briefing.text)
