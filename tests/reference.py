"""Prints docs/commands.md from the commands' own help."""

import click

from mdmem.cli.app import app


def contexts(command=app, name="mdmem", parent=None):
    """A context for `command` and for each command under it."""
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield context
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from contexts(command.get_command(context, inner), inner, context)


def reference():
    parts = ["# Commands", "This page is the commands' `--help`, collected by `make docs`."]
    for context in contexts():
        names = context.command_path.split()
        parts += [f"## {' '.join(names[1:] or names)}", f"```text\n{context.get_help()}\n```"]
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())
