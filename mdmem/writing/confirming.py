"""`confirm`: saying that memories still hold for the code as it is now."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from mdmem.alerts.engine import alerts_of
from mdmem.files.parse import CONFIRMED_BY
from mdmem.model.drafts import Changes, Written
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory, Tie, TieStatus
from mdmem.model.remedies import Argument, Command, Message, joined
from mdmem.model.validity import is_expired
from mdmem.reader.reader import Reader
from mdmem.ties.lookalikes import lookalike, retie_command
from mdmem.ties.stamping import restamp
from mdmem.ties.states import tie_states
from mdmem.writing.batches import Batch, for_each
from mdmem.writing.editing import edit


def confirm(reader: Reader, references: Sequence[str], agent: str = "") -> Batch:
    docs = list(map(reader.resolve, references))
    # Together, so that each file of code is judged once, and not once for each of its memories.
    ties = [tie for doc in docs for tie in reader.snapshot.document(doc).memory.listed_files]
    states = dict(zip(ties, tie_states(reader.checkout, ties), strict=True))
    alerts_of(reader).load(docs)
    return for_each(reader, references, lambda doc: _confirm(reader, doc, agent, states))


def confirm_one(reader: Reader, doc: int, labels: Collection[str]) -> Written:
    """Confirm the ties with these labels. Another tie that has an alert was not looked at, and stays as it is."""
    unseen = {alert.tie for alert in alerts_of(reader).of(doc) if alert.tie and alert.tie not in labels}
    written = _confirm(reader, doc, "", {}, unseen)
    left = (f"{label} was not confirmed: it has an alert of its own." for label in sorted(unseen))
    return replace(written, warnings=(*written.warnings, *left))


def _confirm(
    reader: Reader, doc: int, agent: str, states: dict[Tie, TieStatus], unseen: Collection[str] = ()
) -> Written:
    """If a tie cannot be stamped, the others still are, and the memory does not count as confirmed."""
    row, checkout = reader.rows[doc], reader.checkout
    if reader.is_included(doc):
        cause = f"cannot confirm {row.path}: it is in an include folder, which mdmem only reads. Replace it with "
        replacing = Command("add", arguments=(Argument("supersedes"),))
        raise InvalidInputError(Message(cause, replacing, ", or move it into the store."))
    changed, faults = {each.tie for each in alerts_of(reader).ties(doc) if each.state == "changed"}, list[str]()
    remaining = list(_remaining_warnings(reader, doc))

    def stamped(status: TieStatus) -> Tie:
        try:
            if status.state == "missing":
                likely = lookalike(checkout, status)
                command = retie_command(row.id, status.tie, likely.label if likely else "NEW")
                raise InvalidInputError(Message(f"{status.tie.label} is gone. Replace the tie, as with ", command, "."))
            return restamp(checkout, status.tie, changed=status.tie in changed)
        except InvalidInputError as error:
            faults.append(error.message)
            return status.tie

    def changes(memory: Memory) -> Changes:
        unknown = [tie for tie in memory.listed_files if tie not in states]
        states.update(zip(unknown, tie_states(checkout, unknown), strict=True))
        ties = [tie if tie.label in unseen else stamped(states[tie]) for tie in memory.listed_files]
        is_news = tuple(ties) != memory.listed_files or (memory.confidence != "confirmed" and not faults)
        # An agent that changes nothing does not take the place of a person who confirmed.
        is_signed = is_news if agent else CONFIRMED_BY in memory.extra and not faults
        extra = {CONFIRMED_BY: agent} if is_signed else {}
        return Changes(files=ties, confidence=None if faults or unseen else "confirmed", extra=extra)

    written = edit(reader, row.path, changes)
    if faults:
        rest = " Its other ties were stamped." if written.changed else ""
        raise InvalidInputError(Message(f"cannot confirm {row.id}: ", joined(" ", faults), rest))
    return replace(written, warnings=(*written.warnings, *remaining))


def _remaining_warnings(reader: Reader, doc: int) -> Iterator[str]:
    row = reader.rows[doc]
    if is_expired(row.stale_after):
        command = Command("edit", row.id, (Argument("stale_after"),))
        yield Message(f"{row.id} is still past its `stale_after`. Set a later day with ", command, ".")
    for alert in alerts_of(reader).of(doc):
        if alert.rule in ("dead-mention", "changed-list", "broken-link", "unknown-mention"):
            dismissing = Command("dismiss", f"{row.id} {alert.rule}")
            yield Message(f"{row.id} still names what is gone: {alert.message}. Correct it, or run ", dismissing, ".")
    if reader.lineage.is_superseded(doc):
        yield Message(f"{row.id} is still superseded. ", Command("log", row.id), " shows by what.")
