"""No setting or ref format of the user's changes what mdmem reads from git, or which git it starts."""

import os
import shutil
import subprocess

import pytest

from tests.support import IS_GIT_ODD, ODD_GIT_SETTINGS, Repo

QUESTIONS = (
    ("check",),
    ("review", "HEAD~3"),
    ("log", "tokenlife"),
    ("timeline",),
    ("why", "src/tokens.py#ttl"),
    ("deep", "tokens", "--history", "--branches"),
    ("search", "shorten", "--type", "commit"),
    ("list", "--at", "HEAD~1"),
    ("list",),
)


def test_the_answers_are_the_same_under_any_settings(repo, monkeypatch):
    repo.write("src/auth.py", "def ttl():\n    return 900\n\n\ndef old_name():\n    return 'größe'\n")
    repo.note("life", "See `old_name`.", id="tokenlife", title="Tokens live for 900 seconds", files="[src/auth.py]")
    repo.commit("Record")
    repo.git("switch", "-qc", "side")
    repo.store.add("Größe des Pools")
    repo.commit("Add a note")
    repo.git("switch", "-q", "main")
    repo.git("mv", "src/auth.py", "src/tokens.py")
    repo.commit("Move")
    repo.git("merge", "-q", "--no-commit", "side")
    repo.replace("src/tokens.py", "900", "75")
    repo.commit("Merge, and shorten the life of tokens")
    repo.replace("src/tokens.py", "old_name", "other")
    repo.commit("Rename")
    repo.store.add("Tokens are not committed yet")

    def answers():
        shutil.rmtree(repo.root / ".git/mdmem-index")
        return [(done.stdout, done.stderr) for each in QUESTIONS for done in [repo.run(*each, status=None)]]

    usual = answers()
    assert "high" in usual[1][0]
    assert [error for output, error in usual if not output] == []
    with (repo.root / ".git/config").open("a") as config:
        config.write(ODD_GIT_SETTINGS.read_text())
    for name in ("GIT_ICASE_PATHSPECS", "GIT_GLOB_PATHSPECS"):
        monkeypatch.setenv(name, "1")
    assert answers() == usual


def test_reftable_knows_the_default_branch_of_the_remote(repo, tmp_path):
    repo.commit()
    repo.git("switch", "-qc", "develop")
    memory = repo.store.add("Tokens live for 900 seconds").memory
    repo.commit()
    repo.git("clone", "-q", "--ref-format=reftable", repo.root, tmp_path / "clone", check=False)
    if not (tmp_path / "clone").exists() and not IS_GIT_ODD:
        pytest.skip("this git has no reftable")
    clone = Repo(tmp_path / "clone")
    assert clone.store.get(memory.id).review == "merged"
    assert "origin/develop" in clone.run("review").stdout
    clone.git("remote", "set-head", "origin", "main")
    assert clone.store.get(memory.id).review == "branch"


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
def test_a_git_in_the_clone_is_not_run(repo):
    repo.store.add("Tokens live for 900 seconds")
    repo.commit()
    repo.run("list")
    repo.commit()
    repo.write("git", "#!/bin/sh\necho > ran\n").chmod(0o755)
    for command in (["list"], ["list", "--at", "HEAD"]):
        assert "Tokens" in repo.spawn(*command, env={"PATH": f".::{os.environ['PATH']}"}).stdout
    assert not (repo.root / "ran").exists()


@pytest.mark.skipif(IS_GIT_ODD, reason="Jujutsu cannot read reftable")
@pytest.mark.skipif(not shutil.which("jj"), reason="Jujutsu is not installed")
def test_a_real_jujutsu_workspace(repo, tmp_path):
    memory = repo.store.add("Tokens live for 900 seconds").memory
    repo.commit()
    for arguments in (["git", "init", "--colocate"], ["workspace", "add", tmp_path / "second"]):
        subprocess.run(["jj", *arguments], cwd=repo.root, check=True, capture_output=True)
    assert repo.store.get(memory.id).review == "merged"
    done = Repo(tmp_path / "second").run("list")
    assert memory.title in done.stdout
    assert "second Jujutsu workspace" in done.stderr


@pytest.mark.parametrize(("marker", "advice"), [(".jj/repo", "git worktree"), (".jj/repo/store/type", "colocation")])
def test_a_jujutsu_workspace_without_git_says_so(tmp_path, marker, advice):
    folder = Repo(tmp_path / "second")
    folder.write(marker, "elsewhere")
    folder.note("rule", "Caches are per tenant.")
    assert advice in folder.run("list").stderr
    refusal = folder.run("review", status=1).stderr
    assert advice in refusal
    assert "git init" not in refusal


@pytest.mark.parametrize("typed", ["Src/Cafe\u0301.py", "SRC/CAF\u00c9.PY#ttl", "src/cafe\u0301.py:1-2"])
def test_a_tie_is_stored_as_git_spells_it(repo, typed):
    repo.write("src/caf\u00e9.py", "def ttl():\n    return 900\n")
    repo.commit()
    memory = repo.store.add("Tokens live for 900 seconds", files=[typed]).memory
    assert [tie.path for tie in memory.files] == ["src/caf\u00e9.py"]
    assert repo.titles(file="Src/Cafe\u0301.py") == [memory.title]


def test_the_tracked_name_wins_where_the_file_system_ignores_case(repo):
    repo.write("src/auth.py", "TTL = 900\n")
    repo.commit()
    repo.git("config", "core.ignoreCase", "true")
    (repo.root / "src/auth.py").rename(repo.root / "src/Auth.py")
    assert repo.store.add("Tokens", files=["src/Auth.py"]).memory.files[0].path == "src/auth.py"
