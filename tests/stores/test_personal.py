"""The user's own store, which answers in every repository."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mdmem import Store
from tests.agents.server.client import Process, tool_call
from tests.support import Repo


@pytest.fixture
def folder(home):
    return home / ".local/share/mdmem/personal"


@pytest.fixture
def other(tmp_path):
    return Repo.create(tmp_path / "other")


def test_it_answers_in_every_repository_and_outside_any(repo, other, folder, tmp_path):
    written = repo.json("add", "I indent with tabs", "--personal", "-m", "Always.")
    assert (written["store"], Path(written["path"]).parent) == ("personal", folder)
    assert repo.git("status", "--porcelain", "--ignored") == ""
    (tmp_path / "plain").mkdir()
    for place in (repo, other, Repo(tmp_path / "plain"), Repo(folder)):
        (hit,) = place.json("search", "tabs")["results"]
        assert (hit["id"], hit["store"], hit["path"]) == (written["id"], "personal", written["path"])
    assert "I indent with tabs [personal]" in other.run("search", "tabs").stdout
    assert "I indent with tabs [personal]" in other.run("context").stdout
    assert "personal (1)" in other.run("status").stdout


def test_a_repository_that_uses_no_other_store_makes_no_folder(repo, folder):
    repo.store.add("Cache rule")
    repo.store.undo()
    repo.store.add("Cache rule", private=True)
    assert "store" not in repo.json("search", "cache")["results"][0]
    assert not folder.parent.exists() and not list(repo.root.glob(".git/**/joined"))


def test_private_stays_in_its_clone(repo, other):
    repo.store.add("Only here", private=True)
    assert other.titles() == []
    assert "Choose one" in repo.run("add", "Both", "--private", "--personal", "-m", "x", status=1).stderr


def test_the_filter_chooses_among_stores(repo):
    repo.store.add("Tabs at work")
    repo.store.add("Tabs at home", personal=True)
    assert repo.titles("tabs", store="personal") == ["Tabs at home"]
    assert repo.titles("tabs", store="local") == ["Tabs at work"]
    assert len(repo.titles(store=["local", "personal"])) == 2
    assert "Use one of: local, personal" in repo.run("search", "tabs", "--store", "mine", status=1).stderr


def test_the_folder_may_be_a_git_repository_with_files_written_by_hand(repo, other, folder):
    carried = Repo.create(folder)
    carried.write("habits/review.md", b"\xef\xbb\xbf# Review before lunch\r\n\r\nSmall diffs.\r\n")
    carried.write("broken.md", "---\ntitle: [\n---\nText")
    carried.commit()
    found = repo.store.search("lunch")
    memory_id = found.hits[0].memory.id
    assert f"{folder}/broken.md" in found.warnings[0]
    assert other.store.edit(memory_id, add_tags=["habit"]).memory.id == memory_id
    assert repo.titles(tag="habit") == ["Review before lunch"]
    assert carried.git("status", "--porcelain") == "M habits/review.md"
    carried.store.add("Written in the folder itself")
    assert carried.titles("itself") == repo.titles("itself") == ["Written in the folder itself"]


def test_undo_covers_each_write_even_after_the_repository_has_moved(repo, tmp_path):
    store = repo.store
    memory = store.add("I indent with tabs", "First.", personal=True).memory
    before = Path(memory.path).read_bytes()
    store.edit(memory.id, body="Second.")
    store.promote(memory.id)
    store.undo()
    assert not list(repo.root.glob("memories/*.md"))
    store.remove(memory.id)
    (tmp_path / "deeper").mkdir()
    moved = Store.open(shutil.move(repo.root, tmp_path / "deeper"))
    assert [moved.undo().step.files[0].action for _ in range(2)] == ["removed", "edited"]
    assert Path(memory.path).read_bytes() == before
    moved.undo()
    assert not Path(memory.path).exists()


def test_writers_in_two_repositories_lose_no_edit(repo, other):
    memory_id = repo.store.add("Habits", personal=True).memory.id
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda n: (repo, other)[n % 2].store.edit(memory_id, add_tags=[f"t{n}"]), range(12)))
    assert len(repo.store.get(memory_id).memory.tags) == 12


def test_promote_shares_it_without_its_secrets(repo, other, folder):
    folder.mkdir(parents=True)
    (folder / "deploy.md").write_text(f"# Deploys\n\nUse ghp_{'a1B2' * 9}. <private>Ask Mum.</private>\n")
    written = repo.json("promote", repo.store.search("deploys").hits[0].memory.id)
    assert "store" not in written and not written["private"] and written["redacted"]
    assert "ghp_" not in repo.read(written["path"]) and "Mum" not in repo.read(written["path"])
    assert other.titles() == []


def test_it_replaces_a_shared_memory_for_its_owner_only(repo, other):
    old = repo.store.add("Indent with spaces").memory
    new = repo.store.add("Indent with tabs", personal=True, supersedes=[old.id]).memory
    hit = repo.store.get(old.id)
    assert (hit.state, [each.id for each in hit.replacements]) == ("current", [new.id])
    assert other.store.search("indent").warnings == () and other.store.status().problems == ()


def test_a_path_holds_in_its_own_project_and_a_glob_anywhere(repo, other):
    for place in (repo, other):
        place.write("src/app.py", "def run():\n    return 1\n")
        place.commit()
    repo.store.add("This app is slow", "`run` in src/app.py", personal=True, files=["src/app.py#run"])
    repo.store.add("I like type hints", personal=True, files=["**/*.py"])
    assert [hit.memory.title for hit in other.store.recall_files("src/app.py")] == ["I like type hints"]
    assert [hit.memory.title for hit in repo.store.why("src/app.py:2").memories] == [
        "This app is slow",
        "I like type hints",
    ]
    repo.write("src/app.py", "def start():\n    return 2\n")
    repo.commit()
    hits = repo.store.recall_files("src/app.py").hits
    assert [(hit.alerts, hit.ties[0].state) for hit in hits] == [((), "not checked")] * 2


def test_an_agent_saves_one_and_a_hook_offers_it_elsewhere(repo, other):
    with Process(repo) as server:
        server.send(tool_call(1, "save", title="Sign every release tag", personal=True))
        assert "mdmem/personal/" in json.dumps(server.receive())
    event = {"session_id": "s", "prompt": "sign the release tag"}
    assert "Sign every release tag [personal]" in other.run("hook", "prompt", stdin=json.dumps(event)).stdout
