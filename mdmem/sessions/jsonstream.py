"""The JSON objects in a file of any size, read in bounded memory.

A file may hold one object a line or one large object. A value that fits the window goes to the standard decoder; a
larger one is taken apart, so that what nobody asked for (tool output, images) is dropped as it is read.
"""

import contextlib
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from mdmem.text.encoding import decode

Record = dict[str, Any]

WINDOW = 1024 * 1024
LONGEST_STRING = 4 * 1024 * 1024
CUT_MARK = "\n[mdmem cut the rest of this text]"

_ZSTANDARD_MAGIC = b"\x28\xb5\x2f\xfd"
_LONGEST_TOKEN = 16
_ITEM_COST = 32
_SPACE = re.compile(r"[\s\ufeff]*")
_STRING_CONTENT = re.compile(r'(?:[^"\\\n]+|\\u[0-9a-fA-F]{4}|\\[^u\n])*+')


class JsonStream:
    """Iterates over a file's objects, without the keys that `keep` rejects. Raises OSError if it cannot be read.

    A string or a list that is too long to hold ends with `CUT_MARK`. Where one record is a whole session, lists must
    stay whole: `condense` then takes the place of that limit, and says what to hold of each object.
    """

    def __init__(
        self,
        path: Path,
        keep: Callable[[str], bool],
        window: int = WINDOW,
        condense: Callable[[Record], Record | None] | None = None,
    ) -> None:
        self.path = path
        self.damaged = 0
        """How many records were not JSON. A last line with no end does not count: it is still being written."""
        self._keep = keep
        self._window = window
        self._condense = condense
        self._is_dropping = False
        self._decoder = json.JSONDecoder(object_pairs_hook=self._object)

    def __iter__(self) -> Iterator[Record]:
        with _open_text(self.path) as self._file:
            self._text, self._at, self._ended, self.damaged = "", 0, False, 0
            while first := self._peek():
                # `jq --slurp` saves the records as one array.
                if first in "[,]":
                    self._at += 1
                    continue
                try:
                    value = self._value()
                except (ValueError, RecursionError):
                    self.damaged += self._skip_to_next_record()
                    continue
                if isinstance(value, dict):
                    yield value

    def _fill(self) -> None:
        if not self._ended and len(self._text) - self._at < self._window:
            more = self._file.read(self._window)
            self._text, self._at, self._ended = self._text[self._at :] + more, 0, len(more) < self._window

    def _peek(self) -> str:
        """The next character that is not white space; empty at the end of the file."""
        while True:
            self._fill()
            space = _SPACE.match(self._text, self._at)
            if not space or space.end() == self._at:
                return self._text[self._at : self._at + 1]
            self._at = space.end()

    def _take(self, expected: str) -> bool:
        found = self._peek() == expected
        self._at += found
        return found

    def _value(self) -> Any:
        first = self._peek()
        try:
            value, self._at = self._decoder.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            ran_out = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _LONGEST_TOKEN
            if self._ended or not ran_out or first not in '{["':
                raise
        else:
            return value
        self._at += 1
        if first == "{":
            return self._object(self._items("}", self._member))
        return self._long_list() if first == "[" else self._long_string()

    def _object(self, pairs: Iterable[tuple[str, Any]]) -> Record | None:
        kept = {key: value for key, value in pairs if self._keep(key) and not self._is_dropping}
        return self._condense(kept) if self._condense else kept

    def _items(self, closer: str, read: Callable[[], Any]) -> Iterator[Any]:
        while not self._take(closer):
            yield read()
            if not self._take(",") and self._peek() != closer:
                raise ValueError("expected a comma")

    def _member(self) -> tuple[str, Any]:
        key = self._value()
        if not isinstance(key, str) or not self._take(":"):
            raise ValueError("expected a key")
        if self._keep(key):
            return key, self._value()
        was_dropping, self._is_dropping = self._is_dropping, True
        try:
            self._value()
        finally:
            self._is_dropping = was_dropping
        return key, None

    def _long_list(self) -> list[Any]:
        items: list[Any] = []
        room, is_cut = 0 if self._is_dropping else LONGEST_STRING, False
        for item in self._items("]", self._value):
            is_cut = room <= 0
            if not is_cut:
                items.append(item)
                room -= 0 if self._condense else len(str(item)) + _ITEM_COST
        return [*items, CUT_MARK] if is_cut else items

    def _long_string(self) -> str:
        pieces: list[str] = []
        length = 0
        while not self._text.startswith('"', self._at):
            content = _STRING_CONTENT.match(self._text, self._at)
            if not content or not content[0]:
                raise ValueError("unterminated string")
            if length < LONGEST_STRING and not self._is_dropping:
                pieces.append(content[0])
            length += len(content[0])
            self._at = content.end()
            self._fill()
        self._at += 1
        text: str = json.loads(f'"{"".join(pieces)}"')
        return text + CUT_MARK if length > sum(map(len, pieces)) else text

    def _skip_to_next_record(self) -> bool:
        while (found := self._text.find("\n{", self._at)) < 0:
            if self._ended:
                is_finished = self._text.find("\n", self._at) >= 0
                self._at = len(self._text)
                return is_finished
            self._at = len(self._text) - 1
            self._fill()
        self._at = found + 1
        return True


@contextlib.contextmanager
def _open_text(path: Path) -> Iterator[TextIO]:
    with path.open("rb") as file:
        head = file.peek()[:512]
        if not head.startswith(_ZSTANDARD_MAGIC):
            # JSON is always Unicode, whatever a damaged start looks like.
            start = decode(head)
            with io.TextIOWrapper(file, start.encoding if start.is_unicode else "utf-8", errors="replace") as text:
                yield text
            return
        import zstandard

        try:
            stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            with io.TextIOWrapper(stream, "utf-8", errors="replace") as text:
                yield text
        except zstandard.ZstdError as error:
            raise OSError(f"its compression is damaged: {error}") from error
