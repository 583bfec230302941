"""A section of a note, as plain data."""

from typing import Any, NamedTuple

from mdmem.model.records import is_log_entry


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

    def titles(self, note: str) -> list[str]:
        """The title of the `note`, and then those of the headings that lead here, each once."""
        # A changelog without a title gets that of its latest entry, which says nothing of the others.
        is_other_entry = is_log_entry(note) and is_log_entry((*self.parents, self.title)[0])
        found: dict[str, str] = {}
        for title in filter(None, ("" if is_other_entry else note, *self.parents, self.title)):
            # A note's title keeps its backticks, and the heading that it was taken from does not.
            found.setdefault(title.replace("`", "").casefold(), title)
        return list(found.values()) or [note]

    def to_dict(self) -> dict[str, Any]:
        return {"title": self.title, "anchor": self.anchor, "line": self.line, "end": self.end}
