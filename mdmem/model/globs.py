"""Globs over repository paths. `*` stays within one name, `**` crosses folders, and a folder brings all it holds."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase, translate

_MAX_ALTERNATIVES = 64
_Rest = tuple[str, ...]
"""The segments of a glob that are still to be matched."""


class Globs:
    """Any of several globs, without braces. Each folder is worked out once, so that testing many files is cheap."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._rests = {"": set(_past_stars(tuple(pattern.split("/")) for pattern in patterns))}
        self._name_tests: dict[str, Callable[[str], object]] = {}

    def matches(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if folder not in self._name_tests:
            lasts = (rest[0] if rest else "*" for rest in self._rests_in(folder) if set(rest[1:]) <= {"**"})
            self._name_tests[folder] = re.compile("|".join(sorted(map(translate, lasts))) or "(?!)").match
        return bool(self._name_tests[folder](name))

    def may_match_in(self, folder: str) -> bool:
        return bool(self._rests_in(folder))

    def _rests_in(self, folder: str) -> set[_Rest]:
        if folder not in self._rests:
            rests = self._rests[""]
            for name in folder.split("/"):
                staying = [rest for rest in rests if not rest or rest[0] == "**"]
                rests = set(
                    _past_stars([*staying, *(rest[1:] for rest in rests if rest and fnmatchcase(name, rest[0]))])
                )
            self._rests[folder] = rests
        return self._rests[folder]


def _past_stars(rests: Iterable[_Rest]) -> Iterator[_Rest]:
    """`**` may also stand for no folder at all."""
    for rest in rests:
        yield rest
        while rest[:1] == ("**",):
            yield (rest := rest[1:])


def has_glob_syntax(text: str) -> bool:
    return any(mark in text for mark in "*?[{")


def split_fixed(pattern: str) -> tuple[str, str]:
    """The folder that a glob starts from, which is `.` for the top, and the rest of it."""
    segments = pattern.split("/")
    fixed = next((index for index, segment in enumerate(segments) if has_glob_syntax(segment)), len(segments))
    return "/".join(segments[:fixed]) or ("/" if fixed else "."), "/".join(segments[fixed:])


def expand_braces(pattern: str) -> list[str]:
    expanded, rest = [""], pattern
    while (opening := rest.find("{")) >= 0 and (closing := rest.find("}", opening)) >= 0:
        choices = rest[opening + 1 : closing].split(",")
        if len(choices) == 1:
            choices = [rest[opening : closing + 1]]
        expanded = [done + rest[:opening] + choice for done in expanded for choice in choices][:_MAX_ALTERNATIVES]
        rest = rest[closing + 1 :]
    return [done + rest for done in expanded]
