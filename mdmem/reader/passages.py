"""The piece of a memory to show beside its title."""

from collections.abc import Mapping
from itertools import filterfalse, islice, takewhile

from mdmem.index.analysis import SPELLING_MARK, STOP_MARK, WORD, analyse, is_unspaced
from mdmem.index.document import Document
from mdmem.index.irregular import BASE_FORMS
from mdmem.model.memory import Memory
from mdmem.model.results import Passage
from mdmem.model.sections import NoteSection

WIDTH = 180
_QUOTED_WIDTH = 280
_LEAD = 50
_WRAPPED_LINES = 2
_HEADING_DISCOUNT = 0.6
_MOST_MATCHES = 200
_OPENING_CHARACTERS = 4000


def opening_passage(memory: Memory, section: NoteSection | None = None) -> Passage:
    """The description, or else the start of the first paragraph that is more than a record's date or status."""
    if section:
        lines = memory.text_of(section.start, section.end).split("\n")
        skipped = sum(1 for _ in takewhile(lambda line: not _continues(line), lines)) % max(len(lines), 1)
        text = " ".join(" ".join(lines[skipped:])[:_OPENING_CHARACTERS].split())
        return _cut(text, 0, [], min(section.start + skipped, section.end))
    first = memory.opening_line
    lines = memory.body.split("\n", first or 0)[-1][:_OPENING_CHARACTERS].split("\n")
    if memory.description or first is None:
        text = " ".join((memory.description or " ".join(filterfalse(_is_property, lines))).split())
        return _cut(text, 0, [], memory.body_line if memory.body else 1)
    opening = [lines[0], *takewhile(_continues, lines[1:])]
    # A record often gives its choice, or the reasons for it, as a list.
    if memory.type == "decision" and opening[-1].rstrip().endswith((":", "because")):
        opening += takewhile(lambda line: not line.startswith(("#", "```", "~~~", "|", "<")), lines[len(opening) :])
    return _cut(" ".join(" ".join(opening).split()), 0, [], memory.body_line + first)


def passage_at(memory: Memory, start: int) -> Passage:
    """The text from an offset in the body."""
    text = " ".join(memory.body[start : start + _OPENING_CHARACTERS].split())
    return _cut(text, 0, [], memory.body_line + memory.body.count("\n", 0, start))


def quotation(text: str, name: str, line: int) -> Passage:
    """`text` from its start, unless `name` would then be cut off."""
    text = " ".join(text.split())
    at = max(text.find(name), 0)
    return _cut(text, at if at + len(name) > _QUOTED_WIDTH - _LEAD else 0, [], line, _QUOTED_WIDTH)


def best_passages(
    document: Document, weights: Mapping[str, float], count: int = 1, *, thorough: bool = False
) -> tuple[Passage, ...]:
    """Up to `count` passages that hold most of the weight of the query's terms; none if the body has none.

    Only a `thorough` look, which is slower, finds a term that is a whole identifier: `email` in `e-mail`.
    """
    memory, finder = document.memory, _WordFinder(weights, thorough)
    lines = memory.body.split("\n")
    scored = []
    for index, terms in enumerate(document.lines.split("\n")):
        found = finder.in_line(terms, lines[index])
        # A heading that repeats the title would show the reader nothing new.
        if found and lines[index].strip("# ") != memory.title:
            weight = sum(weights[term] for term in sorted(found))
            scored.append((-weight * (_HEADING_DISCOUNT if lines[index].startswith("#") else 1), index))
    chosen: list[int] = []
    for _, index in sorted(scored):
        if len(chosen) < count and all(abs(index - other) > _WRAPPED_LINES for other in chosen):
            chosen.append(index)
    return tuple(_around(lines, index, finder, memory.body_line) for index in chosen)


class _WordFinder:
    def __init__(self, weights: Mapping[str, float], thorough: bool) -> None:
        self.weights = weights
        self.terms = frozenset(weights)
        self._initials = {term.lstrip(STOP_MARK + SPELLING_MARK)[:1] for term in weights}
        self.prefixes = [term for term in weights if term.endswith("*")]
        # A line's stored terms are only the parts of its words.
        self.needs_text = (
            thorough or bool(self.prefixes) or any(len(term) == 1 and is_unspaced(term) for term in weights)
        )

    def in_line(self, terms: str, text: str) -> set[str]:
        if self.needs_text:
            return {term for word in set(WORD.findall(text)) for term in self.in_word(word)}
        return set(self.terms.intersection(terms.split()))

    def in_word(self, word: str) -> set[str]:
        # Stemming is what a passage costs, and it keeps a plain word's first letter.
        is_plain = word.isascii() and word.isalpha() and word[1:].islower() and word.lower() not in BASE_FORMS
        if is_plain and word[0].lower() not in self._initials:
            return set()
        parts, wholes, aids = analyse(word)
        terms = (*parts, *wholes, *aids)
        starts = (each for each in self.prefixes if any(t.lstrip(SPELLING_MARK).startswith(each[:-1]) for t in terms))
        return {*self.terms.intersection(terms), *starts}

    def matches(self, text: str) -> list[tuple[int, int, str]]:
        """Start, end and term of each match, in order."""
        found = []
        for word in WORD.finditer(text):
            for term in self.in_word(word[0]):
                inside = word[0].find(term) if is_unspaced(term) else -1
                start, end = (word.start() + inside, word.start() + inside + len(term)) if inside >= 0 else word.span()
                found.append((start, end, term))
            if len(found) > _MOST_MATCHES:
                break
        return sorted(found)


def _around(lines: list[str], index: int, finder: _WordFinder, body_line: int) -> Passage:
    before = _paragraph(lines[index::-1][: _WRAPPED_LINES + 1], 0)[:0:-1] if _continues(lines[index]) else []
    lead = " ".join(" ".join(before).split())
    text = " ".join(f"{lead} {' '.join(_paragraph(lines, index))}".split())
    matches = finder.matches(text)

    def weight_from(start: int) -> float:
        inside = {term for begin, end, term in matches if start <= begin and end <= start + WIDTH - _LEAD}
        return sum(finder.weights[term] for term in sorted(inside))

    own_end = len(lead) + len(" ".join(lines[index].split()))
    first = max((start for start, _, _ in matches if len(lead) <= start <= own_end), key=weight_from, default=len(lead))
    return _cut(text, first, [(start, end) for start, end, _ in matches], body_line + index)


def _paragraph(lines: list[str], index: int) -> list[str]:
    """The line, and the next few that only wrap it."""
    found = [lines[index]]
    for line in islice(lines, index + 1, index + 1 + _WRAPPED_LINES):
        if not _continues(line):
            break
        found.append(line)
    return found


def _is_property(line: str) -> bool:
    """As Logseq writes them: `key:: value`."""
    return line.lstrip("-\t ").partition(" ")[0].endswith("::")


def _continues(line: str) -> bool:
    start = line.lstrip()
    return (
        bool(start)
        and not _is_property(line)
        and not start.startswith(("#", "```", "~~~", "|", "- ", "* ", "---", "==="))
    )


def _cut(text: str, focus: int, spans: list[tuple[int, int]], line: int, width: int = WIDTH) -> Passage:
    """At most `width` characters around `focus`, cut between words where there are any."""
    start = max(min(focus - _LEAD, len(text) - width), 0)
    if start:
        start = text.find(" ", start, focus) + 1 or start
    end = start + width
    if end < len(text):
        end = space if (space := text.rfind(" ", end - _LEAD, end + 1)) > focus else end
    opening, closing = "…" if start > 0 else "", "…" if end < len(text) else ""
    highlights: list[tuple[int, int]] = []
    for begin, finish in spans:
        if start <= begin < end:
            begin, finish = begin - start + len(opening), min(finish, end) - start + len(opening)
            if highlights and begin <= highlights[-1][1]:
                begin, finish = highlights[-1][0], max(finish, highlights.pop()[1])
            highlights.append((begin, finish))
    return Passage(opening + text[start:end] + closing, line, tuple(highlights))
