import click

from mdmem.cli.output import directory


# Agents take exit status 2, which click gives a usage error, as an order to block the prompt or the tool.
class _NeverMisused(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, ["--help"] if {"-h", "--help"} & set(args) else ["--", *args])


@click.command(
    "hook",
    cls=_NeverMisused,
    epilog="""\b
Example:
  echo '{"prompt": "why do tokens expire?"}' | mdmem hook prompt""",
)
@click.argument("words", metavar="EVENT", nargs=-1)
def command(words: tuple[str, ...]) -> None:
    """Answer an agent's hook. `mdmem setup` installs these.

    EVENT is session-start, file, before-edit, prompt, turn-end or session-end. The agent's JSON comes on stdin. The
    exit status is always 0, and problems go to stderr.
    """
    from mdmem.agents.hooks.running import run_hook

    run_hook(words[0] if words else "", directory())
