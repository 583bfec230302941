"""`confirm`: saying that memories still hold for the code as it is now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory, Tie
from mdmem.model.remedies import Argument, Command, Message
from mdmem.model.validity import is_expired
from mdmem.reader.reader import Reader
from mdmem.ties.checkout import Checkout
from mdmem.ties.lookalikes import lookalike, retie_command
from mdmem.ties.stamping import describe, restamp
from mdmem.ties.states import tie_states
from mdmem.writing.editing import edit, opened


@dataclass(frozen=True)
class Confirmed:
    results: tuple[Written, ...]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"results": [written.to_dict() for written in self.results], "warnings": list(self.warnings)}


def confirm(reader: Reader, references: Sequence[str]) -> Confirmed:
    docs = dict.fromkeys(map(reader.resolve, references))
    paths = [reader.rows[doc].path for doc in docs]
    reader.load_alerts(docs)
    changed = {
        reader.rows[doc].path: {each.tie for each in reader.ties(doc) if each.state == "changed"} for doc in docs
    }
    # A mistake in the last of them should not leave the first ones written.
    for path in paths:
        if reader.workspace.is_included(path):
            cause = f"cannot confirm {path}: it is in an include folder, which mdmem only reads. Replace it with "
            replacing = Command("add", arguments=(Argument("supersedes"),))
            raise InvalidInputError(Message(cause, replacing, ", or move it into the store."))
        with opened(reader, path) as file:
            file.refuse_if_broken()
            _stamped(reader.checkout, changed[path], file.memory)
    results = tuple(edit(reader, path, partial(_stamped, reader.checkout, changed[path])) for path in paths)
    written = (text for each in results for text in each.warnings)
    remaining = (text for doc in docs for text in _remaining_doubts(reader, doc))
    return Confirmed(results, (*reader.workspace.warnings, *written, *remaining))


def _stamped(checkout: Checkout, changed: set[Tie], memory: Memory) -> Changes:
    for status in tie_states(checkout, memory.files):
        if status.state == "missing":
            likely = lookalike(checkout, status)
            cause = f"cannot confirm {memory.id}: {describe(status.tie)} is gone. Replace the tie, as with "
            command = retie_command(memory.id, status.tie, describe(likely) if likely else "NEW")
            raise InvalidInputError(Message(cause, command, "."))
    try:
        ties = [restamp(checkout, tie, changed=tie in changed) for tie in memory.files]
        return Changes(files=ties, confidence="confirmed")
    except InvalidInputError as error:
        raise InvalidInputError(Message(f"cannot confirm {memory.id}: ", error.message)) from error


def _remaining_doubts(reader: Reader, doc: int) -> Iterator[str]:
    row = reader.rows[doc]
    if is_expired(row.stale_after):
        command = Command("edit", row.id, (Argument("stale_after"),))
        yield Message(f"{row.id} is still past its `stale_after`. Set a later day with ", command, ".")
    if reader.lineage.is_superseded(doc):
        yield Message(f"{row.id} is still superseded. ", Command("log", row.id), " shows by what.")
