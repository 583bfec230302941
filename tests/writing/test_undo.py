import json
import os
import shutil
import stat
import time
from pathlib import Path

import pytest

from mdmem import InvalidInputError, NotFoundError, StorageError, Store
from mdmem.editor.store import EditorStore
from tests.support import Repo

PATH = "memories/note.md"
TEXT = "---\r\nfiles: [a.py]  # ours\r\n---\r\n\r\nThe only copy.\r\n"


def files_of(repo):
    """All that a write can change: the work tree, with its folders, and the private memories."""
    paths = [path for path in repo.root.rglob("*") if ".git" not in path.parts]
    paths += (repo.root / ".git/mdmem-private").rglob("*.md")
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mode) for path in paths}


@pytest.fixture
def noted(repo):
    repo.write("a.py", "def load():\n    return 1\n")
    repo.write("docs/guide.md", "# Guide\n\nHow we work.\n")
    repo.write(PATH, TEXT).chmod(0o600)
    repo.note("other", "Another.", files="[a.py]", stale_after="2020-01-01")
    repo.write(".git/mdmem-private/mine.md", "# Mine\n")
    entities = [{"type": "entity", "name": name, "entityType": "tool", "observations": ["Runs"]} for name in "AB"]
    repo.write(".git/graph.jsonl", "\n".join(map(json.dumps, entities)))
    repo.commit()
    repo.git("mv", "a.py", "b.py")
    repo.commit()
    return repo


WRITES = {
    "add": lambda store: store.add("New"),
    "edit": lambda store: store.edit(PATH, body="Gone."),
    "rewrite": lambda store: store.rewrite(PATH, "Gone.", was=store.read_source(PATH)),
    "remove": lambda store: store.remove(PATH),
    "remove a private one": lambda store: store.remove(".git/mdmem-private/mine.md"),
    "promote": lambda store: store.promote(".git/mdmem-private/mine.md"),
    "archive several": lambda store: store.archive_each([PATH, "memories/other.md"]),
    "fix": lambda store: store.check(fix=True),
    "triage": lambda store: store.settle("archive", [item.key for item in store.triage().items]),
    "init": lambda store: store.init(adopt=True),
    "dismiss": lambda store: store.dismiss("docs/guide.md", "expired"),
    "import": lambda store: store.import_from("mcp-memory", store.root / ".git/graph.jsonl"),
}


@pytest.mark.parametrize("name", WRITES)
def test_a_write_is_one_step_that_can_be_undone_and_made_again(noted, name):
    before = files_of(noted)
    WRITES[name](noted.store)
    after = files_of(noted)
    assert (after != before, noted.store.undo_list().total) == (True, 1)
    undone = noted.store.undo()
    assert (files_of(noted), noted.store.undo_list().total) == (before, 0)
    noted.store.undo(undone.redo)
    assert (files_of(noted), noted.store.undo_list().total) == (after, 1)


def test_undo_goes_further_back_each_time_and_survives_deleted_caches(repo):
    repo.write(PATH, "One.\n")
    for text in ("Two.", "Three."):
        repo.store.edit(PATH, body=text)
    repo.store.remove(PATH)
    for cache in repo.root.glob(".git/mdmem-*"):
        if cache.name != "mdmem-undo":
            shutil.rmtree(cache)
    listed = [(step.files[0].action, step.files[0].changed_since) for step in repo.store.undo_list().steps]
    assert listed == [("removed", False), ("edited", False), ("edited", False)]
    for text in ("Three.\n", "Two.\n", "One.\n"):
        repo.store.undo()
        assert repo.read(PATH) == text
    with pytest.raises(InvalidInputError, match="nothing to undo"):
        repo.store.undo()


def test_a_step_with_a_file_that_has_changed_since_is_refused_whole(noted):
    added = noted.store.add("Earlier").memory
    noted.store.archive_each([PATH, "memories/other.md"])
    noted.write(PATH, "By hand.\n")
    before = files_of(noted)
    with pytest.raises(InvalidInputError, match=f"{PATH} has changed since") as refusal:
        noted.store.undo()
    blocked, earlier = noted.store.undo_list().steps
    assert blocked.files[0].old_text in str(refusal.value)
    assert (Path(blocked.files[0].old_text).read_bytes(), files_of(noted)) == (TEXT.encode(), before)
    noted.store.undo(earlier.id[:6])
    assert not (noted.root / added.path).exists()
    with pytest.raises(NotFoundError, match="undone already"):
        noted.store.undo(earlier.id)


def test_a_write_that_git_has_reverted_does_not_take_the_one_before_it_along(noted):
    added = noted.store.add("Earlier").memory
    noted.store.edit(PATH, body="Gone.")
    noted.git("checkout", PATH)
    assert noted.store.undo().warnings == (f"{PATH} was already as before.",)
    assert [step.files[0].path for step in noted.store.undo_list().steps] == [added.path]


def test_several_calls_can_be_one_named_step(noted):
    store, step = noted.store.one_step()
    store.edit(PATH, body="Gone.")
    store.archive(PATH)
    later = noted.store.add("Later").memory
    noted.store.undo(step)
    assert (noted.read(PATH), (noted.root / later.path).exists()) == (TEXT, True)


def test_what_writes_nothing_is_no_step(noted):
    noted.store.restore(PATH)
    noted.store.import_from("mcp-memory", noted.root / ".git/graph.jsonl", dry_run=True)
    with pytest.raises(InvalidInputError):
        noted.store.edit(PATH, title=" ")
    assert noted.store.undo_list().total == 0


def test_a_change_that_an_editor_made_and_saved_is_undone(noted):
    store = EditorStore.around(noted.root, {noted.root / PATH: TEXT})
    store.edit(PATH, body="Gone.")
    noted.write(PATH, store.buffers[PATH])
    noted.store.undo()
    assert noted.read(PATH) == TEXT


def test_each_worktree_has_its_own_steps_and_all_have_the_private_ones(noted, tmp_path):
    noted.git("worktree", "add", "-q", tmp_path / "other")
    other = Repo(tmp_path / "other")
    noted.store.add("Mine too", private=True)
    there = noted.store.add("About code there", files=[str(other.root / "b.py")]).memory
    other.store.remove(PATH)
    assert (noted.store.undo_list().total, other.store.undo_list().total) == (2, 2)
    noted.store.undo()
    assert ((other.root / there.path).exists(), (other.root / PATH).exists()) == (False, False)


def test_a_copy_of_the_repository_undoes_only_in_itself(noted, tmp_path):
    noted.store.remove(PATH)
    copy = Repo(shutil.copytree(noted.root, tmp_path / "copy"))
    copy.store.undo()
    assert (copy.read(PATH), (noted.root / PATH).exists()) == (TEXT, False)


def test_undo_does_not_write_through_a_link_that_has_replaced_a_folder(repo, tmp_path):
    repo.write("memories/team/note.md", "Text.\n")
    repo.store.remove("memories/team/note.md")
    (repo.root / "memories/team").rmdir()
    (tmp_path / "outside").mkdir()
    (repo.root / "memories/team").symlink_to(tmp_path / "outside")
    with pytest.raises(InvalidInputError, match="has changed since"):
        repo.store.undo()
    assert list((tmp_path / "outside").iterdir()) == []


def test_a_removed_link_comes_back_as_a_link(noted):
    (noted.root / "memories/guide.md").symlink_to("../docs/guide.md")
    noted.store.remove("memories/guide.md")
    noted.store.undo()
    assert os.readlink(noted.root / "memories/guide.md") == "../docs/guide.md"


def test_old_texts_are_private_and_go_after_30_days(noted):
    noted.store.remove(PATH)
    journal = noted.root / ".git/mdmem-undo"
    kept = [journal, *journal.rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in kept} == {0o700, 0o600}
    for days, total in ((29, 1), (31, 0)):
        for path in kept:
            os.utime(path, (time.time() - days * 24 * 3600,) * 2)
        assert noted.store.undo_list().total == total
    noted.store.add("New")
    assert list(journal.rglob("*.md")) == []


def test_a_damaged_old_text_is_not_restored(noted):
    noted.store.edit(PATH, body="New.")
    Path(noted.store.undo_list().steps[0].files[0].old_text).write_text("Damaged")
    with pytest.raises(StorageError, match="damaged"):
        noted.store.undo()
    assert "New." in noted.read(PATH)


def test_undo_works_without_git(tmp_path):
    (tmp_path / "plain").mkdir()
    store = Store.open(tmp_path / "plain")
    memory = store.add("Note", "The only copy.").memory
    store.remove(memory.id)
    assert "cache" not in store.undo().step.files[0].old_text.removeprefix(str(tmp_path))
    assert store.get(memory.id).memory.body == "The only copy.\n"


def test_the_command_lists_and_undoes_and_never_prints_the_old_text(noted):
    before = files_of(noted)
    noted.run("setup", "cursor")
    noted.run("rm", PATH)
    removed, setup = noted.run("undo", "--list").stdout.splitlines()
    assert (removed.endswith(f"removed {PATH}"), setup.endswith("and 1 other file")) == (True, True)
    printed = noted.run("undo").stdout
    assert (printed.splitlines()[0], "only copy" in printed) == (f"Brought back {PATH}", False)
    assert {file["action"] for file in noted.json("undo")["files"]} == {"added"}
    assert files_of(noted) == before
