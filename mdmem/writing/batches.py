"""One kind of write to several memories. A memory that refuses it does not stop the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.remedies import joined
from mdmem.reader.reader import Reader
from mdmem.writing.editing import edit, set_archived


@dataclass(frozen=True)
class Batch:
    results: tuple[Written, ...]
    warnings: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        results = [written.to_dict() for written in self.results]
        return {"results": results, "warnings": list(self.warnings), "errors": list(self.errors)}


class IncompleteBatchError(InvalidInputError):
    """Some memories were refused. `batch` has those that were written."""

    def __init__(self, batch: Batch) -> None:
        super().__init__(joined("\n", list(batch.errors)))
        self.batch = batch


def edit_each(reader: Reader, references: Iterable[str], changes: Changes) -> Batch:
    return for_each(reader, references, lambda doc: edit(reader, reader.rows[doc].path, changes))


def archive_each(reader: Reader, references: Iterable[str]) -> Batch:
    return for_each(reader, references, lambda doc: set_archived(reader, reader.rows[doc].path, True))


def for_each(reader: Reader, references: Iterable[str], write: Callable[[int], Written]) -> Batch:
    """Apply `write` to each memory. If any reference names no memory, nothing is written."""
    results, errors = [], []
    for doc in list(dict.fromkeys(map(reader.resolve, references))):
        try:
            results.append(write(doc))
        except InvalidInputError as error:
            errors.append(error.message)
    warnings = dict.fromkeys((*reader.workspace.warnings, *(text for each in results for text in each.warnings)))
    batch = Batch(tuple(results), tuple(warnings), tuple(errors))
    if errors:
        raise IncompleteBatchError(batch)
    return batch
