import click

from mdmem.cli.output import emit, emit_json, json_option, open_store, warn
from mdmem.render.sessions import import_text

KINDS = ("claude-mem", "memai", "echovault", "claude-memory", "mcp-memory")


@click.command(
    "import",
    epilog="""\b
Examples:
  mdmem import claude-mem --dry-run
  mdmem import echovault ~/backup/.memory --project old-name""",
)
@click.argument("kind", metavar="KIND", type=click.Choice(KINDS, case_sensitive=False))
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option("--project", metavar="NAME", default="", help="This project's name in the other tool, if it differs.")
@click.option("--all-projects", is_flag=True, help="Take the records of every project.")
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and write nothing.")
@json_option
def command(kind: str, path: str | None, project: str, all_projects: bool, dry_run: bool, as_json: bool) -> None:
    """Take in the memories of another tool.

    KIND is claude-mem, memai, echovault, claude-memory (Claude Code's auto-memory) or mcp-memory. PATH defaults to
    the tool's usual place, and is only read. Prompts and personal records stay private. A repeat adds only what is new.
    """
    report = open_store().import_from(kind, path, project=project, all_projects=all_projects, dry_run=dry_run)
    warn(report.warnings)
    if as_json:
        emit_json(report.to_dict())
    else:
        emit(import_text(report))
