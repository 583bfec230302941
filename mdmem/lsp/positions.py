"""Between our places, which count characters, and the protocol's, which count the editor's code units."""

import os
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from mdmem.editor.hunks import hunks_between
from mdmem.editor.model import Span
from mdmem.files.header import split_lines


class Positions:
    """pygls also ends a line at a form feed or U+2028, which editors do not. So lines are given from outside."""

    def __init__(self, codec: PositionCodec, lines: Mapping[int, str]) -> None:
        self._codec, self._lines = codec, lines

    def range(self, span: Span) -> types.Range:
        text = self._lines.get(span.line, "")
        start, end = (self._codec.client_num_units(text[:column]) for column in (span.start, span.end))
        return types.Range(types.Position(span.line, start), types.Position(span.line, end))

    def column(self, position: types.Position) -> int:
        text = self._lines.get(position.line, "") + "\n"
        return self._codec.position_from_client_units([text], types.Position(0, position.character)).character


def file_of(uri: str) -> Path:
    """With links resolved, as a store names its files."""
    return Path(os.path.realpath(to_fs_path(uri) or ""))


def uri_of(root: Path, path: str) -> str:
    return Path(os.path.normpath(root / path)).as_uri()


def start_of(line: int) -> types.Range:
    return types.Range(types.Position(line, 0), types.Position(line, 0))


def text_edits(codec: PositionCodec, old: str, new: str) -> list[types.TextEdit]:
    """Only the lines that differ, so that the cursor and the marks stay where they are."""
    before, after = split_lines(old), split_lines(new)

    def position(line: int) -> types.Position:
        if line == len(before) and before and not before[-1].endswith(("\n", "\r")):
            return types.Position(line - 1, codec.client_num_units(before[-1]))
        return types.Position(line, 0)

    return [
        types.TextEdit(
            types.Range(position(hunk.old.start), position(hunk.old.stop)),
            "".join(after[hunk.new.start : hunk.new.stop]),
        )
        for hunk in hunks_between(before, after)
    ]
