"""Following renames: rewriting the paths in memories whose code has moved."""

from typing import NamedTuple

from mdmem.model.drafts import Changes
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Memory
from mdmem.model.remedies import Message
from mdmem.reader.reader import Reader
from mdmem.ties.states import tie_states
from mdmem.writing.editing import edit


class Fix(NamedTuple):
    """The memory at `path` now names the code's new place."""

    path: str
    old: str
    new: str


def fix_moved_paths(reader: Reader) -> tuple[list[Fix], list[str]]:
    """What was fixed, and a warning for each file that could not be. Hashes stay as they are."""
    fixes: list[Fix] = []
    warnings: list[str] = []

    def with_new_paths(memory: Memory) -> Changes:
        statuses = tie_states(reader.checkout, memory.files)
        return Changes(files=[each.tie._replace(path=each.moved_to or each.tie.path) for each in statuses])

    docs = [doc for doc in reader.current if not reader.is_included(doc)]
    reader.load_alerts(docs)
    for doc in docs:
        path = reader.rows[doc].path
        if moves := dict.fromkeys(
            Fix(path, each.tie.path, each.moved_to) for each in reader.ties(doc) if each.moved_to
        ):
            try:
                edit(reader, path, with_new_paths)
                fixes += list(moves)
            except InvalidInputError as error:
                warnings.append(Message(f"{path} was not fixed: ", error.message))
    return fixes, warnings
