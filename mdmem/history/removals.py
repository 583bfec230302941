"""The commit that removed a definition or a file, and what took its place."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.roles import is_code
from mdmem.code.vocabulary import words_in
from mdmem.git.edits import Edit
from mdmem.history.history import first_edit_with, history_of
from mdmem.history.new_names import new_name
from mdmem.history.renames import renames_of
from mdmem.history.trees import Trees

_MOST_MOVES = 12
_MOST_FILES = 8


class Removal(NamedTuple):
    path: str
    """Where the thing last was."""
    commit: str | None = None
    """None if the removal is not committed, or if git does not show it."""
    replacement: str = ""
    is_committed: bool = True


def removal_of_path(checkout: Checkout, path: str) -> Removal:
    """`path` is a file or a folder that the checkout no longer has."""
    replacement = renames_of(checkout).trace(path).path or ""
    if checkout.tip and history_of(checkout).has_path(checkout.tip, path):
        return Removal(path, None, replacement, is_committed=False)
    edit = history_of(checkout).last_removal(path)
    return Removal(path, edit.commit if edit else None, replacement)


def removal_of_name(
    checkout: Checkout, name: str, places: Iterable[tuple[str, str]], defines: Callable[[str, str], bool]
) -> Removal:
    """Follow a definition from file to file until it is lost.

    `places` are the paths and blobs that had it. `defines` tells whether a path and a blob have it.
    """

    def lacks_it(edit: Edit) -> bool:
        return not (edit.blob and defines(edit.path, edit.blob))

    history, places = history_of(checkout), list(places)
    removal, seen = Removal(places[0][0]), set[Edit]()
    for _ in range(_MOST_MOVES):
        losses = []
        for path, blob in places[:_MOST_FILES]:
            loss = first_edit_with(history.edits_since(path, blob), lacks_it)
            if loss and not any(loss.old_blobs):
                # The file was deleted and came back without the definition.
                loss = first_edit_with(history.edits_since(path, blob, past_creation=True), lacks_it)
            if loss:
                losses.append(loss)
            elif (
                not checkout.commit and (latest := history.blob_at(checkout.tip or "", path)) and defines(path, latest)
            ):
                old = history.source(path, latest)
                return Removal(path, None, new_name(name, old, checkout.source(path)), is_committed=False)
        loss = min(
            set(losses) - seen, key=lambda edit: (history.positions[edit.commit], losses.index(edit)), default=None
        )
        if loss is None:
            break
        seen.add(loss)
        guess = history.answers.remember(("new name", name, *loss[1:]), partial(_guess, checkout, name, loss))
        removal = Removal(loss.path, loss.commit, removal.replacement or guess)
        changed = [each for each in history.changes_of(loss.commit) if each.blob and is_code(each.path)]
        if len(changed) > _MOST_FILES:
            # A large commit is read once for all the names that it removed.
            trees = checkout.derived(Trees)
            trees.add_blobs((each.path, each.blob) for each in changed)
            having_name = trees.vocabulary.paths_with(words_in(name.encode()))
            changed = [each for each in changed if each.path in having_name]
        places = list(
            islice(((each.path, each.blob) for each in changed if defines(each.path, each.blob)), _MOST_FILES)
        )
    return removal


def _guess(checkout: Checkout, name: str, loss: Edit) -> str:
    history = history_of(checkout)
    return new_name(name, history.source(loss.path, loss.old_blobs[0]), history.source(loss.path, loss.blob))
