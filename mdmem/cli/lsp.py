from pathlib import Path

import click

from mdmem.cli.output import directory


@click.command("lsp", epilog="\b\nExamples:\n  mdmem lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Ignored. Many editors pass it.")
@click.option("--clientProcessId", hidden=True, expose_value=False, help="Ignored. The server ends with its input.")
def command() -> None:
    """Serve the memory to an editor over LSP, on stdin and stdout.

    The editor starts it, beside the language's own server.
    """
    from mdmem.lsp.app import serve

    raise click.exceptions.Exit(serve(Path(directory())))
