"""The items of lists: names between commas, a table's first column, the terms of bullets, or an example's keys.

The items of one list share a group. Their owner says how they were written, and their sentence leads up to the list.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from mdmem.claims.kind import Kind
from mdmem.claims.model import Claim
from mdmem.claims.note import DATA, Note, Passage, Word
from mdmem.claims.spelling import is_distinctive

CODE, PLAIN, KEY = "code", "plain", "key"

_TERM = r"/?-{0,2}[A-Za-z][\w.:-]*(?<![.:-])"
_SPAN = re.compile(rf"(?:-\w,? )?[\"']?({_TERM})[\"']?(?:/|\(.*\)|[ =][<\[A-Z].*)?")
_LEAD = re.compile(
    rf"\s*(?:\||[-*+]|\d+[.)])\s+(?:(?:\*\*|\[)?`([^`]+)`|(?:\*\*|\[)({_TERM})(?:\*\*|\])|({_TERM}) +\|)"
)
_BETWEEN = re.compile(r"`\**(?: ?\([^()]*\))?(?:,? (?:and|or) |,\s*| ?[/|] ?)\s*\**`")
_PLAIN_RUN = re.compile(r"(?<=[(:] |.\()[\w-]+(?: [\w-]+)?(?:,\s[\w-]+(?: [\w-]+)?){2,}(?=[).,]|$)")
_KEY = re.compile(r"""\s*(?:- )?["']?([A-Za-z][\w-]*)["']?\s*[:=]""")
_FEWEST_ITEMS = 3

_Group = list[tuple[Word, str]]


def read(note: Note) -> Iterator[Claim | None]:
    for group in (*_between_commas(note), *_leading_terms(note), *_keys(note)):
        if len(group) >= _FEWEST_ITEMS:
            first, last = group[0][0], group[-1][0]
            sentence = f"{_lead_in(note, first)} {last.around[1]}"
            for word, owner in group:
                if claim := note.claim(word, "item", word.text.lstrip("/"), owner, sentence):
                    yield claim._replace(group=(first.line + 1) * 1000 + first.column)
                # No other kind reads these, and in a list they are names for sure.
                if owner != CODE and is_distinctive(word.text):
                    yield note.claim(word, "name", word.text)


def _lead_in(note: Note, first: Word) -> str:
    above = (line for line in note.lines[max(first.line - 4, 0) : first.line][::-1] if line.strip()[:1] not in "|")
    return first.around[0] if first.around[0].strip("-*+|`[ ") else next(above, "")


def _item(word: Word) -> Word | None:
    found = _SPAN.fullmatch(word.text)
    return word.part(found.start(1), found[1]) if found else None


def _between_commas(note: Note) -> Iterator[_Group]:
    group: _Group = []
    previous = None
    for span in note.spans:
        if not (previous and previous.passage is span.passage and _BETWEEN.fullmatch(_between(note, previous, span))):
            yield group
            group = []
        group += [(item, CODE)] if (item := _item(span)) else []
        previous = span
    yield group
    for passage in note.passages:
        for run in _PLAIN_RUN.finditer(passage.prose.text) if passage.prose else ():
            words = (each for each in re.finditer(r"[\w-]+", run[0]) if each[0] not in ("and", "or", "etc"))
            yield [(note.in_prose(passage, run.start() + each.start(), each[0]), PLAIN) for each in words]


def _between(note: Note, one: Word, other: Word) -> str:
    end = one.column + len(one.text)
    if one.line == other.line:
        return note.lines[one.line][end : other.column]
    return f"{note.lines[one.line][end:]} {note.lines[other.line][: other.column].lstrip()}"


def _leading_terms(note: Note) -> Iterator[_Group]:
    """A heading, or a paragraph that is no part of the list, ends it."""
    groups: dict[int, _Group] = defaultdict(list)
    for passage in note.passages:
        if not passage.block.nested:
            yield from groups.values()
            groups.clear()
        for number in range(passage.line, passage.end) if passage.prose else ():
            is_header = re.match(r"\s*\|[ :]*--", "".join(note.lines[number + 1 : number + 2]))
            if (found := _LEAD.match(line := note.lines[number])) and found.lastindex and not is_header:
                word = _item(Word(found[found.lastindex], number, found.start(found.lastindex), "span", passage))
                groups[len(line) - len(line.lstrip())] += [(word, CODE if found[1] else PLAIN)] if word else []
    yield from groups.values()


def _keys(note: Note) -> Iterator[_Group]:
    for passage in note.passages:
        if passage.block.kind == "fence" and passage.language in DATA:
            yield from _sibling_keys(note, passage)


def _sibling_keys(note: Note, passage: Passage) -> Iterator[_Group]:
    groups: dict[int, _Group] = defaultdict(list)
    for number in passage.code_lines:
        found = _KEY.match(line := note.lines[number])
        if found or line.startswith("["):
            column = found.start(1) if found else -1
            yield from (groups.pop(deeper) for deeper in list(groups) if deeper > column)
            groups[column] += [(Word(found[1], number, column, "code", passage), KEY)] if found else []
    yield from groups.values()


KIND = Kind(read)
