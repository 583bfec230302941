"""Small stores in each tool's format, and a way to read them."""

import contextlib
import sqlite3

from mdmem.importers.reading import Reading
from tests.sessions.samples import places_of, redacted

CREATED = "2026-03-01T09:00:00+00:00"


def write_database(path, **tables):
    """Each table is a list of rows, and has the columns that they use."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA journal_mode = WAL")
        for table, rows in tables.items():
            columns = list(dict.fromkeys(column for row in rows for column in row))
            connection.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})"
            connection.executemany(insert, [[row.get(column) for column in columns] for row in rows])
    return path


def read(importer, root, path=None, **options):
    """The drafts by title, and the tallies."""
    reading = Reading(root, places_of(root), redacted, ("shop",), **options)
    drafts = importer.read(path or importer.default_path(reading), reading)
    return {draft.title: draft for draft in drafts}, reading


def observation(number, title, **columns):
    common = {"id": number, "memory_session_id": "m1", "project": "shop", "type": "bugfix", "created_at": CREATED}
    return common | {"title": title} | columns


def memai_row(uid, content, **columns):
    return {"uid": uid, "type": "note", "domain": "shop/cart", "content": content, "created_at": CREATED} | columns
