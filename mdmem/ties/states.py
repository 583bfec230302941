"""Whether ties still hold.

This runs for every hit of every search. Each answer is kept under the id of the file that it is about, so the parsers
and git are needed only after something has changed.
"""

from collections.abc import Sequence

from mdmem.cache import Table, digest
from mdmem.code.checkout import MAX_SOURCE_BYTES, Checkout
from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.paths import inside_path, is_glob
from mdmem.code.signatures import Signatures
from mdmem.model.errors import OutOfTimeError
from mdmem.model.memory import Tie, TieStatus

_NOT_PARSED = "not parsed"


def tie_states(checkout: Checkout, ties: Sequence[Tie]) -> list[TieStatus]:
    """Return the state of each tie, in order. Code that was both moved and edited is `changed`, with `moved_to`."""
    # By path, so that each file is parsed once however many ties there are.
    statuses = {tie: _status(checkout, tie) for tie in sorted(set(ties), key=lambda tie: tie.path)}
    return [statuses[tie] for tie in ties]


def why_not_checked(checkout: Checkout, tie: Tie) -> str | None:
    """Return the cause of the state `not checked`, with what would help. It is None if time ran out."""
    source = checkout.source(tie.path)
    if reason := checkout.why_unseen(tie.path):
        return reason
    if source is None:
        is_there = checkout.is_file(tie.path)
        return f"{tie.path} cannot be read, or is larger than {MAX_SOURCE_BYTES >> 20} MiB." if is_there else None
    if source.is_minified:
        return f"{tie.path} is minified. Tie the memory to its source."
    return f"{tie.path} does not parse around `{tie.symbol}`." if _look(checkout, tie, tie.path) else None


def _status(checkout: Checkout, tie: Tie) -> TieStatus:
    path = inside_path(tie.path)
    if path is None:
        return TieStatus(tie, "missing")
    if checkout.why_unseen(path) and (pins_code(tie) or not checkout.holds(path)):
        return TieStatus(tie, "not checked")
    plain = tie._replace(path=path)
    if found := _look(checkout, plain, path):
        return TieStatus(
            tie, "not checked" if found == _NOT_PARSED else "changed" if found == "changed" else "unchanged"
        )
    try:
        if destination := _destination(checkout, plain):
            return TieStatus(
                tie, "changed" if _look(checkout, plain, destination) == "changed" else "moved", destination
            )
    except OutOfTimeError:
        return TieStatus(tie, "not checked")
    return TieStatus(tie, "unchanged" if not pins_code(tie) and checkout.is_folder(path) else "missing")


def _look(checkout: Checkout, tie: Tie, path: str) -> str:
    """Return `intact`, `changed` or `not parsed`, or "" if the code is not at this path."""
    if not pins_code(tie):
        return "intact" if checkout.holds(path) else ""
    if (source := checkout.source(path)) is None:
        return _NOT_PARSED if checkout.is_file(path) else ""
    return _table(checkout, f"code in {path}", source.id).remember(digest(tie[1:]), lambda: _find(source, tie))


def _find(source: CodeFile, tie: Tie) -> str:
    if found := source.find(tie):
        return "intact" if found.intact else "changed"
    return _NOT_PARSED if tie.symbol and source.may_hide(tie.symbol) else ""


def _destination(checkout: Checkout, tie: Tie) -> str | None:
    moves, key = _table(checkout, f"moves from {tie.path}", checkout.derived(Signatures).of_history), digest(tie[1:])
    kept: tuple[str | None, str | None] = moves.get(key, (None, None))
    destination, searched = kept
    # A cached move holds while the code is intact there. A failed search holds only until a file changes.
    if destination and _look(checkout, tie, destination) == "intact":
        return destination
    # Imported only now, since a search of intact ties needs neither.
    from mdmem.code.languages.table import related_suffixes
    from mdmem.ties.moves import new_file_of_code, renamed_path

    suffixes = () if is_glob(tie.path) and not pins_code(tie) else related_suffixes(tie.path)
    signature = checkout.derived(Signatures).of_files(suffixes)
    if searched != signature or (destination and not _look(checkout, tie, destination)):
        destination = new_file_of_code(checkout, tie) if pins_code(tie) else renamed_path(checkout, tie.path)
        moves[key] = (destination, signature)
    return destination


def _table(checkout: Checkout, subject: str, signature: str) -> Table:
    return checkout.cache.table(f"{subject} of {checkout.name}", signature)
