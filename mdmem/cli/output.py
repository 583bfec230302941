"""Results go to stdout; warnings and progress to stderr."""

import codecs
import io
import os
import sys
import time
from collections.abc import Iterable
from typing import Any

import click

from mdmem.model.alerts import SEVERITIES
from mdmem.render.terminal import Paint, one_line, plain, without_commands
from mdmem.store import Store
from mdmem.workspace import Progress

_SECONDS_BETWEEN_LINES = 5
_PROGRESS_AFTER_SECONDS = 0.5
_PROGRESS_EVERY_SECONDS = 0.1
_BAR_WIDTH = 30

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
severity_option = click.option(
    "--severity",
    type=click.Choice(SEVERITIES),
    default="low",
    help="With high, leave out what only may matter, such as code that merely changed.",
)


def directory() -> str:
    """Where the command runs: `-C`, or the current folder."""
    return str(click.get_current_context().find_root().params["directory"])


def open_store(*, slow: bool = False) -> Store:
    """A command that may be `slow` reports its progress to a log too."""
    return Store.open(
        directory(), progress=_ProgressBar() if sys.stderr.isatty() else _ProgressLines() if slow else None
    )


def progress() -> Progress:
    """For long work that a front end does itself."""
    return _ProgressBar() if sys.stderr.isatty() else _ProgressLines()


def paint() -> Paint:
    return Paint(sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb")


def emit(text: str) -> None:
    """`text` has been through a renderer, which makes users' words safe."""
    click.echo(text, file=sys.stdout)


def emit_json(value: Any) -> None:
    import json

    # Escaped to ASCII, so that it reads the same in every locale and no terminal or CI runner obeys it.
    emit(json.dumps(value, indent=2).replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b"))


def note(level: str, message: str) -> None:
    text = plain(message) if level == "error" else one_line(message)
    click.echo(without_commands(f"{level}: {text}"), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note("warning", warning)


def prepare_streams() -> None:
    """No character may end a command: a file name's stray bytes go out as they came, and the rest is escaped."""
    codecs.register_error("mdmem", _unencodable)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe its legacy code page, which lacks most characters.
            is_legacy = os.name == "nt" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if is_legacy else None, errors="mdmem")


def _unencodable(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    code = ord(error.object[error.start])
    # Bytes below 0xA0 are control characters to some terminals.
    if 0xDCA0 <= code <= 0xDCFF:
        return bytes([code - 0xDC00]), error.start + 1
    punctuation = {"·": "|", "…": "..."}.get(chr(code))
    return punctuation or chr(code).encode("ascii", "backslashreplace").decode(), error.start + 1


class _ProgressBar:
    """Appears only once the work has proved long, and leaves no trace."""

    def __init__(self) -> None:
        self._next_draw = time.monotonic() + _PROGRESS_AFTER_SECONDS
        self._width = 0

    def __call__(self, label: str, done: int, total: int) -> None:
        if done >= total:
            self._draw("")
        elif time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + _PROGRESS_EVERY_SECONDS
            self._draw(f"{label} [{'#' * (_BAR_WIDTH * done // total):<{_BAR_WIDTH}}] {done:,}/{total:,}")

    def _draw(self, line: str) -> None:
        if line or self._width:
            click.echo(f"\r{line:<{self._width}}\r", nl=False, file=sys.stderr)
        self._width = len(line)


class _ProgressLines:
    """A log has no bar to show that long work goes on."""

    def __init__(self) -> None:
        self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES

    def __call__(self, label: str, done: int, total: int) -> None:
        if (total and time.monotonic() >= self._next_line) or (done == total and label == "Embedding"):
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            click.echo(f"{label} {done:,}/{total:,}", file=sys.stderr)
