"""The lines of a source file, and the hash of some of them.

Hashes are stored in users' memories. A change to what `fingerprint` returns would flag every tie ever made.
"""

import codecs
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence

Block = tuple[int, int]
"""A run of lines, as the bounds of a slice."""

HASH_DIGITS = 12
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# A comment at the end of a line that speaks to a linter. With a quote after it, it may be part of a string.
_DIRECTIVE = re.compile(
    r"[ \t](?:#|//) ?(?:type: ?ignore|noqa|nosec|pragma: no|pylint:|pyright:|rubocop:|eslint-disable|nolint|NOLINT)"
    r"[^\"'`]{0,200}$"
)
_STRING = re.compile(r"""(["'])((?:(?!\1)[^\\]|\\.){0,300}+)\1""")
# What some language reads differently in the other kind of quotes.
_QUOTING_MATTERS = re.compile(r"""["$`\\]|#\{""")


def source_lines(content: bytes) -> list[str]:
    """The lines as an editor numbers them, whatever the encoding and the line endings."""
    if content.startswith(UTF16_MARKS):
        content = content.decode("utf-16", "replace").encode()
    lines = content.removeprefix(codecs.BOM_UTF8).splitlines()
    try:
        return list(map(bytes.decode, lines))
    except UnicodeDecodeError:
        return list(map(_decode, lines))


def overlap(some: Sequence[Block], others: Sequence[Block]) -> bool:
    return any(first < end and start < stop for first, stop in some for start, end in others)


def fingerprint(lines: Sequence[str], blocks: Iterable[Block]) -> str:
    """The hash of these blocks, blind to blank lines, the amount of indentation, wrapped lists and kinds of quote."""
    text = "\n".join(line for first, stop in blocks for line in _normalised(lines[first:stop]))
    return hashlib.sha256(text.encode()).hexdigest()[:HASH_DIGITS]


def _normalised(lines: Sequence[str]) -> list[str]:
    """Replace each indentation with its rank, so that nesting counts and the width of an indent does not."""
    indented = [(len(line) - len(line.lstrip()), line.strip()) for line in _unwrapped(lines)]
    ranks = {width: rank for rank, width in enumerate(sorted({width for width, _ in indented}))}
    return [" " * ranks[width] + _STRING.sub(_double_quoted, text) for width, text in indented]


def _double_quoted(string: re.Match[str]) -> str:
    return string[0] if _QUOTING_MATTERS.search(string[2]) else f'"{string[2]}"'


def _unwrapped(lines: Sequence[str]) -> Iterator[str]:
    """Undoes what a formatter does to a long list of arguments, so that running one raises few alarms."""
    pieces: list[str] = []
    for line in lines:
        text = line.strip()
        if not text:
            continue
        margin, text = line[: line.index(text[0])], _DIRECTIVE.sub("", text).rstrip()
        if pieces and text.startswith((")", "]")):
            pieces[-1:] = pieces[-1].removesuffix(","), text
        elif pieces and pieces[-1].endswith(("(", "[", ",")):
            pieces.append(f" {text}" if pieces[-1].endswith(",") else text)
        else:
            yield from ["".join(pieces)] if pieces else []
            pieces = [margin + text]
    yield from ["".join(pieces)] if pieces else []


def _decode(line: bytes) -> str:
    # Line by line, so that one stray byte does not alter the hashes in the rest of the file.
    try:
        return line.decode()
    except UnicodeDecodeError:
        return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in line)
