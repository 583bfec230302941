"""Bytes to text and back, however an editor saved them."""

import contextlib
from typing import NamedTuple

from mdmem.model.errors import InvalidInputError

_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_LEGACY = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "gb18030": "GB18030",
    "cp932": "Shift JIS",
    "cp949": "Windows-949",
    "big5hkscs": "Big5",
}
_MARK = "\ufeff"
# chardet scores real text above this, even in one short line, and UTF-8 with a stray byte mostly below it.
_LEAST_CONFIDENCE = 0.01


class Decoded(NamedTuple):
    """A file's text, with its own line endings and without its byte order mark."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""
    lossy: bool = False
    """Whether some bytes could not be read, so that the text must not be written back."""

    @property
    def is_unicode(self) -> bool:
        return self.encoding in _UNICODE

    @property
    def encoding_name(self) -> str:
        return _LEGACY.get(self.encoding, self.encoding.upper())

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding. Raises `InvalidInputError` unless it would be read back unchanged."""
        try:
            content = self.mark + text.encode(self.encoding)
            if not self.lossy and (self.is_unicode or decode(content).text == text):
                return content
            cause = "but that is not certain, and its letters could be garbled"
        except UnicodeEncodeError as error:
            cause = f"which cannot hold {text[error.start]!r}"
        raise InvalidInputError(
            f"not saved: the file is read as {self.encoding_name}, {cause}. "
            "Open it in the encoding that it was written in, save it as UTF-8, and try again."
        )


def decode(raw: bytes) -> Decoded:
    encoding = _detect(raw)
    if encoding in ("utf-16", "utf-32"):
        # These two codecs always write this machine's byte order, and an edit must keep the file's.
        encoding += "-le" if raw.startswith(b"\xff") else "-be"
    text = raw.decode(encoding, "replace")
    mark = _MARK.encode(encoding) if text.startswith(_MARK) else b""
    return Decoded(text.removeprefix(_MARK), encoding, mark, lossy=text.encode(encoding, "replace") != raw)


def _detect(raw: bytes) -> str:
    # Every search decodes the settings, and loading chardet would double its time. It would also take a UTF-8 note
    # that quotes `<meta charset="windows-1251">` at its word. Many zero bytes mean UTF-16, which can pass for UTF-8.
    with contextlib.suppress(UnicodeDecodeError):
        if raw.decode().count("\0") <= len(raw) / 100 + 1:
            return "utf-8"
    import chardet

    found = chardet.detect(raw, include_encodings=(*_UNICODE, *_LEGACY), compat_names=False, max_bytes=len(raw))
    # One accent among much markup scores low too, but then no letter of the file speaks for UTF-8.
    is_western = found["encoding"] == "cp1252" and raw.decode(errors="ignore").isascii()
    is_sure = is_western or found["confidence"] >= _LEAST_CONFIDENCE
    return found["encoding"] if found["encoding"] and is_sure else "utf-8"


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
