"""The body of a session extract, in both directions.

    ## Changed files

    - `src/auth.py`: The expiry is now read from the settings.

    ## User, 2026-03-01 09:00:00 UTC

    Why is login slow?

    ## Agent, 2026-03-01 09:00:05 UTC

    Each request hashes the password twice.

A line of a turn that would read as one of these headings is written after a backslash, as markdown escapes it.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from itertools import pairwise
from typing import Literal, NamedTuple

Role = Literal["user", "agent"]

FILES_HEADING = "## Changed files"

_HEADING = r"## (?:Changed files|(User|Agent)(?:, (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) UTC)?)[^\S\n]*$"
_SECTION = re.compile(f"^{_HEADING}", re.MULTILINE)
_TO_ESCAPE = re.compile(rf"^(?=\\*{_HEADING})", re.MULTILINE)
_ESCAPE = re.compile(rf"^\\(?=\\*{_HEADING})", re.MULTILINE)
_FILE_ENTRY = re.compile(r"- (`+)(?!`)(.+?)(?<!`)\1(?:: (.*))?")
_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("\x1b\\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff\ud800-\udfff]")
_LEADING_BLANK_LINES = re.compile(r"\s*\n")


class Turn(NamedTuple):
    """One prompt or reply. `line` is the index, in `body.split("\\n")`, of the text's first line."""

    role: Role
    time: datetime | None
    text: str
    line: int = 0


def read_turns(body: str) -> list[Turn]:
    """The turns of an extract, in order. A body in any other form has none."""
    turns = []
    line = counted_to = 0
    for heading, start, text in _sections(body):
        if heading[1] and text:
            line += body.count("\n", counted_to, start)
            counted_to = start
            role: Role = "user" if heading[1] == "User" else "agent"
            turns.append(Turn(role, _read_time(heading[2]), _ESCAPE.sub("", text) if "\\#" in text else text, line))
    return turns


def changed_files(body: str) -> dict[str, str]:
    """Each changed path, with the explanation that the agent gave (which may be empty)."""
    lines = [line for heading, _, text in _sections(body) if not heading[1] for line in text.split("\n")]
    entries = filter(None, (_FILE_ENTRY.fullmatch(line.rstrip()) for line in lines))
    return {entry[2].strip(): entry[3] or "" for entry in entries}


def split_body(body: str) -> list[str]:
    """The body in pieces that were written apart: each turn with its heading, and each line of the changed files."""
    starts = [0, *(heading.start() for heading in _SECTION.finditer(body)), len(body)]
    pieces = [body[start:end] for start, end in pairwise(starts) if start < end]
    return [
        part for piece in pieces for part in (piece.splitlines(True) if piece.startswith(FILES_HEADING) else [piece])
    ]


def write_body(turns: Iterable[Turn], files: Mapping[str, str]) -> str:
    """The body from which `read_turns` and `changed_files` give these back."""
    sections = [write_turn(turn) for turn in turns]
    if files:
        sections.insert(0, f"{FILES_HEADING}\n\n" + "".join(write_file_entry(*entry) for entry in files.items()))
    return "\n".join(sections)


def write_turn(turn: Turn) -> str:
    time = f", {turn.time.astimezone(UTC).replace(tzinfo=None).isoformat(' ', 'seconds')} UTC" if turn.time else ""
    text = _TO_ESCAPE.sub(r"\\", clean_text(turn.text))
    return f"## {turn.role.title()}{time}\n\n{text}\n"


def write_file_entry(path: str, explanation: str) -> str:
    path = clean_text(path).replace("\n", " ")
    ticks = "`" * (max(map(len, re.findall("`+", path)), default=0) + 1)
    padding = " " if "`" in path else ""
    reason = " ".join(clean_text(explanation).split())
    return f"- {ticks}{padding}{path}{padding}{ticks}" + (f": {reason}\n" if reason else "\n")


def clean_text(text: str) -> str:
    """Text as an extract holds it: one kind of line break, no control characters, no blank lines around it."""
    text = _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", text)).rstrip()
    return text[_text_start(text, 0) :]


def _sections(body: str) -> Iterable[tuple[re.Match[str], int, str]]:
    """Each heading, where its text starts, and the text."""
    headings = list(_SECTION.finditer(body))
    ends = [heading.start() for heading in headings[1:]] + [len(body)]
    for heading, end in zip(headings, ends, strict=False):
        start = _text_start(body, heading.end())
        yield heading, start, body[start:end].rstrip()


def _text_start(text: str, position: int) -> int:
    blank = _LEADING_BLANK_LINES.match(text, position)
    return blank.end() if blank else position


def _read_time(text: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(f"{text}+00:00") if text else None
    except ValueError:
        return None
