"""The earlier versions of tied code. A tie stores no commit id, which a squash would lose: its hash finds them."""

from itertools import islice
from typing import NamedTuple

from mdmem.cache import digest
from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile, pins_code
from mdmem.git.edits import Edit
from mdmem.history.history import history_of
from mdmem.model.memory import Tie
from mdmem.ties.copies import kept_copy

_MOST_VERSIONS = 200


class Stamped(NamedTuple):
    """The version of a file that a tie was stamped with. `commit` is empty if no commit has it."""

    commit: str
    source: CodeFile
    later: list[Edit]
    """The edits that came after it, latest first."""


def stamped_version(checkout: Checkout, tie: Tie) -> Stamped | None:
    history, later = history_of(checkout), list[Edit]()
    for edit in islice(history.lineage(tie.path), _MOST_VERSIONS) if tie.hash else ():
        if holds(checkout, tie, edit, as_stamped=True) and (source := history.source(edit.path, edit.blob)):
            return Stamped(edit.commit, source, later)
        if edit.blob or edit.path == tie.path:
            later.append(edit)
    copy, now = kept_copy(checkout, tie), checkout.source(tie.path)
    return Stamped("", copy, [each for each in later[:1] if now and each.blob == now.id]) if copy else None


def commit_since(checkout: Checkout, tie: Tie, *, present: bool) -> str | None:
    """Return the commit since which the tie's code has been in its file, or out of it. None if no commit shows that."""
    commit = None
    for edit in islice(history_of(checkout).edits(tie.path), _MOST_VERSIONS):
        if holds(checkout, tie, edit) != present:
            return commit
        commit = edit.commit
        if not any(edit.old_blobs):
            break
    return commit if present else None


def holds(checkout: Checkout, tie: Tie, edit: Edit, *, as_stamped: bool = False) -> bool:
    """Tell whether the file has the tie's code after this edit."""
    history = history_of(checkout)

    def look() -> bool:
        checkout.budget.step()
        source = history.source(edit.path, edit.blob)
        return bool(source and (source.is_as_stamped(tie) if as_stamped else source.find(tie)))

    if not edit.blob or not (as_stamped or pins_code(tie)):
        return bool(edit.blob)
    return history.answers.remember(digest("holds", tie, edit.blob, as_stamped), look)
