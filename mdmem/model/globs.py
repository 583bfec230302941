"""Globs over repository paths. `*` stays within one name, and `**` crosses folders.

wcmatch does the matching. It is slow to import, so that waits for a path which the plain text at a
glob's two ends does not already decide.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

_MAX_ALTERNATIVES = 256
_GLOBS_KEPT = 4096
_MARKS = "*?["


class Globs:
    """Any of several globs, without braces. One that matches a folder also matches all that the folder holds."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = list(patterns)
        self._tests = [path_test(f"{pattern}/**") for pattern in self._patterns]

    def matches(self, path: str) -> bool:
        return any(test(path) for test in self._tests)

    def may_match_in(self, folder: str) -> bool:
        depth = folder.count("/") + 1
        return any(path_test(f"{_head(pattern, depth)}/**")(folder) for pattern in self._patterns)


@lru_cache(_GLOBS_KEPT)
def path_test(glob: str) -> Callable[[str], bool]:
    """Return the test of whether a whole path matches a glob without braces. `a/**` also matches `a`."""
    body = glob
    while body.endswith("/**"):
        body = body.removesuffix("/**")
    is_open = body != glob
    start, end = _plain_start(body), _plain_start(body[::-1], "*?]")[::-1].removeprefix("/")
    if start == body:
        return lambda path: path == body or (is_open and path.startswith(f"{body}/"))
    # A bare name in the settings becomes `**/NAME/**`, though its author wrote no wildcard.
    if is_open and body == f"**/{end}":
        return lambda path: f"/{end}/" in f"/{path}/"

    def test(path: str) -> bool:
        if not (path.startswith(start.rstrip("/")) and (f"{end}/" in f"{path}/" if is_open else path.endswith(end))):
            return False
        return _compiled(glob)(f"{_without_parents(path)}/") is not None

    return test


@lru_cache(_GLOBS_KEPT)
def _compiled(glob: str) -> Callable[[str], object]:
    from wcmatch.glob import CASE, DOTGLOB, FORCEUNIX, GLOBSTAR, translate

    # The same on every system, as git has it. A backslash is a character of a name.
    flags = GLOBSTAR | DOTGLOB | CASE | FORCEUNIX
    expressions, _ = translate(_without_parents(glob).replace("\\", "\\\\"), flags=flags)
    return re.compile("|".join(expressions)).match


def _without_parents(path: str) -> str:
    """To wcmatch, no wildcard matches `..`. In a linked worktree, the path of a private memory starts with it."""
    return path.replace("../", "\0\0/")


def _plain_start(text: str, marks: str = _MARKS) -> str:
    return text[: min((text.index(mark) for mark in marks if mark in text), default=len(text))]


def _head(pattern: str, depth: int) -> str:
    """The part of a glob that a folder of this depth must match."""
    segments = pattern.split("/")[:depth]
    return "/".join(segments[: segments.index("**") + 1] if "**" in segments else segments)


def has_glob_syntax(text: str) -> bool:
    return any(mark in text for mark in "*?[{")


def split_fixed(pattern: str) -> tuple[str, str]:
    """The folder that a glob starts from, which is `.` for the top, and the rest of it."""
    segments = pattern.split("/")
    fixed = next((index for index, segment in enumerate(segments) if has_glob_syntax(segment)), len(segments))
    return "/".join(segments[:fixed]) or ("/" if fixed else "."), "/".join(segments[fixed:])


def expand_braces(pattern: str) -> list[str]:
    """Return each alternative. A pattern with too many of them stands only for itself."""
    if "{" not in pattern or "," not in pattern:
        return [pattern]
    import bracex

    try:
        return bracex.expand(pattern.replace("\\", "\\\\"), limit=_MAX_ALTERNATIVES)
    except (bracex.ExpansionLimitException, RecursionError):
        return [pattern]
