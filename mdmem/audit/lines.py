"""The lines under audit, each with all that is known of it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mdmem.alerts.inquiry import Inquiry
from mdmem.alerts.notes import NoteFile
from mdmem.cache import digest
from mdmem.claims.lines import stating_lines
from mdmem.claims.model import Claim
from mdmem.claims.note import Passage
from mdmem.model.alerts import Alert
from mdmem.text.english import FUNCTION_WORDS

_LONGEST_LINE = 2000
_ID_LENGTH = 10
_TERM = re.compile(r"[A-Za-z][A-Za-z\d]*(?:[_-][A-Za-z\d]+)*")


@dataclass
class Line:
    path: str
    number: int
    """It counts from 1."""
    text: str
    passage: Passage | None
    """None for a line that is here only for its alert."""
    heading: str
    claims: Sequence[Claim]
    absent: Sequence[Claim]
    """The mentions that the checkout lacks."""
    alerts: Sequence[Alert]

    @cached_property
    def key(self) -> str:
        """This survives a change of markup, and a move to another place in the file or to another folder."""
        return digest(posixpath.basename(self.path), re.findall(r"\w+|[<>=!≥≤]", self.text))[:_ID_LENGTH]

    @cached_property
    def terms(self) -> list[str]:
        """The words that the code might have too."""
        words = _TERM.findall(re.sub(r"https?://\S+", "", self.text))
        return [each for each in dict.fromkeys(words) if len(each) > 2 and each.lower() not in FUNCTION_WORDS]


def lines_of(inquiry: Inquiry, alerts: Mapping[str, Sequence[Alert]]) -> Iterator[Line]:
    """`alerts` has those of each note, by its path."""
    absent = defaultdict(list)
    for note, claim in inquiry.absent:
        absent[note.path, claim.line].append(claim)
    for note in inquiry.results:
        yield from _lines_of_note(inquiry, note, alerts[note.path], absent)


def _lines_of_note(
    inquiry: Inquiry, note: NoteFile, alerts: Sequence[Alert], absent: Mapping[tuple[str, int], list[Claim]]
) -> Iterator[Line]:
    read, texts = inquiry.read(note), note.read().split("\n")
    claims, flagged = defaultdict(list), defaultdict(list)
    for claim in inquiry.claims[note]:
        claims[claim.line].append(claim)
    for alert in alerts:
        flagged[alert.line].append(alert)
    stating = {index + 1: passage for index, passage in stating_lines(read)}
    headings = {each.line + 1: each.block.text for each in read.passages if each.block.kind == "heading"}
    heading = ""
    for number, text in enumerate(texts, 1):
        heading, lacking = headings.get(number, heading), absent.get((note.path, number), ())
        if number in stating or number in flagged or lacking:
            text = text.strip()[:_LONGEST_LINE]
            yield Line(note.path, number, text, stating.get(number), heading, claims[number], lacking, flagged[number])
