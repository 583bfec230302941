import click

from mdmem.cli.completion import complete_id
from mdmem.cli.output import emit, emit_json, json_option, open_store, paint, warn
from mdmem.render.hits import memory_text


@click.command(
    "show",
    epilog="""\b
Examples:
  mdmem show k7m2q9
  mdmem show mdmem://k7m2q9xw4bte docs/adr/0004-dns.md""",
)
@click.argument("references", metavar="ID...", nargs=-1, required=True, shell_complete=complete_id)
@json_option
def command(references: tuple[str, ...], as_json: bool) -> None:
    """Print whole memories. Also called `details`.

    An ID is an id, the start of one, a path or a mdmem:// citation.
    """
    results = open_store().show(*references)
    warn(results.warnings)
    if as_json:
        emit_json(results.to_dict(full=True))
    else:
        emit("\n\n".join(memory_text(hit, paint()) for hit in results))
