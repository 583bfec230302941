"""The lines of a source file, and the hash of some of them.

Hashes are stored in users' memories. A change to what `fingerprint` returns would flag every tie ever made.
"""

import codecs
import hashlib
from collections.abc import Iterable, Sequence

Block = tuple[int, int]
"""A run of lines, as the bounds of a slice."""

HASH_DIGITS = 12


def source_lines(content: bytes) -> list[str]:
    """The lines as an editor numbers them, whatever the encoding and the line endings."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    return [_decode(line) for line in content.removeprefix(codecs.BOM_UTF8).splitlines()]


def fingerprint(lines: Sequence[str], blocks: Iterable[Block]) -> str:
    """The hash of these blocks, blind to trailing space, blank lines and the amount of indentation."""
    text = "\n".join(line for first, stop in blocks for line in _normalised(lines[first:stop]))
    return hashlib.sha256(text.encode()).hexdigest()[:HASH_DIGITS]


def _normalised(lines: Sequence[str]) -> list[str]:
    """Each indentation becomes its rank, which keeps the nesting and forgets the margin and the step."""
    indented = [(len(line) - len(line.lstrip()), text) for line in lines if (text := line.strip())]
    ranks = {width: rank for rank, width in enumerate(sorted({width for width, _ in indented}))}
    return [" " * ranks[width] + text for width, text in indented]


def _decode(line: bytes) -> str:
    # Line by line, so that one stray byte does not alter the hashes in the rest of the file.
    try:
        return line.decode()
    except UnicodeDecodeError:
        return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in line)
