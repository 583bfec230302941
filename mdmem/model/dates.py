"""Dates as people write them, and the periods that filters name. A time without a zone is local."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from mdmem.model.errors import InvalidInputError
from mdmem.model.remedies import Argument, Message

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
PERIODS = (
    "today",
    "yesterday",
    "this week",
    "last week",
    "this month",
    "last month",
    "N days ago",
    "N weeks ago",
    "all time",
)

_YEAR_FIRST = (
    r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)日?"
    r"(?:[T ,]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?"
)
_DAY_FIRST = r"(\d\d?)(?:st|nd|rd|th)?[. -]+([a-z]{3})[a-z]*[., -]+(\d{4})"
_MONTH_FIRST = r"([a-z]{3})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})"
_YEAR_LAST = r"(\d\d?)([-/.])(\d\d?)\2(\d{4})"
_EPOCH_MILLISECONDS_FROM = 1e11


class Window(NamedTuple):
    """A stretch of time in epoch seconds, from `start` up to but not including `end`."""

    label: str = "all time"
    start: float = float("-inf")
    end: float = float("inf")

    def __contains__(self, moment: object) -> bool:
        return isinstance(moment, int | float) and self.start <= moment < self.end


ALL_TIME = Window()
UNDATED = datetime.fromtimestamp(0, UTC)


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def local(moment: datetime) -> datetime:
    """`moment` with a zone: its own, or else this machine's."""
    return moment if moment.tzinfo else moment.astimezone()


def read_moment(text: str, *, whole: bool = False) -> datetime | None:
    """The date or timestamp that `text` starts with. `01/02/2026` is ambiguous, and so is not read.

    `whole` is for arguments, where a time or a zone that was not understood must not be dropped.
    """
    try:
        moment = _read_moment(text.strip(), whole)
        if moment:
            local(moment).astimezone()
    except (ValueError, OverflowError, OSError):
        return None
    return moment


def _read_moment(text: str, whole: bool) -> datetime | None:
    match = re.fullmatch if whole else re.match
    if found := match(_YEAR_FIRST, text, re.IGNORECASE):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
        if found[7]:
            hour = hour % 12 + (12 if found[7].lower() == "pm" else 0)
        zone = found[8] or ""
        iso = datetime(year, month, day, hour, minute, second).isoformat()
        return datetime.fromisoformat(iso + ("Z" if zone.isalpha() else zone))
    if re.fullmatch(r"(19|20)\d{6}(T\d{4,6}Z?)?", text):
        return datetime.fromisoformat(text)
    if re.fullmatch(r"\d{9,13}(\.\d+)?", text):
        return _from_epoch(float(text))
    if found := match(_DAY_FIRST, text.lower()):
        return datetime(int(found[3]), MONTHS.index(found[2]) + 1, int(found[1]))
    if found := match(_MONTH_FIRST, text.lower()):
        return datetime(int(found[3]), MONTHS.index(found[1]) + 1, int(found[2]))
    if found := match(_YEAR_LAST, text):
        first, second = int(found[1]), int(found[3])
        if found[2] == "." or first > 12 or first == second:
            return datetime(int(found[4]), second, first)
        if second > 12:
            return datetime(int(found[4]), first, second)
    return None


def _from_epoch(number: float) -> datetime:
    return datetime.fromtimestamp(number / 1000 if number >= _EPOCH_MILLISECONDS_FROM else number).astimezone()


def period(words: str, week_start: str = "sunday") -> Window:
    """The window that `--when` words name."""
    label = " ".join(words.lower().replace("-", " ").replace("_", " ").split())
    today = date.today()
    week = today - timedelta((today.weekday() - WEEKDAYS.index(week_start)) % 7)
    month = today.replace(day=1)
    spans = {
        "today": (today, today + timedelta(1)),
        "yesterday": (today - timedelta(1), today),
        "this week": (week, week + timedelta(7)),
        "last week": (week - timedelta(7), week),
        "this month": (month, (month + timedelta(31)).replace(day=1)),
        "last month": ((month - timedelta(1)).replace(day=1), month),
    }
    if label in spans:
        return Window(label, *map(midnight, spans[label]))
    if label == ALL_TIME.label:
        return ALL_TIME
    counted = re.fullmatch(r"(?:last )?(\d{1,6}) (day|week)s?(?: ago)?", label)
    if counted and not words.lstrip().startswith("-"):
        return last_days(int(counted[1]) * (7 if counted[2] == "week" else 1))
    raise InvalidInputError(f"unknown period {words!r}. Use one of: {', '.join(PERIODS)}.")


def last_days(count: int) -> Window:
    """From the midnight `count` days back, so that all of the day that was `count` days ago is inside."""
    today = date.today()
    start = midnight(today - timedelta(count)) if count < (today - date(1971, 1, 1)).days else ALL_TIME.start
    return Window(f"last {count} day{'' if count == 1 else 's'}", start, midnight(today + timedelta(1)))


def window(when: str, since: str, until: str, week_start: str) -> Window:
    """Where the three time filters overlap. `until` includes the day or the second that it names."""
    parts = [period(when, week_start)] if when else []
    if since:
        parts.append(Window(f"since {since}", start=_span_of(since, week_start).start))
    if until:
        parts.append(Window(f"until {until}", end=_span_of(until, week_start).end))
    if not parts:
        return ALL_TIME
    labels, starts, ends = zip(*parts, strict=True)
    if since and until and parts[-2].start >= parts[-1].end:
        raise InvalidInputError(
            Message(Argument("since", since), " is later than ", Argument("until", until), ". Swap them.")
        )
    return Window(", ".join(labels), max(starts), min(ends))


def _span_of(text: str, week_start: str) -> Window:
    moment = read_moment(text, whole=True)
    if moment is None and re.fullmatch(r"\d{1,8}", text) and not re.fullmatch(r"(19|20)\d\d(\d{4})?", text):
        return Window(text, int(text), int(text) + 1)
    if moment is None:
        try:
            return period(text, week_start)
        except InvalidInputError:
            raise InvalidInputError(
                f"cannot read {text!r} as a time. Use a date (2026-03-01), a timestamp (2026-03-01T09:30+01:00), "
                f"epoch seconds or milliseconds, or one of: {', '.join(PERIODS)}."
            ) from None
    start = moment.timestamp()
    whole_day = moment.tzinfo is None and moment.time() == time() and ":" not in text and moment.date() < date.max
    return Window(text, start, midnight(moment.date() + timedelta(1)) if whole_day else start + 1)


def midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()
