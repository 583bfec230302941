"""Which files the path of a tie covers."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache

from mdmem.model.globs import expand_braces, path_test

MAX_PATH_LENGTH = 4096
_PATTERNS_KEPT = 4096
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
    return is_glob(pattern) and any(test(path) for test in _tests(pattern, from_top))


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


@lru_cache(_PATTERNS_KEPT)
def _tests(pattern: str, from_top: bool) -> list[Callable[[str], bool]]:
    globs = []
    for alternative in expand_braces(pattern):
        segments = alternative.split("/")
        if not _has_wildcard(segments[-1]):
            segments.append("**")
        elif len(segments) == 1 and not from_top:
            segments.insert(0, "**")
        # Brackets can always be part of a name, as in `v[version]`. Inside a wildcard they may be a set too.
        literal = [segment.replace("[", "[[]") for segment in segments]
        with_sets = (each if _has_wildcard(each) else plain for each, plain in zip(segments, literal, strict=True))
        globs += ["/".join(literal), "/".join(with_sets)]
    return list(map(path_test, dict.fromkeys(globs)))
