"""What a note written without mdmem says of itself in its body: a title, a date, a status, what replaced it."""

import re
from datetime import datetime
from typing import NamedTuple
from urllib.parse import unquote

from mdmem.model.dates import read_moment
from mdmem.text.markdown import Markdown
from mdmem.text.sections import SECTION_NAMES

_OPENING_LINES = 40
_LONGEST_LABELLED_LINE = 500
_LABELLED = re.compile(r"[\s>*_|-]*+([^\W\d_][^:：|*_]{1,20})[*_]*+\s*+[:：|][\s*_]*+(.*)")
_DATE_LABELS = ("date", "created", "datum", "fecha", "data", "дата", "日付", "作成日", "日期")
_STATUS_LABELS = ("status", "statut", "estado", "статус", "ステータス", "状态")
_RECORD_LABELS = (*_STATUS_LABELS, *_DATE_LABELS, "deciders", "supersedes", "superseded by")
_REVERSAL = re.compile(r"[\s>*_-]*+super[sc]ee?de(s|d[ _-]by)\b[\s*_:]*+(.*)", re.IGNORECASE)
_REFERENCE = re.compile(r"\[[^\]]*\]\(<?([^)#>]+)[^)]*\)|\[\[([^\]|#]+)|([\w./-]+\.md)\b")
_NUMBERED = re.compile(r"(?:^|\bADR[-_ #]*+)(\d{1,5})\b(?!-\d\d-)", re.IGNORECASE)


class Record(NamedTuple):
    moment: datetime | None
    status: str
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]


def first_heading(markdown: Markdown) -> str:
    """The title, if the note has one: in its opening, the first top-level heading, or else the first of any level."""
    opening = (heading for heading in markdown.headings if heading.line < _OPENING_LINES)
    # People also use a row of dashes to rule off a paragraph.
    opening = (heading for heading in opening if heading.end == heading.line + 1 or heading.level == 1)
    found = [heading for heading in opening if heading.text and "{{" not in heading.text and "\n" not in heading.text]
    top = [heading for heading in found if heading.level == 1]
    # Otherwise `edit --why` would rename a note that has its title from its file name.
    titles = top or [heading for heading in found if heading.name not in SECTION_NAMES]
    text = titles[0].text[:_LONGEST_LABELLED_LINE] if titles else ""
    return re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", text).replace("**", "")


def opening_line(markdown: Markdown) -> int | None:
    """The first line of prose that is more than a record's date or status, or else the first there is."""
    first, is_status = None, False
    for block in markdown.blocks:
        if block.kind == "heading":
            is_status = block.name in _STATUS_LABELS
        elif block.kind == "paragraph":
            for index, line in enumerate(markdown.lines[block.line : block.end], block.line):
                if line.startswith("<") or not re.search(r"\w", line):
                    continue
                label, colon, _ = line[:30].replace("：", ":").partition(":")
                if not is_status and not (colon and label.strip("*_-> ").casefold() in _RECORD_LABELS):
                    return index
                first = index if first is None else first
    return first


def read_record(markdown: Markdown, declared_status: str) -> Record:
    """Only the opening lines and the Status section count: further down, a note may merely discuss another."""
    lines = [line[:_LONGEST_LABELLED_LINE] for line in markdown.lines[:_OPENING_LINES]]
    moment, statuses, reversals = None, [declared_status], []
    fenced = {index for fence in markdown.fences for index in range(fence.line, min(fence.end, _OPENING_LINES))}
    for index, line in enumerate(lines):
        if index in fenced or not (labelled := _LABELLED.match(line)):
            continue
        label = labelled[1].strip().casefold()
        if label in _DATE_LABELS:
            moment = moment or read_moment(labelled[2])
        elif label in _STATUS_LABELS:
            statuses.append(labelled[2])
        else:
            reversals.append(line)
    for label in dict.fromkeys(heading.name for heading in markdown.headings):
        if label in _STATUS_LABELS and (span := markdown.section(label)):
            statuses += lines[span.start : span.end]
    statuses = [text for status in statuses if (text := status.strip(" \t*_|>-"))]
    links: dict[bool, list[str]] = {True: [], False: []}
    for line in (*statuses, *reversals):
        if found := _REVERSAL.match(line):
            links[found[1].lower() == "s"] += references(found[2])
    is_superseded = links[False] or any(re.match(r"super[sc]ee?ded\b", text, re.IGNORECASE) for text in statuses)
    status = "superseded" if is_superseded else statuses[0].casefold() if statuses else ""
    # A sentence under a Status heading is a progress report, not a status.
    return Record(moment, status if len(status.split()) <= 3 else "", tuple(links[True]), tuple(links[False]))


def references(text: str) -> list[str]:
    """The records that `text` points at: link targets, or else `ADR-7` for a number."""
    targets = [unquote("".join(groups)).strip() for groups in _REFERENCE.findall(text)]
    return targets or [f"ADR-{int(number)}" for number in _NUMBERED.findall(text)]
