"""A section of a note, as plain data."""

from typing import Any, NamedTuple


def line_range(first: int, last: int) -> str:
    """The anchor of lines that no heading names."""
    return f"L{first}-L{last}"


class NoteSection(NamedTuple):
    """The lines from `line` to `end` of a file. They count from 1, and `end` is the last one."""

    title: str
    """The heading without its markup. Empty for text that stands under no heading."""
    anchor: str
    """The heading's anchor as GitHub makes it, or a range such as `L12-L40` where there is no heading."""
    line: int
    end: int
    start: int
    """The first line after the heading."""
    parents: tuple[str, ...] = ()
    """The titles of the sections that hold this one, the outermost first."""

    def holds(self, line: int) -> bool:
        return self.line <= line <= self.end

    def to_dict(self) -> dict[str, Any]:
        return {"title": self.title, "anchor": self.anchor, "line": self.line, "end": self.end}
