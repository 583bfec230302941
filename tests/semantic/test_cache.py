import sqlite3
import subprocess
import sys

import pytest

from mdmem.model.errors import StorageError
from mdmem.semantic.cache import VectorCache


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "folder" / "vectors.sqlite"
    VectorCache(path).put({b"one": b"first value", b"two": b"second value"})
    return path


def test_only_stored_keys_come_back(path):
    keys = [b"%d" % number for number in range(2000)]
    assert VectorCache(path).get([*keys, b"one"]) == {b"one": b"first value"}


def test_a_damaged_value_is_absent_until_stored_again(path):
    path.write_bytes(path.read_bytes().replace(b"first", b"\0" * 5))
    cache = VectorCache(path)
    assert cache.get([b"one", b"two"]) == {b"two": b"second value"}
    cache.put({b"one": b"first value"})
    assert cache.get([b"one"]) == {b"one": b"first value"}


@pytest.mark.parametrize(
    "damage", [lambda data: data[:5000], lambda data: b"junk" * 999, lambda data: bytes(len(data))]
)
def test_a_damaged_file_is_started_afresh(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    cache = VectorCache(path)
    assert cache.get([b"one"]) == {}
    assert cache.was_reset
    cache.put({b"one": b"again"})
    assert cache.get([b"one"]) == {b"one": b"again"}


def test_a_busy_file_is_not_taken_for_a_damaged_one(path, monkeypatch):
    monkeypatch.setattr("mdmem.semantic.cache._LOCK_WAIT_SECONDS", 0.01)
    other = sqlite3.connect(path)
    other.execute("BEGIN EXCLUSIVE")
    with pytest.raises(StorageError, match="locked"):
        VectorCache(path).get([b"one"])
    other.close()
    assert VectorCache(path).get([b"one"]) == {b"one": b"first value"}


def test_parallel_writers_lose_nothing(tmp_path):
    program = (
        "import pathlib, sys; from mdmem.semantic.cache import VectorCache\n"
        "for n in range(40): VectorCache(pathlib.Path(sys.argv[1])).put({f'{sys.argv[2]}{n}'.encode(): b'v' * 2000})"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, tmp_path / "shared", name]) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    keys = [f"{name}{number}".encode() for name in "abcd" for number in range(40)]
    assert len(VectorCache(tmp_path / "shared").get(keys)) == 160
