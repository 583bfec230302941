"""What is known of an open file. Lines and columns count from 0, and columns in characters."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from mdmem.checks.findings import Finding
from mdmem.model.alerts import Alert
from mdmem.model.memory import Memory, TieStatus
from mdmem.model.results import Hit
from mdmem.model.rule_matches import RuleMatch


class Span(NamedTuple):
    """A piece of one line."""

    line: int
    start: int
    end: int

    @classmethod
    def of_line(cls, lines: list[str], line: int) -> Self:
        """Without the indentation."""
        line = max(min(line, len(lines) - 1), 0)
        text = lines[line].rstrip() if lines else ""
        return cls(line, len(text) - len(text.lstrip()), len(text))

    def holds(self, line: int, column: int) -> bool:
        return line == self.line and self.start <= column <= self.end


class Region(NamedTuple):
    """`lines[first:stop]`: a symbol or, without a `symbol`, a run of lines. `heading` is the line that names it."""

    symbol: str
    first: int
    heading: int
    stop: int


class PlacedMemory(NamedTuple):
    hit: Hit
    region: Region | None
    """None for a memory about the whole file."""


class CodeAlert(NamedTuple):
    """An alert of a memory, at the code that raises it."""

    span: Span
    hit: Hit
    alert: Alert
    claim: str
    actions: tuple[str, ...]
    """As `triage` names them."""


class PlacedMatch(NamedTuple):
    """Code that a memory forbids. `span` is its first line."""

    span: Span
    match: RuleMatch
    is_new: bool
    """False for a match that the last commit has too."""


class PlacedFinding(NamedTuple):
    span: Span
    finding: Finding
    actions: tuple[str, ...]


class Target(NamedTuple):
    """Where a link, a citation, a tie or a mention leads: to a memory, or to a line of a file."""

    span: Span
    path: str
    hit: Hit | None = None
    line: int = 0
    code: tuple[str, ...] = ()
    tie: TieStatus | None = None


class Reference(NamedTuple):
    """A place in another memory that links to this one."""

    path: str
    span: Span
    text: str
    """The whole line."""


class Suggestion(NamedTuple):
    """`text` replaces the line from `start` up to the cursor."""

    kind: str
    label: str
    text: str
    start: int
    detail: str = ""


@dataclass(frozen=True)
class FileView:
    path: str
    memories: tuple[PlacedMemory, ...] = ()
    symbols: tuple[Region, ...] = ()
    alerts: tuple[CodeAlert, ...] = ()
    matches: tuple[PlacedMatch, ...] = ()
    targets: tuple[Target, ...] = ()
    is_note: bool = False
    note: Hit | None = None
    """The memory that the file is."""
    findings: tuple[PlacedFinding, ...] = ()
    successors: tuple[Memory, ...] = ()
    lines: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    is_pending: bool = False
    """Whether time ran out for some alerts."""

    def is_stale_here(self, hit: Hit) -> bool:
        """An included note may be a whole manual, whose alerts are about other code."""
        is_raised_here = any(each.hit.memory.path == hit.memory.path for each in self.alerts)
        return hit.stale and (not hit.included or hit.expired or is_raised_here)

    def symbol_at(self, line: int) -> Region | None:
        """Return the innermost symbol that holds the line."""
        around = (each for each in self.symbols if each.first <= line < each.stop)
        return min(around, key=lambda each: (each.stop - each.first, -len(each.symbol)), default=None)
