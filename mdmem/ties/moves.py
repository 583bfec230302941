"""The search for code that is no longer where its tie says."""

import contextlib
import posixpath

from mdmem.code.checkout import Checkout
from mdmem.code.code_file import Found
from mdmem.code.languages.table import DATA_FORMATS, MARKDOWN, language_of, related_suffixes
from mdmem.code.outline import split_name
from mdmem.code.paths import split_glob
from mdmem.history.renames import renames_of
from mdmem.model.errors import GitError
from mdmem.model.memory import Tie
from mdmem.ties.versions import commit_since

# Less text than this, like `enabled: true`, turns up in other files by chance.
_DISTINCTIVE_LENGTH = 40
_MOST_FILES = 500


def renamed_path(checkout: Checkout, path: str) -> str | None:
    """What a file, a folder or the folder of a glob was renamed to."""
    folder, rest = split_glob(path)
    if renamed := renames_of(checkout).trace(path).path:
        return renamed
    if not folder or not rest or checkout.holds(folder):
        return None
    renamed = renames_of(checkout).trace(folder).path
    return f"{renamed}/{rest}" if renamed and checkout.holds(f"{renamed}/{rest}") else None


def new_file_of_code(checkout: Checkout, tie: Tie) -> str | None:
    """Return the file that now holds a symbol or a span, edited or not. Unedited code is found without history."""
    file_is_gone = not checkout.is_file(tie.path)
    renamed, added_files = renames_of(checkout).trace(tie.path) if file_is_gone else (None, None)
    if renamed and _find(checkout, renamed, tie):
        return renamed
    others = [path for path in checkout.containing(_keyword(tie), related_suffixes(tie.path)) if path != tie.path]
    if len(others) > _MOST_FILES:
        others = (_with_same_name(tie.path, others) + others)[:_MOST_FILES]
        others = list(dict.fromkeys(others))
    if tie.symbol:
        others = [path for path in others if (source := checkout.source(path)) and source.may_define(tie.symbol)]
    if tie.hash and tie.symbol and not file_is_gone and not _is_distinctive(tie):
        return _only([path for path in others if _gained_key(checkout, path, tie)])
    if tie.hash and (file_is_gone or _is_distinctive(tie)):
        copies = [path for path in others if (source := checkout.source(path)) and source.find_intact(tie)]
        if not _is_distinctive(tie) and added_files is not None:
            copies = [path for path in copies if path in added_files]
        elif tie.symbol and not _is_distinctive(tie):
            copies = _with_same_name(tie.path, copies)
        if copies:
            return _only(copies) or _only(_with_same_name(tie.path, copies)) or _only(copies, among=added_files or [])
    if not file_is_gone or renamed:
        return None
    # The code was edited as well as moved, so look for its name among the likeliest files.
    if added_files is not None:
        others = [path for path in others if path in added_files]
    elif not tie.symbol or not _is_distinctive(tie) or _is_heading(tie) or len(split_name(tie.symbol)) == 1:
        others = _with_same_name(tie.path, others)
    return _only([path for path in others if _find(checkout, path, tie)])


def _gained_key(checkout: Checkout, path: str, tie: Tie) -> bool:
    """Tell whether this file gained the unchanged key in the same commit that removed it from the tie's file."""
    source = checkout.source(path)
    if not (source and source.find_intact(tie) and checkout.tip):
        return False
    with contextlib.suppress(GitError):
        arrival = commit_since(checkout, tie._replace(path=path), present=True)
        return arrival == commit_since(checkout, tie, present=False)
    return False


def _find(checkout: Checkout, path: str, tie: Tie) -> Found | None:
    source = checkout.source(path)
    return source.find(tie) if source else None


def _keyword(tie: Tie) -> str:
    """Text that any file with this code must contain."""
    if tie.symbol and _is_heading(tie):
        return tie.symbol.rpartition(" > ")[2]
    if tie.symbol:
        name = (split_name(tie.symbol) or ("",))[-1]
        return "operator" if name.startswith("operator") else name
    return max(tie.start or "", tie.end or "", key=len)


def _is_heading(tie: Tie) -> bool:
    return language_of(tie.path, "") == MARKDOWN


def _is_distinctive(tie: Tie) -> bool:
    # Sibling files of settings repeat each other's keys and values.
    if tie.symbol:
        return language_of(tie.path, "") not in DATA_FORMATS
    return (tie.length or 1) > 1 or len(tie.start or "") >= _DISTINCTIVE_LENGTH


def _with_same_name(path: str, others: list[str]) -> list[str]:
    return [other for other in others if posixpath.basename(other) == posixpath.basename(path)]


def _only(paths: list[str], among: list[str] | None = None) -> str | None:
    paths = paths if among is None else [path for path in paths if path in among]
    return paths[0] if len(paths) == 1 else None
