"""The evidence that tells a record, which is about a moment, from guidance, which is meant to stay true."""

import re
from enum import IntFlag, auto
from functools import cache

RECORD_KEY = "record"
ENOUGH_POINTS = 2
DATE = r"(?:19|20)\d\d[-_./]\d\d[-_./]\d\d"
_LOG_ENTRY = rf"(?:[^\W\d]+ )?\[?(?:v?\d+\.\d+\.\d+\b(?! [^\W\d])|{DATE})|.*\({DATE}\)$"


class Sign(IntFlag):
    DECLARED_RECORD = auto()
    DECLARED_GUIDANCE = auto()
    GUIDING_KIND = auto()
    FINISHED_TASK = auto()
    LOG = auto()
    DATED_NAME = auto()
    FINISHED_STATUS = auto()
    TYPE = auto()
    TICKED_LIST = auto()
    ATTENDEES = auto()
    TICKED_BOXES = auto()
    DATE_IN_NAME = auto()
    DATE_AND_AUTHOR = auto()
    TITLE = auto()
    FOLDER = auto()
    NO_UPKEEP = auto()
    UPKEEP = auto()
    ARCHIVED = auto()


_POINTS = {
    Sign.GUIDING_KIND: -10,
    Sign.FINISHED_TASK | Sign.LOG: 4,
    Sign.DATED_NAME: 2,
    Sign.ARCHIVED: 2,
    Sign.FINISHED_STATUS: 2,
    Sign.TYPE: 2,
    Sign.TICKED_LIST: 2,
    Sign.ATTENDEES: 1,
    Sign.TICKED_BOXES: 1,
    Sign.DATE_IN_NAME | Sign.DATE_AND_AUTHOR: 1,
    Sign.TITLE: 1,
    Sign.FOLDER: 1,
    Sign.NO_UPKEEP: 1,
    Sign.UPKEEP: -1,
}


def is_log_entry(heading: str) -> bool:
    """`Version 2.1.0` and `2026-03-01: release` are, but the numbered step `2.1.1 Install` is not."""
    return bool(re.match(_LOG_ENTRY, heading))


@cache
def points_of(signs: int) -> int:
    return sum(points for sign, points in _POINTS.items() if signs & sign)
