"""The signs that a note tells of a moment, as a plan, minutes or a changelog does, and gives no guidance.

No name is enough alone: `docs/plans/pricing.md` may well describe what customers pay. `index/records.py` adds up these
signs with those of the note's history and of its neighbours.
"""

import re
from collections.abc import Iterator

from mdmem.files.naming import read_name, stem
from mdmem.files.places import RULE_TYPE, SKILL_TYPE, is_guide
from mdmem.model.dates import UNDATED
from mdmem.model.memory import Memory
from mdmem.model.records import DATE, RECORD_KEY, Sign, is_log_entry
from mdmem.model.validity import FINISHED_STATUSES

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_GUIDING_TYPES = ("decision", RULE_TYPE, SKILL_TYPE, "pattern", "anti_pattern", "bugfix", "discovery", "guide")
_GENRES = r"plan|brainstorm|minutes|meeting(?:[-_ ]note)?|standup|retro(?:spective)?|post-?mortem|proposal"
_GENRE_TITLE = re.compile(rf"^(?:{_GENRES})(?::| -| for )|(?:^|[\W_])(?:{_GENRES})$", re.IGNORECASE)
_GENRE_OF_MANY = re.compile(
    rf"[\W_]*(?:(?:{_GENRES}|post|blog|news|journal|archived?|completed|done|release[-_ ]?note|changelog)s?"
    rf"|.*[\W_](?:{_GENRES}|post)s)",
    re.IGNORECASE,
)
# Elsewhere, a folder of this name may hold code that reads archives.
_PUT_AWAY = re.compile(
    r"(?i)^[_.]?archived?/|(?:^|/)docs?/(?:.*/)?[_.]?(?:archived?|historical|deprecated|implemented|completed)/"
)
_LOG_NAME = re.compile(r"change(?:s|[-_ ]?log)|release[-_ ]?notes|v?\d+(?:\.\d+){2}", re.IGNORECASE)
_BOX = re.compile(r"^[ \t]*(?:[-*+]+|\d+[.)]) \[([ xX])\] ", re.MULTILINE)
_PEOPLE_PRESENT = re.compile(r"^[ #*_=:-]{0,9}(?:attendees|participants|present)[*_]*(?::|$)", re.I | re.MULTILINE)
_FEWEST_ENTRIES, _FEWEST_TICKS, _LINES_TO_A_TICK = 3, 2, 8
_OPENING_CHARACTERS = 1500


def signs_of_a_moment(memory: Memory, *, is_own: bool) -> Sign:
    """`is_own` says that mdmem wrote the file."""
    keys = {key.casefold(): value for key, value in memory.extra.items()}
    if (declared := str(keys.get(RECORD_KEY, "")).casefold()) in _YES + _NO:
        return Sign.DECLARED_RECORD if declared in _YES else Sign.DECLARED_GUIDANCE
    is_finished = memory.status.strip("✅ ").partition(" ")[0] in FINISHED_STATUSES
    if memory.type in ("task", "handoff", "plan") and is_finished:
        return Sign.FINISHED_TASK
    if is_own:
        return Sign(0)
    # The `design.md` in a dated or archived folder is that of one change.
    is_named_a_guide = is_guide(memory.path) and {Sign.DATED_NAME, Sign.ARCHIVED}.isdisjoint(_in_name(memory))
    if memory.type in _GUIDING_TYPES or memory.pinned or is_named_a_guide:
        return Sign.GUIDING_KIND
    signs = Sign.FINISHED_STATUS if is_finished else Sign(0)
    if _GENRE_OF_MANY.fullmatch(memory.type) or _GENRE_OF_MANY.fullmatch(str(keys.get("layout", ""))):
        signs |= Sign.TYPE
    if memory.created != UNDATED and ("author" in keys or "authors" in keys):
        signs |= Sign.DATE_AND_AUTHOR
    for sign in (*_in_name(memory), *_in_text(memory)):
        signs |= sign
    return signs


def _in_name(memory: Memory) -> Iterator[Sign]:
    name = stem(memory.path)
    if re.search(rf"(?:^|/){DATE}(?!\d)", memory.path) or (name[:8].isdigit() and read_name(memory.path, "").moment):
        yield Sign.DATED_NAME
    elif re.search(DATE, f"{memory.path} {memory.title}"):
        yield Sign.DATE_IN_NAME
    if _GENRE_TITLE.search(name) or _GENRE_TITLE.search(memory.title):
        yield Sign.TITLE
    if _PUT_AWAY.search(memory.path):
        yield Sign.ARCHIVED
    elif any(map(_GENRE_OF_MANY.fullmatch, memory.path.split("/")[:-1])):
        yield Sign.FOLDER


def _in_text(memory: Memory) -> Iterator[Sign]:
    # A log's entries are its main parts, whether or not a title stands above them.
    levels = ([each.title for each in memory.headings if len(each.parents) == depth] for depth in (0, 1))
    counts = ((sum(map(is_log_entry, titles)), len(titles)) for titles in levels)
    if _LOG_NAME.fullmatch(stem(memory.path)) or any(some >= max(_FEWEST_ENTRIES, all_ / 2) for some, all_ in counts):
        yield Sign.LOG
    # A checklist that is meant to be used again has empty boxes, and a guide may tick off a few features.
    boxes = _BOX.findall(memory.body) if "] " in memory.body else []
    if (ticks := len(boxes) - boxes.count(" ")) >= max(_FEWEST_TICKS, len(boxes) / 2):
        yield Sign.TICKED_LIST if ticks * _LINES_TO_A_TICK >= memory.body.count("\n") else Sign.TICKED_BOXES
    if _PEOPLE_PRESENT.search(memory.body, 0, _OPENING_CHARACTERS):
        yield Sign.ATTENDEES
