"""Files, where Windows differs: their times, their locks and their types."""

import mimetypes
import os
import threading
import time

import pytest

from mdmem import BusyError
from mdmem.files import atomic
from mdmem.files.signatures import signature_of
from mdmem.web.app import Viewer
from mdmem.web.notes.diagrams import Diagrams
from tests.support import only_on_windows


def test_a_file_has_one_signature_by_name_and_by_handle(tmp_path):
    file = tmp_path / "note.md"
    file.write_text("one")
    before = signature_of(os.stat(file))
    time.sleep(0.05)
    file.write_text("two")
    with file.open("rb") as opened:
        assert signature_of(os.fstat(opened.fileno())) == signature_of(os.stat(file)) != before


def test_an_unchanged_store_is_not_indexed_again(folder):
    folder.note("tokens", "One")
    time.sleep(0.1)
    folder.note("tokens", "Two")
    time.sleep(0.1)
    assert folder.titles("two") == ["tokens"]
    (catalog,) = folder.store._workspace().index_dir.rglob("catalog*")
    written = signature_of(os.stat(catalog))
    folder.spawn("list")
    assert signature_of(os.stat(catalog)) == written


@pytest.mark.parametrize("change", [lambda file: atomic.write_atomically(file, b"new"), atomic.remove_file])
def test_a_write_waits_for_a_reader(tmp_path, change):
    (file := tmp_path / "note.md").write_bytes(b"old")
    with file.open("rb") as reader:
        threading.Timer(0.2, reader.close).start()
        change(file)
    assert [each.read_bytes() for each in tmp_path.glob("note*")] == ([] if change is atomic.remove_file else [b"new"])


@only_on_windows
def test_a_file_that_stays_open_is_named(folder, monkeypatch):
    monkeypatch.setattr(atomic, "_HELD_SECONDS", 0.1)
    file = folder.note("tokens", "Old", id="tokenlife")
    with file.open("rb"), pytest.raises(BusyError, match=r"another program has .*tokens\.md open"):
        folder.store.edit("tokenlife", body="New")
    assert "Old" in file.read_text()


def test_a_folder_of_read_only_files_is_removed(tmp_path):
    (tmp_path / "clone").mkdir()
    (tmp_path / "clone/pack").touch(0o444)
    atomic.remove_folder(tmp_path / "clone")
    assert not (tmp_path / "clone").exists()


def test_the_viewer_ignores_the_systems_types(folder, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("page.js")[0] == "text/plain"
    Viewer(folder.store, Diagrams()).app()
    assert mimetypes.guess_type("page.js")[0] == "text/javascript"
