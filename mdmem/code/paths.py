"""Which files the path of a tie covers."""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import lru_cache

from mdmem.model.globs import expand_braces

MAX_PATH_LENGTH = 4096
_TEST = (
    r"(?:^|/)(?:[Tt]ests?|__tests__|specs?|testdata|fixtures|[\w.]*[a-z.]Tests?)/|(?:^|/)tests?[_.-][^/]*$"
    r"|(?:[._-](?:tests?|spec)|[a-z]Tests?)\.\w+$"
)


def covers(pattern: str, path: str) -> bool:
    """Whether a file, a folder or a glob applies to `path`. Both are relative to the repository.

    `*` stays within one name and `**` crosses folders. As in `.gitignore`, `*.sql` applies at any depth,
    and `./*.sql` only at the top.
    """
    if not pattern or len(pattern) > MAX_PATH_LENGTH:
        return False
    from_top = pattern.startswith("./")
    pattern, path = posixpath.normpath(pattern), posixpath.normpath(path)
    if pattern in (".", path) or path.startswith(pattern + "/"):
        return True
    if not is_glob(pattern):
        return False
    names = path.split("/")
    return any(_matches(_segments(alternative, from_top), names) for alternative in expand_braces(pattern))


@lru_cache(100_000)
def is_test(path: str) -> bool:
    return bool(re.search(_TEST, path))


def is_glob(pattern: str) -> bool:
    """Whether `pattern` can cover more than what it spells. Every glob also stands for itself."""
    return any(_has_wildcard(segment) or "{" in segment for segment in pattern.split("/"))


def split_glob(pattern: str) -> tuple[str, str]:
    """The folder that a glob starts from, and the rest of it."""
    segments = pattern.split("/")
    fixed = next((index for index, segment in enumerate(segments) if is_glob(segment)), len(segments))
    return "/".join(segments[:fixed]), "/".join(segments[fixed:])


def file_of(tie: str) -> str | None:
    """The path in `PATH#SYMBOL` or `PATH:LINES`. None for anything else, such as the folder `C#/src`."""
    folder, slash, name = tie.rpartition("/")
    file, mark, place = name.replace("#", ":").partition(":")
    return folder + slash + file if mark and place and "." in file else None


def inside_path(path: str) -> str | None:
    """The plain spelling of a stored path. None if it leads out of the repository, or into git's own files."""
    if not path or "\0" in path or len(path) > MAX_PATH_LENGTH:
        return None
    path = posixpath.normpath(path)
    names = path.replace("\\", "/").casefold().split("/")
    return None if not names[0] or names[0][1:] == ":" or ".." in names or ".git" in names else path


def _has_wildcard(segment: str) -> bool:
    # Web frameworks name files and folders `[id]` and `[...slug].tsx`.
    return "*" in segment or "?" in segment or ("[" in segment and not segment.startswith("["))


def _segments(pattern: str, from_top: bool) -> list[str]:
    segments = pattern.split("/")
    if not _has_wildcard(segments[-1]):
        return [*segments, "**"]
    return ["**", *segments] if len(segments) == 1 and not from_top else segments


def _matches(segments: list[str], names: list[str]) -> bool:
    """Follows every way to match at once, so that no pattern makes it backtrack."""
    reached = {0}
    for segment in segments:
        if segment == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _name_matches(segment, names[at])}
        if not reached:
            return False
    return len(names) in reached


def _name_matches(segment: str, name: str) -> bool:
    return segment == name or (_has_wildcard(segment) and fnmatchcase(name, segment))
