"""The code that a user asks about: a file or a folder, some of a file's lines, or one of its symbols."""

import os
import re
from difflib import get_close_matches
from typing import NamedTuple

from mdmem.code.code_file import CodeFile
from mdmem.code.fingerprint import Block
from mdmem.code.outline import Symbol
from mdmem.code.paths import MAX_PATH_LENGTH, inside_path
from mdmem.git.messages import commit_ids
from mdmem.model.errors import InvalidInputError, NotFoundError
from mdmem.reader.filters import paths_meant
from mdmem.reader.reader import Reader

# Also as GitHub, a compiler and grep write them: `a.py#L3-L9`, `a.py:3:14`, `a.py:3:`.
_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[-,]L?(\d{1,9})|:\d{1,9})?:?")
_SYMBOL_MARK = re.compile(r"#|::?")
_FORMS = "src/auth.py, src/auth.py:12, src/auth.py:12-18 or src/auth.py#login"
_MOST_LISTED = 10


class CodeTarget(NamedTuple):
    """Without `blocks`, it is all of `path`."""

    path: str
    blocks: tuple[Block, ...] = ()
    symbol: Symbol | None = None

    @property
    def label(self) -> str:
        if self.symbol:
            return f"{self.path}#{'.'.join(self.symbol.names)}"
        for first, stop in self.blocks:
            return f"{self.path}:{stop}" if first + 1 == stop else f"{self.path}:{first + 1}-{stop}"
        return self.path


def find_target(reader: Reader, typed: str) -> CodeTarget:
    typed = typed.strip()
    if not typed or "\0" in typed or len(typed) > MAX_PATH_LENGTH:
        raise InvalidInputError(f"name the code to ask about, such as {_FORMS}.")
    if path := _present(reader, typed):
        return CodeTarget(path)
    lines = _LINES.fullmatch(typed)
    if lines and (path := _present(reader, lines[1])):
        return _ignored(reader, path) or _lines(_source(reader, path), int(lines[2]), int(lines[3] or lines[2]))
    marks = list(_SYMBOL_MARK.finditer(typed))[:_MOST_LISTED]
    for mark in marks:
        if path := _present(reader, typed[: mark.start()]):
            name = typed[mark.end() :].strip()
            return (_ignored(reader, path) or _symbol(_source(reader, path), name)) if name else CodeTarget(path)
    if path := _former(reader, typed):
        return CodeTarget(path)
    raise _missing(reader, typed[: marks[0].start()] if marks and marks[0].start() > 1 else typed)


def _readings(reader: Reader, typed: str) -> list[str]:
    meant = paths_meant(reader.workspace, os.path.normpath(typed).replace("\\", "/")) if typed else []
    return [path for path in dict.fromkeys(meant) if inside_path(path) and reader.checkout.real_path(path)]


def _present(reader: Reader, typed: str) -> str | None:
    """From here, from the top, or as the end of one tracked path."""
    checkout, workspace = reader.checkout, reader.workspace
    paths = [path for path in _readings(reader, typed) if checkout.is_file(path) or checkout.is_folder(path)]
    if len(paths) > 1 and not any(os.path.lexists(start / typed) for start in (workspace.cwd, workspace.root)):
        raise InvalidInputError(f"{typed!r} names {len(paths)} files. Use one of: {_listed(paths)}")
    # Git knows what a link points at only under its own name.
    real = checkout.real_path(paths[0]) if paths else None
    return os.path.relpath(real, checkout.root).replace(os.sep, "/") if real else None


def _former(reader: Reader, typed: str) -> str | None:
    repo, tip = reader.checkout.repo, reader.checkout.tip
    had = (path for path in _readings(reader, typed) if repo and tip and commit_ids(repo, [tip], most=1, paths=[path]))
    return next(had, None)


def _missing(reader: Reader, typed: str) -> Exception:
    if not (paths := _readings(reader, typed)):
        return InvalidInputError(f"{typed!r} is outside the repository's files. Give a path inside the work tree.")
    if reason := next(filter(None, map(reader.checkout.why_unseen, paths)), None):
        return NotFoundError(f"{typed} cannot be seen: {reason}")
    if _former(reader, typed):
        return NotFoundError(f"{typed} is gone, and so has no lines or symbols. Give the path alone for its history.")
    close = get_close_matches(paths[0], reader.checkout.files, n=1, cutoff=0.8)
    return NotFoundError(f"there is no file {typed!r}. " + (f"Did you mean {close[0]}?" if close else f"Use {_FORMS}."))


def _ignored(reader: Reader, path: str) -> CodeTarget | None:
    """The whole file stands for its lines and symbols, since even their names may be secret."""
    if path in reader.checkout.visible or not reader.checkout.is_file(path):
        return None
    reader.notices.append(f"git ignores {path}, so none of its text is shown. This answers for the whole file.")
    return CodeTarget(path)


def _source(reader: Reader, path: str) -> CodeFile:
    source = reader.checkout.source(path)
    if source is None or not source.is_text:
        raise InvalidInputError(f"{path} is not a text file of at most 10 MiB. Give the path alone.")
    return source


def _lines(source: CodeFile, first: int, last: int) -> CodeTarget:
    asked = f"line {first}" if first == last else f"lines {first}-{last}"
    if not 1 <= first <= last <= len(source.lines):
        raise InvalidInputError(f"{source.path} has no {asked}. Give LINE or FIRST-LAST, up to {len(source.lines)}.")
    return CodeTarget(source.path, ((first - 1, last),))


def _symbol(source: CodeFile, name: str) -> CodeTarget:
    path, outline = source.path, source.outline
    if not outline.symbols:
        raise InvalidInputError(f"no symbols were found in {path}. Give lines, as in {path}:12-18, or the path alone.")
    matches = outline.matching(name)
    if len(matches) == 1:
        return CodeTarget(path, matches[0].blocks, matches[0])
    if matches:
        raise InvalidInputError(
            f"{name!r} is ambiguous in {path}. Use one of: {_listed([*map(outline.name_of, matches)])}"
        )
    symbols = outline.nearest_first(name)
    raise NotFoundError(f"{path} has no symbol {name!r}. Use one of: {_listed([*map(outline.name_of, symbols)])}")


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f", and {more} more" if more > 0 else "")
