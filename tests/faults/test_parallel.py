"""Sixteen processes write, edit one memory and search, while the branch switches under them."""

import subprocess
import sys

import pytest
from filelock import FileLock

from mdmem import BusyError, Store
from mdmem.files.atomic import locked
from tests.support import STRESS

ROUNDS = 25 if STRESS else 2
WORKER = """
import sys
from mdmem import Store

name, shared, rounds = sys.argv[1:]
store = Store.open()
for turn in range(int(rounds)):
    word = f"w{name}x{turn}"
    if int(name) % 3 == 0:
        store.add(word)
    elif int(name) % 3 == 1:
        store.edit(shared, add_tags=[word])
    found = store.search(word if int(name) % 3 < 2 else "steady")
    assert found.total == 1 and not found.warnings, found
"""


def test_no_lost_update_no_lock_error_and_no_healthy_index_thrown_away(repo):
    repo.note("steady", "steady", created="2020-01-01")
    repo.commit()
    repo.git("switch", "-qc", "other")
    for number in range(20):
        repo.note(f"other{number}", f"only on the other branch {number}")
    repo.commit()
    shared = repo.store.add("Shared").memory.id
    command = [sys.executable, "-c", WORKER]
    workers = [
        subprocess.Popen([*command, str(name), shared, str(ROUNDS)], cwd=repo.root, stderr=subprocess.PIPE, text=True)
        for name in range(16)
    ]
    while any(worker.poll() is None for worker in workers):
        for branch in ("other", "main"):
            repo.git("switch", "-q", branch)
    errors = "".join(worker.communicate()[1] for worker in workers)
    assert not errors, errors
    assert len(repo.store.get(shared).memory.tags) == 5 * ROUNDS
    repo.git("switch", "-q", "main")
    assert repo.store.list().total == 2 + 6 * ROUNDS


def test_a_search_takes_no_lock_and_an_impatient_one_never_waits(repo):
    repo.store.add("Cache rule")
    # Once the file's clock tick has passed, the index records it as settled.
    repo.spawn("index")
    with locked(repo.root / ".git/mdmem-index/worktree/lock"):
        assert repo.titles("cache") == ["Cache rule"]
        repo.note("new", "cache")
        with pytest.raises(BusyError):
            Store.open(repo.root, wait=False).search("cache")
    assert repo.store.search("cache").total == 2


def test_a_search_waits_for_an_update_that_goes_on_and_not_for_one_that_is_suspended(repo, monkeypatch):
    monkeypatch.setattr("mdmem.files.atomic._BEAT_SECONDS", 0.02)
    monkeypatch.setattr("mdmem.files.atomic._SILENT_SECONDS", 0.5)
    repo.note("new", "cache")
    lock, told = repo.root / ".git/mdmem-index/worktree/lock", []
    with locked(lock), pytest.raises(BusyError, match="when it has finished"), locked(lock, wait=1):
        pass
    # Like a suspended process, this holder gives no sign of life.
    with FileLock(lock), pytest.raises(BusyError, match="may be suspended"):
        Store.open(repo.root, progress=lambda label, *_: told.append(label)).search("cache")
    assert told[0] == "Waiting while another mdmem process updates the index"


def test_each_turn_with_a_lock_is_a_sign_of_life_however_short(tmp_path):
    signs = set()
    for _ in range(3):
        with locked(tmp_path / "lock"):
            signs.add((tmp_path / "lock.beat").read_bytes())
    assert len(signs) == 3
