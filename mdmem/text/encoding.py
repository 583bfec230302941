"""Bytes to text and back, however an editor saved them."""

import codecs
from typing import NamedTuple

from mdmem.model.errors import InvalidInputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE_BYTES = 512


class Decoded(NamedTuple):
    """`text` keeps its line endings. `lossy` says that encoding it would not give the same bytes back."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""
    lossy: bool = False

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding. Changing that would garble a file that was read in the wrong one."""
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            name = "Windows-1252" if self.encoding == "cp1252" else self.encoding.upper()
            raise InvalidInputError(
                f"not saved: the file is read as {name}, which cannot hold {text[error.start]!r}. "
                "Open it in the encoding that it was written in, save it as UTF-8, and try again."
            ) from error


def decode(raw: bytes) -> Decoded:
    mark, encoding = next(((mark, name) for mark, name in _MARKS if raw.startswith(mark)), (b"", _guess(raw)))
    content = raw[len(mark) :]
    try:
        return Decoded(content.decode(encoding), encoding, mark)
    except UnicodeDecodeError:
        repaired = content.decode(encoding, "replace")
    damaged = repaired.count("\ufffd")
    # A few bad bytes among good multi-byte characters are damage, not another encoding.
    if encoding != "utf-8" or sum(character > "\x7f" for character in repaired) > 2 * damaged:
        return Decoded(repaired, encoding, mark, lossy=True)
    text = content.decode("cp1252", "replace")
    return Decoded(text, "cp1252", mark, lossy="\ufffd" in text)


def _guess(raw: bytes) -> str:
    """UTF-16 without a mark shows as a zero in every other byte."""
    sample = raw[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 8 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
