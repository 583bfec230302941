"""A read that only checks the last sweep's files still matches the checkout."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from mdmem.files import last_sweep, rechecking
from mdmem.files.rechecking import Recheck, batches_of
from mdmem.files.signatures import signature_of
from mdmem.index import worktree
from tests.settling import settle

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows lists the folders for each read")
# The command, with children that share even a few files.
FORKING = """
import os, sys
from mdmem.files import rechecking
rechecking._FEWEST_IN_A_BATCH = 1
os.sched_getaffinity = lambda _: {0, 1}
os.register_at_fork(after_in_parent=lambda: print("forked", file=sys.stderr))
from mdmem.cli import main
main()
"""


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.setattr(rechecking, "_FEWEST_IN_A_BATCH", 1)
    repo.write(".mdmem.toml", '[store]\ninclude = ["docs", "GUIDE.md"]\n')
    repo.write(".gitignore", "memories/ignored.md\n")
    for name in ("tracked", "assumed", "skipped", "ignored", "deep/er/nested"):
        repo.note(name, "a walrus")
    repo.write("docs/page.md", "a walrus\n")
    repo.write("linked/one.md", "a walrus\n")
    repo.write("linked/two.md", "a badger\n")
    os.symlink("one.md", repo.root / "linked/current.md")
    os.symlink("../linked/current.md", repo.root / "memories/link.md")
    repo.commit()
    repo.note("untracked", "a walrus")
    repo.git("update-index", "--assume-unchanged", "memories/assumed.md")
    repo.git("update-index", "--skip-worktree", "memories/skipped.md")
    settle(repo)
    return repo


def found(repo, word):
    return {hit.memory.path for hit in repo.store.search(word, limit=50).hits}


def found_by_the_command(repo, word, **options):
    command = [sys.executable, "-c", FORKING, "search", word, "--json", "--limit", "50"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True, **options)
    assert "forked" in done.stderr
    return {hit["path"] for hit in json.loads(done.stdout)["results"]}


def disguised_edit(path, old="walrus", new="badger"):
    """In place, with the same size and the same modification time."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def forbid_sweeps(monkeypatch):
    monkeypatch.setattr(worktree, "sweep", lambda *_: pytest.fail("the folders were listed"))


def test_an_unchanged_store_is_not_listed_and_keeps_its_warnings(shop, monkeypatch):
    forbid_sweeps(monkeypatch)
    results = shop.store.search("walrus")
    assert results.total and any("GUIDE.md" in warning for warning in results.warnings)


@pytest.mark.parametrize("search", [found, found_by_the_command])
def test_an_edit_is_seen_whatever_git_thinks_of_the_file(shop, search):
    assert search(shop, "badger") == set()
    for name in ("tracked", "assumed", "skipped", "ignored", "untracked", "deep/er/nested", "../docs/page"):
        path = os.path.normpath(f"memories/{name}.md")
        disguised_edit(shop.root / path, new=(word := f"w{name[-5:].strip('/'):x<5}"))
        assert search(shop, word) >= {path}
        settle(shop)


@pytest.mark.parametrize("search", [found, found_by_the_command])
def test_an_edit_is_seen_without_git(shop, search):
    shutil.rmtree(shop.root / ".git")
    settle(shop)
    assert search(shop, "badger") == set()
    disguised_edit(shop.root / "memories/tracked.md")
    assert search(shop, "badger") == {"memories/tracked.md"}


def test_new_and_removed_notes_are_seen_even_if_their_folder_keeps_its_time(shop):
    for path in ("memories/deep/er/new.md", "memories/deep/other/new.md", "docs/new.md", "GUIDE.md"):
        before = os.stat(shop.root / "memories/deep/er")
        shop.write(path, "a badger\n")
        os.utime(shop.root / "memories/deep/er", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert found(shop, "badger") == {path}
        settle(shop)
        (shop.root / path).unlink()
        assert found(shop, "badger") == set()
        settle(shop)


def test_the_first_private_note_is_seen(shop):
    shop.write(".git/mdmem-private/mine.md", "a badger\n")
    assert found(shop, "badger") == {".git/mdmem-private/mine.md"}


def test_a_link_that_leads_elsewhere_is_seen(shop, tmp_path):
    (current := shop.root / "linked/current.md").unlink()
    os.symlink("two.md", current)
    assert found(shop, "badger") == {"memories/link.md"}
    settle(shop)
    os.rename(shop.root / "linked", tmp_path / "outside")
    os.symlink(tmp_path / "outside", shop.root / "linked")
    assert found(shop, "badger") == set()


def test_changed_settings_are_seen(shop):
    disguised_edit(shop.root / "memories/tracked.md")
    settle(shop)
    shop.write(".mdmem.toml", '[store]\ninclude = ["docs", "GUIDE.md"]\nexclude = ["tracked.md"]\n')
    assert found(shop, "badger") == set()


def test_the_record_of_another_index_is_not_trusted(shop, tmp_path):
    folder = shop.root / ".git/mdmem-index/worktree"
    shutil.copytree(folder, tmp_path / "older")
    disguised_edit(shop.root / "memories/tracked.md")
    settle(shop)
    shutil.rmtree(folder)
    shutil.copytree(tmp_path / "older", folder)
    assert found(shop, "badger") == {"memories/tracked.md"}


def test_folders_are_listed_each_time_where_their_clock_is_coarse(shop, monkeypatch):
    monkeypatch.setattr(last_sweep, "_COARSE_NS", 1)
    settle(shop)
    forbid_sweeps(monkeypatch)
    with pytest.raises(pytest.fail.Exception):
        found(shop, "walrus")


def test_an_edit_is_seen_when_the_children_cannot_be_waited_for(shop):
    disguised_edit(shop.root / "memories/tracked.md")
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)}
    assert found_by_the_command(shop, "badger", **ignoring) == {"memories/tracked.md"}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_that_dies_proves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(rechecking, "_FEWEST_IN_A_BATCH", 1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    for number in range(300):
        (tmp_path / str(number)).touch()
    batches = batches_of({path.name: signature_of(path.stat()) for path in tmp_path.iterdir()})

    def recheck():
        (started := Recheck(str(tmp_path), batches)).start()
        return started.finish()

    assert recheck()
    monkeypatch.setattr(Recheck, "_work_as_child", lambda _: os.kill(os.getpid(), signal.SIGKILL))
    assert not recheck()
