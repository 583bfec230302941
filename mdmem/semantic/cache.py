"""Bytes by key, on disk. SQLite lets processes share the file, and keeps it whole when one is killed."""

import contextlib
import sqlite3
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from mdmem.model.errors import StorageError

_KEYS_PER_STATEMENT = 500
_LOCK_WAIT_SECONDS = 10
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class VectorCache:
    """A key names its value's content, so two writers never disagree. A damaged value reads as absent."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.was_reset = False

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {}

        def read(database: sqlite3.Connection) -> None:
            for start in range(0, len(keys), _KEYS_PER_STATEMENT):
                some = keys[start : start + _KEYS_PER_STATEMENT]
                query = f"SELECT key, value, checksum FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                for key, value, checksum in database.execute(query, some):
                    if isinstance(key, bytes) and isinstance(value, bytes) and checksum == _checksum(key, value):
                        found[key] = value

        if keys:
            self._use(read)
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        rows = [(key, value, _checksum(key, value)) for key, value in values.items()]
        if rows:
            self._use(lambda database: database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows))

    def prune(self, kept: Collection[bytes], spare: float) -> None:
        """Keeps `kept`, and the newest of the rest up to `spare` times their size."""

        def delete(database: sqlite3.Connection) -> None:
            sizes = dict(database.execute("SELECT key, length(value) FROM vectors ORDER BY rowid DESC"))
            room = spare * sum(sizes.get(key, 0) for key in kept)
            others = [key for key in sizes if key not in kept]
            totals = accumulate(sizes[key] or 0 for key in others)
            if unused := [(key,) for key, total in zip(others, totals, strict=True) if total > room]:
                database.executemany("DELETE FROM vectors WHERE key = ?", unused)
                database.commit()
                database.execute("VACUUM")

        self._use(delete)

    def _use(self, action: Callable[[sqlite3.Connection], object]) -> None:
        try:
            try:
                self._transact(action)
            except sqlite3.DatabaseError as error:
                # A busy or full disk is not damage. An error without a code is a value that would not decode.
                if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                    raise
                self._path.unlink(missing_ok=True)
                self.was_reset = True
                self._transact(action)
        except (sqlite3.Error, OSError) as error:
            raise StorageError(f"cannot use {self._path} ({error}). Try again, or delete the file.") from error

    def _transact(self, action: Callable[[sqlite3.Connection], object]) -> None:
        # No connection is kept: the file may be deleted at any moment, and callers may be on any thread.
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.closing(sqlite3.connect(self._path, timeout=_LOCK_WAIT_SECONDS)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER)")
            action(database)


def _checksum(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))
