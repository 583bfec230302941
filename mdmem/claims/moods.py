"""The lines that tell of other versions, or of what somebody may yet make. The code need not fit them.

No rule can tell which of their names should exist today, so they are left to the audit.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from mdmem.claims.note import LISTINGS, Note, Passage
from mdmem.claims.wording import introduces_a_sample, introduces_an_old_version, is_upgrade_heading

_PLANNING = re.compile(r"(?i)(?<![a-z])(?:(?:roadmap|proposal|rfc)s?(?![a-z])|(?:plans|research)/)")
_UPGRADE_GUIDE = re.compile(r"(?:^|/)(?:MIGRATI(?:NG|ON)|UPGRAD(?:ING|E))\.\w+$")
_OPEN_TASK = re.compile(r"\s*(?:[-*+]|\d+[.)]) \[ \] ")


def past_lines(note: Note) -> set[int]:
    """An upgrade guide names what the reader's old version had. Lines count from 1."""
    if _UPGRADE_GUIDE.search(note.path):
        return set(range(1, len(note.lines) + 1))
    found, level = set[int](), 0
    for passage in note.passages:
        block = passage.block
        if block.kind == "heading" and (not level or block.level <= level):
            level = block.level if is_upgrade_heading(block.text) else 0
        found.update(_numbers(passage) if level else ())
    return found.union(*(_numbers(fence) for words, fence in _fences(note) if introduces_an_old_version(words)))


def imagined_lines(note: Note) -> set[int]:
    """A design, an open task or a sample project may name things that never existed. Lines count from 1."""
    if note.is_proposal or _PLANNING.search(note.path):
        return set(range(1, len(note.lines) + 1))
    tasks = (each for each in note.passages if each.prose and _OPEN_TASK.match(note.lines[each.line]))
    samples = (fence for words, fence in _fences(note) if fence.language in LISTINGS and introduces_a_sample(words))
    return {number for each in (*tasks, *samples) for number in _numbers(each)}


def _fences(note: Note) -> Iterator[tuple[str, Passage]]:
    """Yield each block of code with the paragraph or heading that introduces it."""
    return ((before.block.text, each) for before, each in pairwise(note.passages) if before.prose and not each.prose)


def _numbers(passage: Passage) -> range:
    return range(passage.line + 1, passage.end + 1)
