"""Making a tie from what a user types, and stamping it anew."""

import os
import re
from pathlib import Path

from mdmem.code.checkout import MAX_SOURCE_BYTES, Checkout
from mdmem.code.code_file import CodeFile, pins_code
from mdmem.code.paths import inside_path
from mdmem.code.spans import span_tie
from mdmem.git.spelling import Spelling
from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Tie
from mdmem.model.remedies import Argument, Command, Message
from mdmem.ties.copies import keep_copy
from mdmem.ties.states import tie_states, why_not_checked

_SPAN = re.compile(r"(.+)(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?")
_SYMBOL_MARK = re.compile(r"#|::")
_MAX_CANDIDATES = 20


def make_tie(checkout: Checkout, spec: str, cwd: Path) -> Tie:
    """The tie for `PATH#SYMBOL`, `PATH:FIRST-LAST`, a file, a folder or a glob."""
    spec = spec.strip()
    if not spec:
        raise InvalidInputError("a tie needs a path, such as src/auth.py, src/auth.py#login or src/auth.py:12-18.")
    paths = _readings(checkout, spec, cwd)
    if existing := next((path for path in paths if checkout.holds(path) or checkout.is_folder(path)), None):
        return Tie(existing)
    if span := _SPAN.fullmatch(spec):
        return _tie_to_lines(checkout, _source(checkout, span[1], cwd), int(span[2]), int(span[3] or span[2]))
    splits = [(spec[: mark.start()], spec[mark.end() :]) for mark in _SYMBOL_MARK.finditer(spec)]
    for file, name in splits:
        if any(map(checkout.is_file, _readings(checkout, file, cwd))):
            return _tie_to_symbol(checkout, _source(checkout, file, cwd), name.strip())
    file, _, name = spec.rpartition(":")
    if file and not splits and any(map(checkout.is_file, _readings(checkout, file, cwd))):
        return _tie_to_symbol(checkout, _source(checkout, file, cwd), name.strip())
    if splits and "/" not in splits[-1][1]:
        raise _no_file(checkout, splits[-1][0], cwd)
    if not paths:
        raise _outside(spec)
    # For a path that does not exist yet, prefer the reading whose first folder exists.
    rooted = [path for path in paths[1:] if "/" in path and checkout.is_folder(path.partition("/")[0])]
    return Tie(rooted[0] if rooted and not (cwd / Path(spec).parts[0]).exists() else paths[0])


def restamp(checkout: Checkout, tie: Tie, *, changed: bool = False) -> Tie:
    """Return the tie, stamped with its code as it is now, wherever that has moved.

    A whole file gets a hash only once it has `changed`. Until then the memory's last commit dates it.
    """
    (status,) = tie_states(checkout, [tie])
    if status.state == "missing":
        raise InvalidInputError(f"{tie.label} is gone.")
    if status.state == "not checked":
        raise InvalidInputError(f"{tie.label} cannot be seen: {why_not_checked(checkout, tie)}")
    tie = tie._replace(path=status.moved_to or tie.path)
    if not pins_code(tie) and (changed or tie.hash) and (whole := checkout.source(tie.path)):
        return keep_copy(checkout, tie._replace(hash=whole.hash), whole)
    if not pins_code(tie) or (tie.hash and status.state != "changed"):
        return tie
    source = _source(checkout, tie.path, checkout.root)
    if tie.symbol:
        return _tie_to_symbol(checkout, source, tie.symbol)
    found = source.find(tie)
    if found is None or not found.certain:
        command = Command("edit", "ID", (Argument("file", "PATH:FIRST-LAST"),))
        raise InvalidInputError(Message(f"{tie.label} fits several places. Tie the lines anew with ", command, "."))
    return _tie_to_lines(checkout, source, found.blocks[0][0] + 1, found.blocks[0][1])


def _readings(checkout: Checkout, typed: str, cwd: Path) -> list[str]:
    """The paths in the repository that `typed` can mean: from `cwd`, then from the root."""
    paths = []
    for base in (os.path.realpath(cwd), checkout.root):
        path = _relative(checkout.root, Path(os.path.normpath(os.path.join(base, typed))))
        if path and inside_path(path) and checkout.real_path(path):
            paths.append(checkout.derived(_spelling).of(path))
    return list(dict.fromkeys(paths))


def _spelling(checkout: Checkout) -> Spelling:
    return Spelling(checkout.root, checkout.repo)


def _relative(root: Path, path: Path) -> str | None:
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    # The root itself can be reached through a symlink, as /tmp is on macOS.
    for folder in (*reversed(path.parents), path):
        if "\0" not in str(folder) and Path(os.path.realpath(folder)) == root:
            return path.relative_to(folder).as_posix()
    return None


def _source(checkout: Checkout, typed: str, cwd: Path) -> CodeFile:
    path = next(filter(checkout.is_file, _readings(checkout, typed, cwd)), None)
    if path is None:
        raise _no_file(checkout, typed, cwd)
    if reason := checkout.why_unseen(path):
        raise InvalidInputError(f"{typed} cannot be seen: {reason}")
    source = checkout.source(path)
    if source is None or not source.is_text:
        raise InvalidInputError(
            f"{path} is not a readable text file of at most {MAX_SOURCE_BYTES >> 20} MiB. Tie the whole file instead."
        )
    return source


def _tie_to_lines(checkout: Checkout, source: CodeFile, first: int, last: int) -> Tie:
    if not 1 <= first <= last <= len(source.lines):
        raise InvalidInputError(
            f"{source.path} has no lines {first}-{last}. Give FIRST-LAST between 1 and {len(source.lines)}."
        )
    # The hash finds the lines again where none of their text may be copied into a memory.
    shown = checkout.quoted_lines(source) or [""] * len(source.lines)
    tie = span_tie(source.path, source.lines, (first - 1, last), shown)
    if tie is None:
        raise InvalidInputError(f"lines {first}-{last} of {source.path} are blank. Choose lines with text.")
    return keep_copy(checkout, tie, source)


def _tie_to_symbol(checkout: Checkout, source: CodeFile, name: str) -> Tie:
    path, outline = source.path, source.outline
    if not outline.symbols:
        reason = "no symbols were found in" if source.language else "symbols are not supported in files like"
        raise InvalidInputError(f"{reason} {path}. Tie lines instead, as in {path}:12-18, or the whole file.")
    matches = outline.matching(name)
    if len(matches) != 1 and path not in checkout.visible:
        raise InvalidInputError(f"{name!r} names no single symbol in {path}, which git ignores. Check the name there.")
    if len(matches) > 1:
        names = [outline.name_of(symbol) for symbol in matches[:_MAX_CANDIDATES]]
        raise InvalidInputError(f"{name!r} is ambiguous in {path}. Use one of: {_listed(names, len(matches))}")
    if not matches:
        symbols = outline.nearest_first(name)
        names = [outline.name_of(symbol) for symbol in symbols[:_MAX_CANDIDATES]]
        raise InvalidInputError(f"{path} has no symbol {name!r}. Use one of: {_listed(names, len(symbols))}")
    return keep_copy(checkout, Tie(path, outline.name_of(matches[0]), hash=source.hash_of(matches[0])), source)


def _listed(names: list[str], total: int) -> str:
    return ", ".join(names) + (f", and {total - len(names)} more" if total > len(names) else "")


def _no_file(checkout: Checkout, typed: str, cwd: Path) -> InvalidInputError:
    if not _readings(checkout, typed, cwd):
        return _outside(typed)
    if reason := next(filter(None, map(checkout.why_unseen, _readings(checkout, typed, cwd))), None):
        return InvalidInputError(f"{typed} cannot be seen: {reason}")
    return InvalidInputError(f"there is no file {typed!r}. A symbol or a span needs the path of an existing file.")


def _outside(typed: str) -> InvalidInputError:
    return InvalidInputError(f"{typed!r} is outside the repository's files. Give a path inside the work tree.")
