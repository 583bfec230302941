"""What most memory tools do: SQLite FTS5 with the Porter stemmer, any word matching.

python fts5.py build STORE DATABASE | search DATABASE WORD...
"""

import re
import sqlite3
import sys


def fill(database: sqlite3.Connection, rows) -> None:
    """Index rows of (name, title, body)."""
    database.execute("DROP TABLE IF EXISTS notes")
    database.execute("CREATE VIRTUAL TABLE notes USING fts5(name UNINDEXED, title, body, tokenize='porter unicode61')")
    database.executemany("INSERT INTO notes VALUES (?, ?, ?)", rows)
    database.commit()


def search(database: sqlite3.Connection, text: str) -> list[tuple[str, str]]:
    """The ten best names, each with a highlighted passage."""
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", text))
    query = "SELECT name, snippet(notes, 2, '[', ']', '…', 24) FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10"
    return database.execute(query, [words]).fetchall() if words else []


def _notes(store: str):
    from pathlib import Path

    for path in Path(store, "memories").glob("*.md"):
        header, _, body = path.read_text("utf-8").partition("\n---\n")
        title = re.search(r"^title: (.*)", header, re.MULTILINE)
        yield path.name, title[1] if title else "", body


if __name__ == "__main__":
    if sys.argv[1] == "build":
        fill(sqlite3.connect(sys.argv[3]), _notes(sys.argv[2]))
    else:
        for name, passage in search(sqlite3.connect(sys.argv[2]), " ".join(sys.argv[3:])):
            print(name, passage, sep="\n")
