import os
import shutil
import subprocess
import sys

import pytest

from mdmem import Store
from tests.settling import settle
from tests.support import IS_GIT_ODD, Repo

LONG = "A body with enough lines\n" + "".join(f"for git to follow it, number {n}\n" for n in range(10))


def counts(repo):
    report = repo.store.index()
    return {
        name: n for name in ("added", "modified", "deleted", "renamed", "unchanged") if (n := getattr(report, name))
    }


def test_the_report_follows_the_diff_between_two_commits(repo):
    for name in ("kept", "edited", "deleted", "moved"):
        repo.note(name, f"{name} {LONG if name == 'moved' else ''}")
    first = repo.commit()
    assert counts(repo) == {"added": 4}
    repo.note("edited", "new words")
    repo.note("new", "brand new")
    repo.git("rm", "-q", "memories/deleted.md", "memories/moved.md")
    repo.note("elsewhere/renamed", f"moved {LONG} and one more line")
    second = repo.commit()
    expected = {"added": 1, "modified": 1, "deleted": 1, "renamed": 1, "unchanged": 1}
    assert repo.json("index").items() >= (expected | {"from_commit": first, "to_commit": second}).items()
    assert counts(repo) == {"unchanged": 4}


def test_what_git_cannot_see_is_found_too(repo):
    file = repo.note("a", "alpha")
    repo.write(".gitignore", "ignored.md")
    repo.commit()
    assert repo.titles("alpha") == ["a"]
    before = file.stat()
    repo.note("a", "omega")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    repo.note("ignored", "omega too")
    assert (repo.titles("alpha"), repo.titles("omega")) == ([], ["a", "ignored"])
    repo.git("checkout", "--", ".")
    assert repo.titles("alpha") == ["a"]
    os.utime(file)
    assert counts(repo) == {"unchanged": 2}


def test_the_old_commit_may_be_gone(repo):
    repo.note("a", "alpha")
    repo.note("b", "beta")
    repo.commit()
    repo.store.index()
    repo.note("a", "omega")
    repo.git("commit", "-qam", "Amended", "--amend")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert counts(repo) == {"modified": 1, "unchanged": 1}


def test_a_file_that_names_no_date_gets_the_commit_that_added_it_and_only_then_its_mtime(repo):
    os.utime(repo.note("a", LONG), (1_600_000_000, 1_600_000_000))
    assert repo.store.list().hits[0].memory.created.timestamp() == 1_600_000_000
    repo.commit(date="2019-05-01T10:00:00+02:00")
    repo.git("mv", "memories/a.md", "memories/b.md")
    repo.commit()
    assert repo.store.list().hits[0].memory.created.isoformat() == "2019-05-01T10:00:00+02:00"


def test_a_date_without_a_zone_is_local_wherever_the_index_was_built(repo):
    repo.note("a", created="2026-03-01")
    for zone in ("AAA-12", "BBB+11"):
        assert repo.json("list", "--since", "2026-03-01", "--until", "2026-03-01", env={"TZ": zone})["total"] == 1


def test_every_markdown_file_counts_and_one_bad_file_blocks_no_other(repo):
    for path in ("api/notes.md", "web/notes.MD", "a.markdown", "b.mdx", "c.mdc", "api/README.md", "README.md", "d.txt"):
        repo.write(f"memories/{path}", "text")
    repo.write("memories/huge.md", "x" * 2_000_000)
    repo.note("broken", "text", title="Cache: eviction rules")
    found = repo.store.list()
    assert found.total == 7
    assert [warning.split(": ")[0] for warning in found.warnings] == ["memories/broken.md:2", "memories/huge.md:1"]
    assert repo.titles("eviction") == ["Cache: eviction rules"]


def test_reading_writes_nothing_that_git_sees(repo):
    repo.note("broken", "text", title="a: b")
    repo.note("plain", "text")
    repo.commit()
    watched = [*(repo.root / "memories").iterdir(), repo.root / ".git/index"]
    before = [(path.read_bytes(), path.stat().st_mtime_ns) for path in watched], repo.git("for-each-ref")
    store = repo.store
    store.search("text"), store.deep("text", history=True, branches=True), store.status(), store.index(rebuild=True)
    assert ([(path.read_bytes(), path.stat().st_mtime_ns) for path in watched], repo.git("for-each-ref")) == before
    assert repo.git("status", "--porcelain", "--ignored") == repo.git("fsck") == ""


def test_worktrees_have_their_own_index_and_share_private_memories(repo, tmp_path):
    repo.store.add("Shared")
    repo.commit()
    private = repo.store.add("Mine", private=True).memory
    repo.git("worktree", "add", "-q", tmp_path / "feature")
    tree = Repo(tmp_path / "feature")
    tree.store.add("Only there")
    assert set(tree.titles(project="shop")) == {"Shared", "Mine", "Only there"}
    assert set(repo.titles()) == {"Shared", "Mine"}
    assert (tree.root / tree.store.get(private.id).memory.path).is_file()
    assert (repo.root / ".git/worktrees/feature/mdmem-index").is_dir()


def test_a_repository_of_the_same_name_shares_nothing(repo, tmp_path):
    namesake = Repo.create(tmp_path / "elsewhere" / repo.root.name)
    repo.store.add("Shared")
    repo.store.add("Mine", private=True)
    namesake.store.add("Theirs")
    assert (set(repo.titles()), namesake.titles()) == ({"Shared", "Mine"}, ["Theirs"])


def test_a_shallow_clone_a_submodule_and_a_bare_repositorys_worktree(repo, tmp_path):
    repo.note("a", "alpha")
    repo.commit()
    repo.commit()
    shallow = repo.clone(tmp_path / "shallow", "--depth", "1")
    repo.clone(tmp_path / "bare.git", "--bare").git("worktree", "add", "-q", tmp_path / "tree", "main")
    outer = Repo.create(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repo.root, "inner")
    for place in (shallow, Repo(tmp_path / "tree"), Repo(outer.root / "inner")):
        assert [hit.review for hit in place.store.search("alpha")] == ["merged"]
        place.note("b", "alpha again")
        place.commit()
        assert place.store.search("alpha").total == 2


def test_a_repository_with_sha256_ids(tmp_path):
    repo = Repo(tmp_path)
    repo.git("init", "-q", "--object-format=sha256")
    for title in ("One", "Two"):
        repo.store.add(title)
        repo.commit()
        assert {hit.review for hit in repo.store.list()} == {"merged"}


def test_a_folder_without_git_keeps_its_index_in_the_users_cache(tmp_path, home):
    Store.open(tmp_path).init()
    Store.open(tmp_path / "memories").add("Cache rule")
    assert Store.open(tmp_path / "memories").search("cache").hits[0].review == "uncommitted"
    assert sorted(path.name for path in tmp_path.iterdir()) == [".mdmem.toml", "memories"]
    assert Store.open(tmp_path).status().index["path"].startswith(str(home))


def test_a_hook_of_another_repository_does_not_mislead_it(repo, tmp_path, monkeypatch):
    repo.note("a", LONG)
    repo.commit()
    repo.store.index()
    repo.git("mv", "memories/a.md", "memories/b.md")
    repo.note("b", LONG + "more")
    repo.commit()
    monkeypatch.setenv("GIT_DIR", str(Repo.create(tmp_path / "other").root / ".git"))
    assert counts(repo) == {"renamed": 1}
    assert repo.store.list().hits[0].review == "merged"


def test_the_index_may_be_deleted_under_an_open_store(repo):
    store = repo.store
    store.add("Cache rule")
    shutil.rmtree(repo.root / ".git/mdmem-index")
    assert (store.search("cache").total, store.search("cache").warnings) == (1, ())


def test_many_small_updates_leave_few_segments(repo):
    for number in range(40):
        repo.note(f"n{number}", "text")
        repo.store.index()
    assert len(list((repo.root / ".git/mdmem-index/worktree").glob("segment-*"))) <= 6
    assert repo.store.list().total == 40


@pytest.mark.skipif(IS_GIT_ODD, reason="only git can read reftable")
def test_a_search_of_an_unchanged_store_imports_nothing_heavy(repo):
    repo.write("a.py", "def f():\n    pass\n")
    repo.store.add("Cache rule", files=["a.py#f"])
    repo.commit()
    settle(repo)
    repo.run("search", "cache")
    script = (
        "import atexit, sys; known = set(sys.modules); sys.argv[1:] = ['search', 'cache']\n"
        "loaded = lambda: {name.split('.')[0] for name in sys.modules.keys() - known}\n"
        "atexit.register(lambda: print(*loaded(), file=sys.stderr))\n"
        "from mdmem.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.root, capture_output=True, text=True, check=True)
    loaded = {name for name in done.stderr.split() if not name.startswith(("_", "cython"))}
    assert "Cache rule" in done.stdout
    assert loaded - sys.stdlib_module_names == {"mdmem", "click", "whoosh", "Stemmer"}
    assert not loaded & {"subprocess", "sqlite3", "asyncio", "logging"}
