"""The report of a write to several memories."""

from collections.abc import Callable

import click

from mdmem.cli.output import emit, emit_json, note, warn
from mdmem.model.drafts import Written
from mdmem.writing.batches import Batch, IncompleteBatchError


def report_batch(write: Callable[[], Batch], line: Callable[[Written], str], as_json: bool) -> None:
    """Says what was written, then what was refused, and fails if anything was."""
    if print_batch(write, line, as_json).errors:
        raise click.exceptions.Exit(1)


def print_batch(write: Callable[[], Batch], line: Callable[[Written], str], as_json: bool = False) -> Batch:
    try:
        batch = write()
    except IncompleteBatchError as error:
        batch = error.batch
    warn(batch.warnings)
    if batch.results and as_json:
        emit_json(batch.to_dict())
    elif batch.results:
        emit("\n".join(map(line, batch.results)))
    if redacted := dict.fromkeys(kind for written in batch.results for kind in written.redacted):
        note("note", f"redacted before saving: {', '.join(redacted)}.")
    for message in batch.errors:
        note("error", message)
    return batch
