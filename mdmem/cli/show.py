from typing import TYPE_CHECKING, Any

import click

from mdmem.cli.completion import complete_id
from mdmem.cli.output import emit, emit_json, json_option, open_store, paint, warn
from mdmem.model.results import Hit
from mdmem.render.hits import memory_text

if TYPE_CHECKING:
    from mdmem.review.code_diffs import CodeDiff
    from mdmem.sessions.paging import Page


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

    An ID is an id, the start of one, a path or a mdmem:// citation. Tied code that changed is shown as a diff since
    the memory was last confirmed. A session is printed a page at a time.
    """
    store = open_store()
    results = store.show(*references)
    warn(results.warnings)
    shown = []
    for hit in results:
        page = store.page(hit.memory.path, number or 1) if number or hit.memory.type == "session" else None
        shown.append((hit, page, store.code_diffs(hit.memory.path) if hit.stale else ()))
    if as_json:
        emit_json(results.to_dict() | {"results": [_as_dict(*each) for each in shown]})
    else:
        emit("\n\n".join(_as_text(*each) for each in shown))


def _as_dict(hit: Hit, page: "Page | None", diffs: "tuple[CodeDiff, ...]") -> dict[str, Any]:
    return (page.to_dict() if page else hit.to_dict(full=True)) | {"code_diffs": [each.to_dict() for each in diffs]}


def _as_text(hit: Hit, page: "Page | None", diffs: "tuple[CodeDiff, ...]") -> str:
    blocks = [memory_text(page.hit, paint(), page.text) if page else memory_text(hit, paint())]
    if page and page.count > 1:
        following = f" Next: mdmem show {hit.memory.id} --page {page.number + 1}" * (page.number < page.count)
        blocks.append(paint()(f"Page {page.number} of {page.count}.{following}", "dim"))
    if diffs:
        from mdmem.render.review import code_diff_text

        blocks += [code_diff_text(each, paint()) for each in diffs]
    return "\n\n".join(blocks)
