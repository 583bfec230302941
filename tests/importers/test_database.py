import contextlib
import sqlite3

import pytest

from mdmem.importers.database import open_database
from mdmem.model.errors import InvalidInputError
from tests.importers.sources import write_database


def texts(path):
    with open_database(path, "Tool", "notes", "text") as database:
        return [row["text"] for row in database.rows("notes")]


def test_reading_leaves_the_folder_as_it_was(tmp_path):
    path = write_database(tmp_path / "a #1?/a.db", notes=[{"text": None}, {"text": b"\xff"}, {"text": 3}])
    before = path.read_bytes()
    assert texts(path) == ["", "\ufffd", "3"]
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_rows_that_are_only_in_the_log_of_a_running_tool_are_read(tmp_path):
    path = write_database(tmp_path / "a.db", notes=[{"text": "old"}])
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as tool:
        tool.execute("INSERT INTO notes VALUES ('new')")
        assert texts(path) == ["old", "new"]


def test_any_other_file_is_refused_and_none_is_created(tmp_path):
    (tmp_path / "text.db").write_text("not a database" * 20)
    write_database(tmp_path / "other.db", other=[{"text": "x"}])
    for name in ("text.db", "other.db", "missing.db"):
        with pytest.raises(InvalidInputError, match="database of Tool"):
            texts(tmp_path / name)
    assert not (tmp_path / "missing.db").exists()
