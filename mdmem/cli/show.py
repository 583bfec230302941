import click

from mdmem.cli.completion import complete_id
from mdmem.cli.output import emit, emit_json, json_option, open_store, paint, warn
from mdmem.recall.details import Detail
from mdmem.render.alerts import code_diff_text
from mdmem.render.hits import memory_text


@click.command(
    "show",
    epilog="""\b
Examples:
  mdmem show k7m2q9
  mdmem show mdmem://k7m2q9xw4bte docs/adr/0004-dns.md
  mdmem show 5f3a9c1e --page 2""",
)
@click.argument("references", metavar="ID...", nargs=-1, required=True, shell_complete=complete_id)
@click.option("--page", "number", type=click.IntRange(min=1), metavar="N", help="The page of a session. Default: 1.")
@json_option
def command(references: tuple[str, ...], number: int | None, as_json: bool) -> None:
    """Print whole memories. Also called `details`.

    An ID is an id, the start of one, a path, a mdmem:// citation or a commit. With `#anchor` after it, only that
    section is printed. Tied code that changed is shown as a diff since the memory was last confirmed. A session is
    printed a page at a time.
    """
    details = open_store().details(*references, page=number)
    warn(details.warnings)
    if as_json:
        emit_json(details.to_dict())
    else:
        emit("\n\n".join(map(_as_text, details.items)))


def _as_text(detail: Detail) -> str:
    hit, page, diffs = detail
    blocks = [memory_text(page.hit, paint(), page.text) if page else memory_text(hit, paint())]
    if page and page.count > 1:
        following = f" Next: mdmem show {hit.memory.id} --page {page.number + 1}" if page.number < page.count else ""
        blocks.append(paint()(f"Page {page.number} of {page.count}.{following}", "dim"))
    return "\n\n".join([*blocks, *(code_diff_text(each, paint()) for each in diffs)])
