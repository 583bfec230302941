"""The commit that removed a definition or a file, and what took its place."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import partial
from itertools import islice
from typing import NamedTuple

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import CodeFile
from mdmem.code.roles import is_code
from mdmem.code.vocabulary import words_in
from mdmem.git.edits import Edit
from mdmem.history.history import first_edit_with, history_of
from mdmem.history.renames import renames_of
from mdmem.history.trees import Trees

_MOST_MOVES = 12
_MOST_FILES = 8
_MOST_LINES = 50
_SIMILAR_NAMES = 0.6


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
    checkout: Checkout, name: str, homes: Iterable[tuple[str, str]], defines: Callable[[str, str], bool]
) -> Removal:
    """Follow a definition from file to file until it is lost.

    `homes` are the paths and blobs that had it. `defines` tells whether a path and a blob have it.
    """
    history, homes = history_of(checkout), list(homes)
    removal, seen = Removal(homes[0][0]), set[Edit]()
    for _ in range(_MOST_MOVES):
        losses = []
        for path, blob in homes[:_MOST_FILES]:
            edits = history.edits_since(path, blob)
            if loss := first_edit_with(edits, lambda edit: not (edit.blob and defines(edit.path, edit.blob))):
                losses.append(loss)
            elif (
                not checkout.commit and (latest := history.blob_at(checkout.tip or "", path)) and defines(path, latest)
            ):
                old = history.source(path, latest)
                return Removal(path, None, _new_name(name, old, checkout.source(path)), is_committed=False)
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
            holders = trees.vocabulary.paths_with(words_in(name.encode()))
            changed = [each for each in changed if each.path in holders]
        homes = list(islice(((each.path, each.blob) for each in changed if defines(each.path, each.blob)), _MOST_FILES))
    return removal


def _guess(checkout: Checkout, name: str, loss: Edit) -> str:
    history = history_of(checkout)
    return _new_name(name, history.source(loss.path, loss.old_blobs[0]), history.source(loss.path, loss.blob))


def _new_name(name: str, old: CodeFile | None, new: CodeFile | None) -> str:
    """Return the one word, new to the file, that stands where the name stood. A second sign must agree."""
    if not (old and new) or old.is_minified or new.is_minified:
        return ""
    prefix = "--" if name.startswith("--") else ""
    name = name.removeprefix(prefix)
    word = r"\w+" if name.isidentifier() and old.language not in (None, "json") and not prefix else r"[\w.:-]*\w"
    before, after = ([line.strip() for line in each.lines if line.strip()] for each in (old, new))
    kept, known = set(before), set(re.findall(word, "\n".join(before).replace("--", " ")))
    added = [(index, line) for index, line in enumerate(after) if line not in kept]
    split = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").split
    having = [(index, parts) for index, line in enumerate(before) if name in line and len(parts := split(line)) > 1]
    votes: Counter[str] = Counter()
    for index, parts in having[:_MOST_LINES]:
        for at, line in added:
            match = re.match(word, line[len(parts[0]) :]) if line.startswith(parts[0]) else None
            if match and match[0] not in known and line.startswith(parts[1][:1], len(parts[0]) + match.end()):
                has_same_body = len(before) > index + 1 and before[index + 1 : index + 2] == after[at + 1 : at + 2]
                is_similar = SequenceMatcher(None, name, match[0]).ratio() >= _SIMILAR_NAMES
                is_same = line == match[0].join(parts)
                has_value = is_same and bool(re.search(r"[=:] *[\d\"']", parts[-1]))
                votes[match[0]] += max(is_same + has_same_body + is_similar + has_value - 1, 0)
    best = votes.most_common(2)
    return prefix + best[0][0] if best and best[0][1] > (best[1][1] if len(best) > 1 else 0) else ""
