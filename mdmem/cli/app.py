"""The `mdmem` command, its table of subcommands, and the one place where errors become messages."""

import errno
import os
import sys
from importlib import import_module
from typing import Any

import click

from mdmem.cli.output import note
from mdmem.model.errors import MdmemError
from mdmem.model.version import __version__

# A command lives in the module of its name, as `command`, unless `module:attribute` says otherwise.
SECTIONS = {
    "Write": {
        "init": "init",
        "add": "add",
        "edit": "edit",
        "archive": "lifecycle:archive",
        "restore": "lifecycle:restore",
        "rm": "lifecycle:rm",
        "confirm": "confirm",
        "promote": "lifecycle:promote",
        "import": "import_",
        "undo": "undo",
    },
    "Find": {
        "search": "find:search",
        "deep": "find:deep",
        "list": "find:list_",
        "show": "show",
        "why": "why",
        "timeline": "timeline",
        "summary": "summary",
        "context": "context",
        "log": "log",
    },
    "Review": {"check": "check", "audit": "audit", "review": "review", "triage": "triage", "dismiss": "dismiss"},
    "Browse": {"serve": "viewer:serve", "export": "viewer:export"},
    "Agents": {"mcp": "mcp", "setup": "setup", "doctor": "doctor", "hook": "hook", "sessions": "sessions"},
    "Editors": {"lsp": "lsp"},
    "Upkeep": {"index": "index", "link": "link", "status": "status", "completion": "completion"},
}
_COMMANDS = {name: place for section in SECTIONS.values() for name, place in section.items()}
_ALIASES = {"details": "show"}
_FREE_TEXT = frozenset({"query", "title"})
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _App(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (place := _COMMANDS.get(_ALIASES.get(cmd_name, cmd_name))) is None:
            return None
        module, _, attribute = place.partition(":")
        command: click.Command = getattr(import_module(f"mdmem.cli.{module}"), attribute or "command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS | _ALIASES and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for close in get_close_matches(args[0], _COMMANDS, n=1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = [(name, command) for name in names if (command := self.get_command(ctx, name))]
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), command.get_short_help_str(66)) for name, command in commands])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            if not error.ctx or _FREE_TEXT.isdisjoint(
                each.name for each in error.ctx.command.params if isinstance(each, click.Argument)
            ):
                raise
            hint = "For text that starts with a dash, put `--` before it."
            raise click.UsageError(f"{error.format_message()} {hint}", error.ctx) from error
        except MdmemError as error:
            note("error", str(error))
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except OSError as error:
            if error.errno != errno.EPIPE:
                note("error", f"{error.filename or 'output'}: {error.strerror or error}. Check space and permissions.")
            # Python flushes stdout once more as it exits, and would report the same failure again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(_PIPE_CLOSED if error.errno == errno.EPIPE else 1)
        raise click.exceptions.Exit(1)


@click.group(
    cls=_App,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Examples:
  mdmem init
  mdmem add "Access tokens expire after 15 minutes" --type decision --why "A leaked token stayed usable."
  mdmem search why do tokens expire""",
)
@click.option("-C", "directory", default=".", metavar="DIR", help="Run as if started in DIR.")
@click.version_option(__version__, prog_name="mdmem", message="%(prog)s %(version)s")
def app(directory: str) -> None:
    """A team's memory, kept as markdown in its git repository."""
