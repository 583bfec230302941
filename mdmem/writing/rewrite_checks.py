"""Checking a whole file that comes back from an editor, as `edit` checks the same fields when they are options."""

from mdmem.files.parse import parse
from mdmem.files.splice import header_values
from mdmem.index.rows import docs_by_id
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.model.remedies import Command, Message
from mdmem.reader.unfetched import may_be_unfetched
from mdmem.ties.states import tie_states
from mdmem.writing.fields import Fields

_CHECKED_KEYS = ("type", "confidence")


def check_rewrite(fields: Fields, old: Memory, was: str, text: str) -> None:
    """Refuse or warn of what `text` brings in. What was already wrong in `was` does not stand in an edit's way."""
    if not text.strip() and was.strip():
        remedy = Message("To remove the memory, archive it or run ", Command("rm", old.id), ".")
        raise InvalidInputError(Message("not saved: the text is empty. ", remedy))
    parsed, before = fields.checked(old.path, text.encode()), parse(old.path, was.encode(), private=old.private)
    assert parsed.memory
    values, old_values = header_values(text), {} if before.broken else header_values(was)
    for key in _CHECKED_KEYS:
        if isinstance(value := values.get(key), str) and value != old_values.get(key):
            fields.value(key, value)
    known = {problem.message for problem in before.problems}
    fields.warnings += [str(problem) for problem in parsed.problems if problem.message not in known]
    if values.get("id") != old_values.get("id") and parsed.memory.id != old.id:
        _check_id(fields, old, parsed.memory.id)
    _check_supersedes(fields, old, [each for each in parsed.memory.supersedes if each not in old.supersedes])
    ties = [tie for tie in parsed.memory.listed_files if tie not in old.files]
    for status in tie_states(fields.reader.checkout, ties) if ties and not old.store else ():
        if status.state == "missing":
            label = fields.line(status.tie.label)
            fields.warnings.append(f"{label} is not in the code, so the memory will show it as missing.")


def _check_id(fields: Fields, old: Memory, new_id: str) -> None:
    reader = fields.reader
    for doc in reader.rows.derived(docs_by_id).get(new_id.lower(), ()):
        if reader.rows[doc].path != old.path:
            raise InvalidInputError(f"not saved: {reader.rows[doc].path} has the id {new_id!r}. Keep {old.id}.")
    fields.warnings.append(f"its id was {old.id}, and whatever cites or supersedes that id no longer leads to it.")


def _check_supersedes(fields: Fields, old: Memory, references: list[str]) -> None:
    reader = fields.reader
    for reference in references:
        docs = reader.references.candidates(reference) or reader.links.named(old.path, reference.strip("[]"))
        own = reader.by_path[old.path]
        if not docs and not may_be_unfetched(reader, reference):
            fields.warnings.append(f"`supersedes` has {reference!r}, which names no memory. Correct it, or remove it.")
        elif len(docs) == 1 and (docs[0] == own or docs[0] in reader.lineage.later(own)):
            raise InvalidInputError(f"{old.id} cannot supersede {reference}: that is itself or its own successor.")
        elif len(docs) == 1 and "#" not in reference:
            fields.value("supersedes", [reader.rows[docs[0]].path])
