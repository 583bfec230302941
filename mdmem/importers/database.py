"""Read-only access to another tool's SQLite file, whose columns vary with its version."""

import contextlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from mdmem.model.errors import InvalidInputError

Row = defaultdict[str, str]
"""Every value as text. NULL, and a column that this version lacks, read as empty."""


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def columns(self, table: str) -> list[str]:
        return [column[1] for column in self._connection.execute(f"PRAGMA table_info({_quoted(table)})")]

    def unknown_data(self, known: Mapping[str, str]) -> list[str]:
        """The tables and columns that hold something and that are not `known`. There, `*` stands for any column."""
        query = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'"
        # A search or vector table, and those that it keeps beside it, only repeat the others.
        derived = ("sqlite_", *(name for (name,) in self._connection.execute(query)))
        found = []
        for table in sorted(table for table in self._tables if not table.startswith(derived)):
            if table not in known:
                found += [f"the table {table}"] if self._has_row(table, "1") else []
            elif known[table] != "*":
                columns = (column for column in self.columns(table) if column not in known[table].split())
                filled = (
                    each for each in columns if self._has_row(table, f"{_quoted(each)} NOT IN ('', '[]', '{{}}', 0)")
                )
                found += [f"the column {table}.{column}" for column in filled]
        return found

    def has_lost_no_row(self, table: str) -> bool:
        """True only if SQLite's count of the rows ever added proves it."""
        added = next((row["seq"] for row in self.rows("sqlite_sequence") if row["name"] == table), "")
        return added == str(self._connection.execute(f"SELECT count(*) FROM {_quoted(table)}").fetchone()[0])

    def _has_row(self, table: str, condition: str) -> bool:
        return bool(self._connection.execute(f"SELECT 1 FROM {_quoted(table)} WHERE {condition} LIMIT 1").fetchone())

    def rows(self, table: str) -> Iterator[Row]:
        if table in self._tables:
            columns = self._connection.execute(f"SELECT * FROM {table}")
            names = [column[0] for column in columns.description]
            for values in columns:
                yield defaultdict(str, zip(names, map(_text, values), strict=True))


@contextlib.contextmanager
def open_database(path: Path, tool: str, table: str, column: str) -> Iterator[Database]:
    """`table` and `column` are what every version of `tool` has."""
    try:
        with contextlib.closing(sqlite3.connect(_address(path), uri=True)) as connection:
            connection.text_factory = lambda raw: raw.decode(errors="replace")
            # One transaction, so that all tables are read as they were at one moment.
            connection.execute("BEGIN")
            database = Database(connection)
            if column not in database.columns(table):
                raise InvalidInputError(f"{path} is not a database of {tool}. Check the path and the kind of import.")
            yield database
    except sqlite3.Error as error:
        raise InvalidInputError(
            f"{path} cannot be read as a database of {tool} ({error}). Check the path, or stop {tool} and try again."
        ) from error


def _address(path: Path) -> str:
    """Even to read, SQLite creates files beside a database in WAL mode, unless told that nobody is writing to it."""
    path = path.resolve()
    in_use = any(path.with_name(path.name + suffix).exists() for suffix in ("-wal", "-journal"))
    return f"{path.as_uri()}?mode=ro" + ("" if in_use else "&immutable=1")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)
