"""The entries of a drawn tree of files. An entry's name is its path within the drawing, and its group the drawing."""

import re
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import Claim
from mdmem.claims.note import LISTINGS, SHELLS, Note, Passage

ELLIPSIS = "…"
"""The name of an entry that stands for others, such as `...` or `<feature>/`."""

_ENTRY = re.compile(
    r"(?P<indent>(?:[\s│┃├└┣┗╰─━┬]|[|`+\\](?=[-\s])-*|[\U0001F300-\U0001FAFF]\uFE0F?)*)"
    r"(?P<name>[^\s#│]\S*)(?P<remark>\s.*)?"
)
_NAME = re.compile(r"[\w@.+*\[\]()/-]+")
_REMARK = re.compile(r"\s*$|\s\s|\s(?:#|//|<-|--? |[←→—–(])")
_NOT_THERE_YET = re.compile(
    r"(?i)\((?:[^()]*\b)?(?:planned|future|optional|todo|new|generated|created|coming|removed|deleted|if)\b"
    r"|\b(?:planned|future|to be|TODO|git-?ignored?|(?:auto-?)?generated|optional)\b"
)
_FEWEST_ENTRIES = 3


def read(note: Note) -> Iterator[Claim | None]:
    for passage in note.passages:
        if passage.block.kind in ("fence", "code") and passage.language in (*LISTINGS, *SHELLS):
            entries = list(_entries(note, passage))
            if len(entries) >= _FEWEST_ENTRIES and any("/" in each.name for each in entries):
                yield from entries


def _entries(note: Note, passage: Passage) -> Iterator[Claim]:
    above: list[tuple[int, str]] = []
    for number in passage.code_lines:
        found = _ENTRY.fullmatch(note.lines[number][:400])
        if not found or found["name"].startswith("//"):
            continue
        column, text, remark = found.start("name"), found["name"], found["remark"] or ""
        while above and above[-1][0] >= column:
            above.pop()
        is_plain = _NAME.fullmatch(text) and _REMARK.match(remark) and "..." not in text
        name = text.removeprefix("./").strip("/") if is_plain and not _NOT_THERE_YET.search(remark) else ELLIPSIS
        above.append((column, name or "."))
        if ELLIPSIS not in (each for _, each in above[:-1]):
            path = "/".join(each for _, each in above)
            yield Claim("entry", path, "", text, number + 1, column + 1, group=passage.line + 1)


KIND = Kind(read)
