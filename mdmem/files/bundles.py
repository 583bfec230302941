"""Cache files of several parts, with a checksum. Of a large one, only the pages that are used are read."""

import os
import struct
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from pathlib import Path

from mdmem.files.atomic import write_atomically
from mdmem.files.signatures import is_settled, signature_of

_CHECKSUM_BYTES = 4
_SMALLEST_MAPPED = 1_000_000


def write_bundle(path: Path, parts: Sequence[bytes | memoryview]) -> None:
    sizes = struct.pack(f"<{len(parts)}Q", *map(len, parts))
    checksum = 0
    for part in (sizes, *parts):
        checksum = zlib.crc32(part, checksum)
    write_atomically(path, b"".join((checksum.to_bytes(_CHECKSUM_BYTES), sizes, *parts)), durable=True)


def read_bundle(path: Path, count: int) -> list[memoryview] | None:
    """The parts, or None if the file is absent, is damaged, or does not have `count` of them."""
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            # Windows could not replace a file that is mapped.
            is_mapped = os.name == "posix" and status.st_size >= _SMALLEST_MAPPED
            content = memoryview(_mapped(file.fileno()) if is_mapped else file.read())
        if not (_is_whole_as_before(path, status, content) if is_mapped else _is_whole(content)):
            return None
        sizes = struct.Struct(f"<{count}Q")
        starts = list(accumulate(sizes.unpack_from(content, _CHECKSUM_BYTES), initial=_CHECKSUM_BYTES + sizes.size))
    except (OSError, ValueError, struct.error):
        return None
    return [content[start:end] for start, end in pairwise(starts)] if starts[-1] == len(content) else None


def has_right_checksum(path: Path) -> bool:
    """Every release starts its cache files with this checksum, whatever their layout."""
    try:
        return len(content := path.read_bytes()) > _CHECKSUM_BYTES and _is_whole(memoryview(content))
    except OSError:
        return False


def _mapped(descriptor: int) -> bytes | memoryview:
    import mmap

    try:
        return memoryview(mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ))
    except OSError:  # Some shared folders cannot map a file.
        with open(descriptor, "rb", closefd=False) as file:
            return file.read()


def _is_whole(content: memoryview) -> bool:
    return zlib.crc32(content[_CHECKSUM_BYTES:]) == int.from_bytes(content[:_CHECKSUM_BYTES])


def _is_whole_as_before(path: Path, status: os.stat_result, content: memoryview) -> bool:
    """The checksum is verified once for each signature, which a small file beside this one remembers."""
    verified, signature = path.with_name(f"{path.name}.verified"), b"%d" % signature_of(status)
    with suppress(OSError):
        if verified.read_bytes() == signature:
            return True
    was_settled, is_whole = is_settled(status), _is_whole(content)
    if was_settled and is_whole:
        with suppress(OSError):
            write_atomically(verified, signature, durable=False)
    return is_whole
