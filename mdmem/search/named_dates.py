"""Dates that a query names, so that a memory written then can rank higher."""

import re

from mdmem.model.dates import MONTHS

_MONTH = r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"  # noqa: E501
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"


def named_day(word: str) -> str:
    """The ISO date that `word` is, or nothing."""
    day = word.strip(".,;:?!()")
    return day if len(day) == 10 and re.fullmatch(r"\d{4}-\d\d-\d\d", day) else ""


def named_dates(text: str) -> list[str]:
    """Each month and day that `text` names, as the start of an ISO date. A day also names its month."""
    if not re.search(r"\d{4}", text):
        return []
    found = [match[0] for match in re.finditer(r"\b\d{4}-\d\d(-\d\d)?\b", text)]
    for before, month, after, year in re.findall(
        rf"\b(?:{_DAY} )?{_MONTH}\b\.?(?: {_DAY})?,? (\d{{4}})\b", text.lower()
    ):
        day = before or after
        found.append(f"{year}-{MONTHS.index(month[:3]) + 1:02}" + (f"-{int(day):02}" if day else ""))
    return list(dict.fromkeys([*found, *(date[:7] for date in found)]))
