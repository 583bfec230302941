import click

from mdmem.cli.output import directory


@click.command("mcp", epilog="\b\nExamples:\n  mdmem mcp\n  mdmem -C ../shop mcp --read-only")
@click.option("--read-only", is_flag=True, help="Leave out the tools that write.")
@click.option(
    "--max-tokens", type=click.IntRange(500), default=8000, show_default=True, metavar="N", help="The longest reply."
)
def command(read_only: bool, max_tokens: int) -> None:
    """Serve the memory to an agent over MCP, on stdin and stdout.

    Agents start it themselves once `mdmem setup` has registered it.
    """
    from mdmem.agents.server.app import serve

    serve(directory(), read_only=read_only, max_tokens=max_tokens)
