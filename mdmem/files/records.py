"""What a decision record says of itself: its date, status and tags, and what it replaces or was replaced by."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from urllib.parse import unquote

from mdmem.files.naming import stem
from mdmem.files.places import RECORD_NAME, record_folder
from mdmem.files.wikis import split_tags, without_links
from mdmem.model.dates import read_moment
from mdmem.text.markdown import Block, Markdown

OPENING_LINES = 40
LONGEST_LINE = 500
_LABELLED = re.compile(r"[\s>*_+-]*+([^\W\d_][^:：|*_]{1,20})[*_]*+\s*+[:：](?!:)[\s*_]*+(.*)")
_DATE_LABELS = (
    "date",
    "created",
    "decided",
    "decision date",
    "datum",
    "fecha",
    "data",
    "дата",
    "日付",
    "作成日",
    "日期",
)
STATUS_LABELS = ("status", "statut", "estado", "stato", "статус", "ステータス", "状态", "狀態", "상태")
_REVERSAL_LABELS = ("supersedes", "superseded by")
_PEOPLE_LABELS = (
    "deciders",
    "decision makers",
    "decision-makers",
    "consulted",
    "informed",
    "author",
    "authors",
    "owner",
)
RECORD_LABELS = (
    *STATUS_LABELS,
    *_DATE_LABELS,
    *_REVERSAL_LABELS,
    *_PEOPLE_LABELS,
    "tags",
    "technical story",
    "updated",
)
_HEADER_SECTIONS = ("metadata", "meta", *_DATE_LABELS)
_LINK_SECTIONS = ("links", "related", "related decisions", "more information")
_DECISION_SECTIONS = (
    *("decision outcome", "decision", "decisions", "the decision", "entscheidung", "décision", "decisión", "decisão"),
    *("решение", "決定", "决策", "决定"),
)
_STATUSES = {
    "accepted": "accepted approved adopted akzeptiert angenommen accepté aceptado aceito принято принят",
    "proposed": "proposed vorgeschlagen proposé propuesto proposto предложено",
    "draft": "draft entwurf brouillon borrador черновик",
    "rejected": "rejected declined withdrawn abandoned abgelehnt verworfen rejeté rechazado rejeitado отклонено 却下",
    "deprecated": "deprecated obsolete retired veraltet obsolète obsoleto устарело 廃止",
    "superseded": "superseded superceded replaced ersetzt remplacé reemplazado заменено",
}
_STATUS_WORDS = {word: status for status, words in _STATUSES.items() for word in words.split()}
_REVERSAL = re.compile(r"\W*+super[sc]ee?de(s|d[ _-]by)\b[\s*_:]*+(.*)", re.IGNORECASE)
_REFERENCE = re.compile(r"\[[^\]]*\]\(<?([^)#>]+)[^)]*\)|\[\[([^\]|#]+)|([\w./-]+\.md)\b")
_NUMBERED = re.compile(r"(?:^|\bADR[-_ #]*+)(\d{1,5})\b(?!-\d\d-)", re.IGNORECASE)
_TABLE_RULE = re.compile(r"[\s|:]*+-[\s|:-]*+")
_NOT_READ = re.compile(r"<!--.*?(?:-->|$)|~~.*?~~|<[^<>]*>")


class Record(NamedTuple):
    moment: datetime | None
    status: str
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]
    tags: tuple[str, ...]
    is_decision: bool


def is_named_a_record(path: str) -> bool:
    return bool(record_folder(path) or RECORD_NAME.match(stem(path)))


def plain_name(heading: Block) -> str:
    """A heading without its number, emphasis and comment."""
    return _NOT_READ.sub("", heading.name[:LONGEST_LINE]).strip(" *_:.0123456789")


def decision_heading(markdown: Markdown) -> Block | None:
    named = {plain_name(heading): heading for heading in reversed(markdown.headings)}
    return next((named[name] for name in _DECISION_SECTIONS if name in named), None)


def read_record(path: str, markdown: Markdown, declared_status: str) -> Record:
    """Only the record's head and its Status section count: further down, it may merely discuss another."""
    facts = [("status", declared_status), *_facts(markdown)]
    written = [text for label, value in facts if label in STATUS_LABELS and (text := _cleaned(value))]
    reversals = [f"{label} {value}" for label, value in facts if label in _REVERSAL_LABELS]
    first = written[0].casefold() if written else ""
    known = _STATUS_WORDS.get(next(iter(re.findall(r"[^\W\d_]+", first)), ""), "")
    is_decision = bool(markdown.text) and _is_decision(path, markdown, known)
    if is_decision:
        reversals += (line for name in _LINK_SECTIONS for line in _section_lines(markdown, name))
    links: dict[bool, list[str]] = {True: [], False: []}
    for line in (*written, *reversals):
        if found := _REVERSAL.match(line):
            links[found[1].lower() == "s"] += references(found[2])
    if links[False] or any(re.match(r"\W*super[sc]ee?ded\b", text, re.IGNORECASE) for text in written):
        status = "superseded"
    else:
        # In any other note, a sentence under a Status heading is a progress report.
        status = (known if is_decision else "") or (without_links(first) if len(first.split()) <= 3 else "")
    dates = (read_moment(without_links(_cleaned(value))) for label, value in facts if label in _DATE_LABELS)
    listed = next((_cleaned(value) for label, value in facts if label == "tags"), "").replace("`", "")
    tags = split_tags(listed if re.search(r"[,;\[]", listed) else listed.split())
    return Record(
        next(filter(None, dates), None), status, tuple(links[True]), tuple(links[False]), tuple(tags), is_decision
    )


def references(text: str) -> list[str]:
    """The records that `text` points at: link targets, or else `ADR-7` for a number."""
    targets = [unquote("".join(groups)).strip() for groups in _REFERENCE.findall(text)]
    return targets or [f"ADR-{int(number)}" for number in _NUMBERED.findall(text)]


def _is_decision(path: str, markdown: Markdown, status: str) -> bool:
    title = markdown.headings[0].text if markdown.headings else ""
    if is_named_a_record(path) or re.match(r"\[?ADR[-_ #]*\d", title):
        return True
    section = decision_heading(markdown)
    if section and plain_name(section) == "decision outcome":
        return True
    is_numbered = re.match(r"\d{3,4}[-_](?!\d)", stem(path))
    return bool(section and (status or is_numbered)) or bool(is_numbered and status and status != "draft")


def _facts(markdown: Markdown) -> Iterator[tuple[str, str]]:
    """Each label, in lower case, with its value."""
    sections = markdown.headings[1:] if _opens_with_title(markdown) else markdown.headings
    # A deeper heading belongs to an option or an example.
    top = next((each.level for each in sections if each.level > 1), 2)
    section, label = "head", ""
    for block in markdown.blocks:
        if block.kind == "heading" and not block.nested:
            if not sections or block.line < sections[0].line:
                continue
            label, value = _labelled(plain_name(block)) or (plain_name(block), "")
            is_own = block.level <= top and label in (*STATUS_LABELS, *_HEADER_SECTIONS, "tags")
            section = "own" if is_own else ""
            # Where no blank line precedes a rule, CommonMark reads the lines above it as a heading.
            if block.end - block.line > 1 and block is sections[0] and _labelled(markdown.lines[block.line]):
                yield from _labelled_lines(markdown.lines[block.line : block.end])
            elif is_own and value:
                yield _labelled(block.text) or (label, value)
        elif block.kind == "paragraph" and (section == "own" or (section and block.line < OPENING_LINES)):
            lines = [line[:LONGEST_LINE] for line in markdown.lines[block.line : block.end][:OPENING_LINES]]
            found = list(
                _table(lines) if len(lines) > 1 and _TABLE_RULE.fullmatch(lines[1]) else _labelled_lines(lines)
            )
            yield from found
            if section == "own" and not any(each == label for each, _ in found):
                yield from ((label, line) for line in lines if "|" not in line)


def _opens_with_title(markdown: Markdown) -> bool:
    if not markdown.headings:
        return False
    first, name = markdown.headings[0], plain_name(markdown.headings[0])
    if name in (*RECORD_LABELS, *_HEADER_SECTIONS, "context"):
        return False
    return first.level == 1 or not any(
        block.kind == "paragraph" and block.line < first.line for block in markdown.blocks
    )


def _labelled(line: str) -> tuple[str, str] | None:
    found = _LABELLED.match(line[:LONGEST_LINE].lstrip("✅📅 "))
    return (found[1].strip().casefold(), found[2]) if found else None


def _labelled_lines(lines: list[str]) -> Iterator[tuple[str, str]]:
    """One line may hold several: `Status: accepted | Date: 2026-01-02`."""
    for line in lines:
        cells = _cells(line)
        if line.lstrip().startswith("|") and len(cells) == 2 and _label_of(cells[0]) in RECORD_LABELS:
            yield _label_of(cells[0]), cells[1]
        else:
            yield from filter(None, map(_labelled, re.split(r" [|·•] |<br ?/?>", line)))


def _table(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Labels stand above their values or beside them. Many rows under labels list other records, or a history."""
    head, *rows = map(_cells, [lines[0], *lines[2:]])
    labels = list(map(_label_of, head))
    is_sideways = any(_label_of(row[0]) in RECORD_LABELS for row in rows) or not rows
    if is_sideways:
        yield from ((_label_of(row[0]), row[1]) for row in (head, *rows) if len(row) > 1)
    elif len(rows) == 1:
        yield from zip(labels, rows[0], strict=False)
    elif all(label in (*RECORD_LABELS, "version", "notes", "comment") for label in labels):
        yield from ((label, value) for label, value in zip(labels, rows[0], strict=False) if label in _DATE_LABELS)
        yield from zip(labels, rows[-1], strict=False)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))]


def _label_of(cell: str) -> str:
    return cell.strip(" *_:：").casefold()


def _cleaned(value: str) -> str:
    return _NOT_READ.sub("", value[:LONGEST_LINE]).strip(" \t*_|>`\\-")


def _section_lines(markdown: Markdown, name: str) -> list[str]:
    heading = next((each for each in markdown.headings if plain_name(each) == name), None)
    span = markdown.section(heading.name) if heading else None
    return [line[:LONGEST_LINE] for line in markdown.lines[span.start : span.end]] if span else []
