"""File names: making one for a memory, and reading the date and description out of one."""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from mdmem.model.dates import read_moment
from mdmem.model.ids import SHORT_LENGTH
from mdmem.text.markup import READ_ONLY_EXTENSIONS

EXTENSIONS = (".md", ".markdown", ".mdx", ".mdc", *READ_ONLY_EXTENSIONS)
RULE_FILES = (".cursorrules", ".clinerules", ".windsurfrules")
"""Markdown without an extension."""
SKILL_FILE = "SKILL.md"
_PLAIN_GUIDE = re.compile(r"(?:.*/)?(?:README|CONTRIBUTING|HACKING)(?:\.txt)?")
_MAX_SLUG_BYTES = 60
_LEADING_DATE = r"((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_ T]?([01]\d|2[0-3])([0-5]\d)([0-5]\d)?)?(?![^\W_])"


class Name(NamedTuple):
    description: str
    moment: datetime | None
    generated: bool
    """Whether the name ends in the memory's id, as mdmem's own do."""


def file_name(title: str, created: datetime, memory_id: str) -> str:
    return f"{created:%Y-%m-%d-%H%M}-{slug(title)}-{memory_id[:SHORT_LENGTH]}.md"


def slug(title: str) -> str:
    """Letters, marks and digits of any script, joined by hyphens: legal on Windows, macOS and Linux."""
    text = unicodedata.normalize("NFKC", title).lower().replace("'", "").replace("’", "")
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text).split()
    whole = "-".join(words)
    cut = whole.encode()[:_MAX_SLUG_BYTES].decode(errors="ignore")
    if len(cut) < len(whole) and whole[len(cut)] != "-":
        cut = cut.rpartition("-")[0] or cut
    return cut or "memory"


def split_anchor(reference: str) -> tuple[str, str]:
    """`guide.md#retries` names a note and one of its sections. In `C#/style.md`, the `#` is part of the path."""
    note, mark, anchor = reference.rpartition("#")
    if not (note and mark) or anchor.lower().endswith(EXTENSIONS):
        return reference, ""
    return note, unquote(anchor.strip())


def is_plain_guide(path: str) -> bool:
    """Whether it is a guide in plain text. Such a file is a note only where `include` names it."""
    return _PLAIN_GUIDE.fullmatch(path) is not None


def may_be_a_note(path: str) -> bool:
    return path.lower().endswith(EXTENSIONS + RULE_FILES) or is_plain_guide(path)


def stem(path: str) -> str:
    name, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return name if dot else suffix


@lru_cache(maxsize=1)  # parsing a file and indexing it both ask
def read_name(path: str, memory_id: str) -> Name:
    whole = stem(path)
    description = whole.removesuffix(f"-{memory_id[:SHORT_LENGTH]}")
    generated = description != whole
    moment = None
    if found := re.match(_LEADING_DATE, description):
        year, month, day, hour, minute, second = found.groups("00")
        if moment := read_moment(f"{year}-{month}-{day}T{hour}:{minute}:{second}"):
            description = description[found.end() :]
    elif found := re.search(r"(?<!\d)(?:19|20)\d\d-\d\d-\d\d(?!\d)", description):
        moment = read_moment(found[0])
        description = description.replace(found[0], "") if moment else description
    return Name(description.strip("-_. "), moment, generated)
