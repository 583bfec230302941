"""Versions, as in "Rust 1.88+", `electron@28` or a badge. The owner is the version, and the sentence how it is put."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mdmem.claims.kind import Kind
from mdmem.claims.model import Claim
from mdmem.claims.note import Note, Word
from mdmem.claims.wording import dates_something
from mdmem.code.manifests import OWN

LEAST, LEAST_IN_PASSING, BADGE, EXACT, MENTION = "least", "least in passing", "badge", "exact", "mention"
"""A claim may state the least version that works, show or spell out the one that is in use, or merely name one."""

_VERSION = re.compile(
    r"(?<![\w./@-])(?P<name>@?[A-Za-z][\w./-]*+)"
    r"(?P<mark>[*`\"]*(?:\]\([^()\s]*\))?(?:[ :|*`\"(]|version\b|\{ version|>=|≥|[=^~@v]){1,16}?)"
    r"(?P<version>\d{1,3}(?:\.\d+){0,3})(?P<more>\+| or (?:later|newer|higher|above)|\.x)?(?![\w%-]|\.\d)"
)
_BADGE = re.compile(
    r"/badge/(?P<name>[\w.]+)-(?P<mark>(?:%[\dA-Fa-f]{2}|[^\d%]){0,12}?)(?P<version>\d+(?:\.\d+)*)(?P<more>\+|%2B)?[.x]*-"
)
_MOST_LEADING_WORDS = 3
_ALIASES = {"node.js": "node", "nodejs": "node", "golang": "go", "msrv": "rust", "rustc": "rust", "version": OWN}


def read(note: Note) -> Iterator[Claim | None]:
    for passage in note.passages:
        for number in range(passage.line, passage.end):
            line = note.lines[number][:1000]
            for found in (*_VERSION.finditer(line), *_BADGE.finditer(line)):
                word, name = Word(found["version"], number, found.start("version"), "prose", passage), found["name"]
                name, manner = _ALIASES.get(name.lower(), name.lower()), _manner(found)
                is_own = name == OWN and passage.prose and manner in (EXACT, BADGE) and word.text.count(".") == 2
                if (name != OWN or is_own) and not dates_something(*word.around):
                    yield note.claim(word, "version", name, _fixed_part(found), manner)


def _fixed_part(found: re.Match[str]) -> str:
    """`^2.1.0` admits every later 2, and `~2.1.0` and `^0.1.0` every later patch."""
    numbers, mark = found["version"].split("."), found["mark"][-1:]
    return ".".join(numbers[: 1 if mark == "^" and numbers[0] != "0" else 2 if mark in ("^", "~") else None])


def _manner(found: re.Match[str]) -> str:
    mark = unquote(found["mark"])
    if (found["more"] and found["more"] != ".x") or re.search(">=|≥", mark):
        # Late in a sentence, it is as often what another project needs.
        return LEAST if found.re is _BADGE or _leads(found) else LEAST_IN_PASSING
    return BADGE if found.re is _BADGE else EXACT if re.search(r"[=@:]", re.sub(r"\(.*\)", "", mark)) else MENTION


def _leads(found: re.Match[str]) -> bool:
    clause = re.split(r"[.,:;|] ", found.string[: found.start()])[-1]
    return len(re.findall(r"[^\W\d]+", clause)) <= _MOST_LEADING_WORDS


KIND = Kind(read)
