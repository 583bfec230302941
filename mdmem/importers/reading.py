"""What all importers share: which records belong here, and a tally of the ones left behind."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from mdmem.model.errors import InvalidInputError
from mdmem.model.memory import Tie
from mdmem.sessions.changes import shorten
from mdmem.sessions.places import Places, normalise
from mdmem.text.encoding import decode, with_line_feeds
from mdmem.text.turns import clean_text

EMPTY = "empty"

_TITLE_BYTES = 100
_GIVEN_TITLE_BYTES = 200
_MOST_FILES = 200
_LARGEST_TEXT_FILE = 256 * 1024 * 1024


@dataclass
class Reading:
    root: Path
    places: Places
    redact: Callable[[str], str]
    projects: tuple[str, ...]
    """The names that this project may have in the other tool."""
    all_projects: bool = False
    skipped: Counter[str] = field(default_factory=Counter)
    """Records that give no draft, by reason."""
    gaps: Counter[str] = field(default_factory=Counter)
    """What was left out of the records that do."""
    foreign_records: int = 0
    warnings: list[str] = field(default_factory=list)

    def is_ours(self, project: str) -> bool:
        """`shop/cart` is a worktree or a subject of `shop`."""
        path = project.strip().casefold() + "/"
        return any(path.startswith(name.casefold().rstrip("/") + "/") for name in self.projects)

    def takes(self, *projects: str) -> bool:
        """Whether a record filed under these names is wanted. If not, it is counted."""
        if self.all_projects or any(map(self.is_ours, projects)):
            return True
        self.foreign_records += 1
        other = projects[0].partition("/")[0]
        self.skipped[f"of another project: {other}" if other else "of no project"] += 1
        return False

    def report_unknown(self, names: list[str]) -> None:
        """A newer version of the other tool may keep what this importer has never heard of."""
        if names:
            self.warnings.append(f"this mdmem does not know, and so did not import, {', '.join(names)}.")

    def foreign(self, project: str) -> str:
        """The value of the `project` key, which a memory needs only if it came from another one."""
        return "" if self.is_ours(project) else project

    def title(self, given: str, *texts: str) -> str:
        """The given title, or else the opening of the first text there is."""
        for number, text in enumerate((given, *texts)):
            lines = self.redact(clean_text(text)).split("\n")
            if number == 0 and text.strip():
                return shorten(" ".join(lines), _GIVEN_TITLE_BYTES)
            if opening := next(filter(None, (re.sub(r"^(?:#+|[-*]) ", "", line).strip() for line in lines)), ""):
                return shorten(opening, _TITLE_BYTES)
        return ""

    def path(self, recorded: str, project: str) -> str:
        """A path from the top of the project, though it was recorded in a checkout that is elsewhere or gone."""
        # `shop/fix` is the worktree `fix` of `shop`, and a session there can touch the files of either.
        cuts = (normalise(recorded).partition(f"/{name}/") for name in reversed(project.split("/")) if name)
        tops = ["", *(before + found for before, found, _ in cuts if found)]
        inside = next(filter(None, (self.places.relative(recorded, top) for top in tops)), "")
        if not inside or not inside.isprintable():
            self.gaps["paths outside the project left out"] += 1
            return ""
        return inside

    def ties(self, paths: Iterable[str], project: str) -> list[Tie]:
        inside = list(dict.fromkeys(filter(None, (self.path(path, project) for path in paths))))
        if len(inside) > _MOST_FILES:
            self.gaps[f"paths left out after a record's first {_MOST_FILES}"] += len(inside) - _MOST_FILES
        return [Tie(path) for path in inside[:_MOST_FILES]]


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > _LARGEST_TEXT_FILE:
            raise InvalidInputError(f"{path} is over 256 MiB, too large to be a file of memories. Check the path.")
        return with_line_feeds(decode(path.read_bytes()).text)
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error


def string_list(text: str, separator: str = ",") -> list[str]:
    """The items of a JSON array, or of a list that was typed instead of one."""
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        items = text
    if not isinstance(items, list):
        items = (items if isinstance(items, str) else "" if items is None else text).split(separator)
    return list(dict.fromkeys(filter(None, (str(item).strip() for item in items if item is not None))))


def section(heading: str, text: str) -> str:
    return f"## {heading}\n\n{text.strip()}" if text.strip() else ""


def bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + item.strip().replace("\n", "\n  ") for item in items)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, (text.strip() for text in texts)))
