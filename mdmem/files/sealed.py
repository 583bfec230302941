"""Cache files that are either read exactly as they were written, or not at all."""

import marshal
import zlib
from pathlib import Path
from typing import Any

from mdmem.files.atomic import write_atomically

_MARSHAL_VERSION = 4
_CHECKSUM_BYTES = 4


def write_sealed(path: Path, value: Any, *, durable: bool = False) -> None:
    """Write `value`, which must be made of built-in types, with a checksum."""
    content = marshal.dumps(value, _MARSHAL_VERSION)
    write_atomically(path, zlib.crc32(content).to_bytes(_CHECKSUM_BYTES) + content, durable=durable)


def read_sealed(path: Path) -> Any:
    """The value, or None if the file is absent or damaged."""
    try:
        sealed = memoryview(path.read_bytes())
        content = sealed[_CHECKSUM_BYTES:]
        return marshal.loads(content) if zlib.crc32(content) == int.from_bytes(sealed[:_CHECKSUM_BYTES]) else None
    except (OSError, ValueError, EOFError, TypeError):
        return None
