import click

from mdmem.agents.setup.catalog import AGENTS
from mdmem.cli.output import directory, emit, emit_json, json_option, warn


@click.command(
    "setup",
    epilog="""\b
Examples:
  mdmem setup claude-code --remind
  mdmem setup codex --capture --dry-run
  mdmem setup cursor --remove""",
)
@click.argument("agent", type=click.Choice(list(AGENTS)), metavar="AGENT")
@click.option("--capture", is_flag=True, help="Also keep a private extract of each of your sessions as it ends.")
@click.option("--remind", is_flag=True, help="Also ask the agent, once a session, to save what it has learnt.")
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
@click.option("--remove", is_flag=True, help="Take out what setup added.")
@json_option
def command(agent: str, capture: bool, remind: bool, dry_run: bool, remove: bool, as_json: bool) -> None:
    """Register the MCP server and the hooks in an agent's settings.

    AGENT is claude-code, cursor, codex, copilot, vscode, opencode or gemini. The files are the project's own and hold
    no absolute path, so they can be committed. Other entries and comments are kept, and those of an earlier release are
    upgraded.
    """
    from mdmem.agents.setup.running import set_up

    outcome = set_up(directory(), agent, capture=capture, remind=remind, dry_run=dry_run, remove=remove)
    warn(outcome.warnings)
    if as_json:
        emit_json(outcome.to_dict())
    else:
        emit(outcome.text())
