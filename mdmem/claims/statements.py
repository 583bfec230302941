"""All the names and values in a memory, which are compared with the code that it is tied to."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mdmem.code.tokens.model import number
from mdmem.model.memory import Memory, Tie
from mdmem.text.english import NUMBER_WORDS, SCALES, UNITS, singular

_LINES_OF_A_TIE = 5
_WORD = re.compile(r"[^\W\d]\w*")
_QUOTED = re.compile(r"""(`+)[^`]{1,200}\1|"[^"\n]{1,80}"|(?<!\w)'[^'\n]{1,80}'(?!\w)|“[^”\n]{1,80}”""")
_NUMBER = re.compile(
    r"(?<![\w.#/])(?<![A-Za-z\d]-)(?P<digits>-?(?:0x[\da-f]+|\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*(?:\.\d+)?))(?![\d_]|[-.:/]\d)"
    rf"|\b(?P<words>(?:{'|'.join(NUMBER_WORDS)})(?:[- ](?:{'|'.join([*NUMBER_WORDS, *SCALES])}))*"
    # "A second attempt" is no duration.
    r"|an?(?= )(?! second \w))\b",
    re.IGNORECASE,
)
_UNIT = re.compile(rf"[- ]?({'|'.join(sorted(UNITS, key=len, reverse=True))})s?(?!\w)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^[ \t]*(\d+)[.)] ", re.MULTILINE)
# In lower case, "step 2" may be a setting and "issue 2" a verb.
_REFERENCE_NUMBER = re.compile(
    r"\b(?:phase|section|chapter|figure|ticket|PR|RFC|PEP|ADR|(?:in|see) (?:step|issue)|(?-i:Step|Issue)) (\d+)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?;](?=\s)|\n(?=\s*(?:\n|[-*+#:]|\d+[.)] ))")


class Stated(NamedTuple):
    text: str
    offset: int
    marked: bool = False
    """Whether it is set off as code, by quotes or by its own look; for a number, whether it has a unit."""
    values: tuple[float, ...] = ()
    """A number, and then what it comes to in smaller units."""


class Statements:
    """`lines` are those of the memory's file. Without them, whatever is in the frontmatter is placed on line 1."""

    def __init__(self, memory: Memory, lines: Sequence[str] = ()) -> None:
        self._head = f"{memory.title}\n\n{memory.description}\n\n"
        self._body_line = memory.body_line
        self._header = lines[: memory.body_line - 1]
        self.text = self._head + memory.body

    @cached_property
    def names(self) -> dict[str, Stated]:
        """Each word, at the first place where it is marked, or else where it first stands."""
        found: dict[str, Stated] = {}
        for match in _WORD.finditer(self.text):
            if match[0] not in found or not found[match[0]].marked:
                claim = Stated(match[0], match.start(), self._is_marked(match))
                found[match[0]] = claim if claim.marked else found.get(match[0], claim)
        return found

    @cached_property
    def words(self) -> dict[str, Stated]:
        """Each word in lower case and in the singular."""
        return {singular(name.lower()): claim for name, claim in reversed(self.names.items())}

    @cached_property
    def numbers(self) -> dict[float, list[Stated]]:
        """The claims that can mean each value."""
        found: dict[float, list[Stated]] = {}
        for claim in self._numbers():
            for value in claim.values:
                found.setdefault(value, []).append(claim)
        return found

    def phrases(self, text: str) -> Iterator[Stated]:
        """Where the memory has this text, as whole words."""
        if text in self.text:
            for match in re.finditer(rf"(?<!\w)(?<!\w[-./]){re.escape(text)}(?!\w|[-./]\w)", self.text):
                yield Stated(text, match.start(), self._is_marked(match))

    def sentence(self, claim: Stated) -> str:
        index = bisect_right(self._sentence_starts, claim.offset)
        return self.text[self._sentence_starts[index - 1] : self._sentence_starts[index]]

    def position(self, claim: Stated) -> tuple[int, int]:
        """The line and the column in the memory's file."""
        if claim.offset >= len(self._head):
            line = self._body_line + self.text.count("\n", len(self._head), claim.offset)
            return line, claim.offset - self.text.rfind("\n", 0, claim.offset)
        key = "title" if claim.offset < self._head.index("\n\n") else "description"
        return self._in_header(key, claim.text) or self._in_body(claim) or (1, 1)

    def position_of_tie(self, tie: Tie) -> tuple[int, int]:
        texts = [text for text in (tie.symbol, tie.start, tie.path) if text]
        # Ties can share a name. The hash tells which entry is this one.
        if tie.hash and (stamp := self._in_header("files", tie.hash)):
            for text in texts:
                for line in range(stamp[0], max(stamp[0] - _LINES_OF_A_TIE, 0), -1):
                    if (column := self._header[line - 1].rfind(text)) >= 0:
                        return line, column + 1
        return next(filter(None, (self._in_header("files", text) for text in texts)), (1, 1))

    def _in_header(self, key: str, text: str) -> tuple[int, int] | None:
        header = self._header_text
        opening = re.search(rf"^{key}\s*:", header, re.MULTILINE | re.IGNORECASE)
        start = header.find(text, opening.end() if opening else 0)
        while start > 0 and (header[start - 1].isalnum() or header[start + len(text) :][:1].isalnum()):
            start = header.find(text, start + 1)
        return (header.count("\n", 0, start) + 1, start - header.rfind("\n", 0, start)) if start >= 0 else None

    def _in_body(self, claim: Stated) -> tuple[int, int] | None:
        """A title can come from a heading."""
        offset = self.text.find(claim.text, len(self._head))
        return self.position(claim._replace(offset=offset)) if offset >= 0 else None

    @cached_property
    def _header_text(self) -> str:
        return "\n".join(self._header)

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(end.end() for end in _SENTENCE_END.finditer(self.text)), len(self.text) + 1]

    @cached_property
    def _quote_bounds(self) -> list[int]:
        return [bound for quoted in _QUOTED.finditer(self.text) for bound in quoted.span()]

    def _is_marked(self, match: re.Match[str]) -> bool:
        start, end = match.span()
        if re.search(r"[_\d/]|[a-z][A-Z]|\w[-.]\w", match[0]) or re.match(r"[(=]\S", self.text[end : end + 2]):
            return True
        if re.search(r"(?:[:@]param |\*\*|\w\.|\$)$", self.text[max(start - 7, 0) : start]):
            return True
        index = bisect_right(self._quote_bounds, start)
        if index % 2 == 0:
            return False
        # A quoted sentence is still prose.
        quoted = self.text[self._quote_bounds[index - 1] : self._quote_bounds[index]]
        return quoted[0] == "`" or quoted[1:-1] == match[0]

    def _numbers(self) -> Iterator[Stated]:
        list_numbers = {match.start(1) for match in _LIST_NUMBER.finditer(self.text)}
        references = {match.start(1) for match in _REFERENCE_NUMBER.finditer(self.text)}
        for match in _NUMBER.finditer(self.text):
            unit = _UNIT.match(self.text, match.end())
            if match["digits"]:
                token = number(match["digits"].replace(",", ""))
                value = token.value if token and (unit or not self.text[match.end() :][:1].isalpha()) else None
            else:
                value = _value_of_words(match["words"].lower()) if unit or match[0].lower() not in ("a", "an") else None
            if value is not None and match.start() not in list_numbers and (unit or match.start() not in references):
                scaled = [round(value * factor, 9) for factor in UNITS[unit[1].lower()]] if unit else []
                text = self.text[match.start() : unit.end() if unit else match.end()]
                yield Stated(text, match.start(), bool(unit), (value, *scaled))


def _value_of_words(text: str) -> int:
    total = group = 0
    for each in re.split(r"[- ]", text):
        if each == "hundred":
            group *= SCALES[each]
        elif each in SCALES:
            total, group = total + group * SCALES[each], 0
        else:
            group += NUMBER_WORDS.get(each, 1)
    return total + group
