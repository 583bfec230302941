import click

from mdmem.agents.setup.catalog import AGENTS
from mdmem.cli.output import directory, emit, emit_json, json_option, paint, warn


@click.command("doctor", epilog="\b\nExamples:\n  mdmem doctor\n  mdmem doctor codex --json")
@click.argument("agent", type=click.Choice(list(AGENTS)), required=False, metavar="[AGENT]")
@json_option
def command(agent: str | None, as_json: bool) -> None:
    """Find out why an agent has no memory.

    For each agent that is set up here: whether its settings are current, the command is found, the server and each
    hook answer, and when the agent last called them. The exit status is 1 if a check fails or no agent is set up.
    """
    from mdmem.agents.doctor.examining import examine

    diagnosis = examine(directory(), agent or "")
    if as_json:
        emit_json(diagnosis.to_dict())
    else:
        emit(diagnosis.text(paint()))
    warn(diagnosis.warnings)
    if not diagnosis.ok:
        raise click.exceptions.Exit(1)
