import os
import subprocess

import pytest

from mdmem.git import commits
from mdmem.git.invocation import NEUTRAL_SETTINGS, as_options
from mdmem.git.repo import find_repo


@pytest.fixture
def repo(tmp_path):
    subprocess.run(["git", "init", "-q", "-b", "main", tmp_path], check=True)
    return find_repo(tmp_path)


def commit(repo, subject, files, author="Ann"):
    for path, text in files.items():
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / path).write_text(text)
    repo.run("add", "-A")
    identity = ["-c", f"user.name={author}", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    arguments = ["commit", "-q", "--allow-empty", "--allow-empty-message", "--date=@1700000000", "-m", subject]
    subprocess.run(
        ["git", *as_options(NEUTRAL_SETTINGS), *identity, *arguments], cwd=repo.root, env=environment, check=True
    )
    return repo.head()


def test_a_repository_without_commits_has_only_its_untracked_files(repo):
    (repo.root / "a.py").write_text("")
    assert commits.list_commits(repo) == []
    assert commits.first_authors(repo, ["memories"]) == {}
    assert commits.branch_changes(repo, None) == ["a.py"]


def test_history_follows_a_rename(repo):
    first = commit(repo, "Add é", {"m/old name.md": "some text\n" * 5, "b.py": ""})
    empty = commit(repo, "", {})
    repo.run("mv", "m/old name.md", "m/新.md")
    renamed = commit(repo, "Rename", {}, author="Bo")
    assert [one.id for one in commits.list_commits(repo)] == [renamed, empty, first]
    assert [one.id for one in commits.list_commits(repo, "m/新.md")] == [renamed, first]
    assert commits.find_commit(repo, "HEAD~2")[:4] == (first, 1700000000, "Ann", "Add é")
    assert commits.find_commit(repo, "--all") is None
    assert commits.first_authors(repo, ["m"]) == {"m/新.md": ("Ann", "a@example.com")}
    assert commits.changed_paths(repo, [first, empty]) == {first: ["b.py", "m/old name.md"], empty: []}


def test_a_branch_changes_what_it_committed_and_what_is_not_yet_committed(repo):
    commit(repo, "Start", {"a.py": "", "b.py": "", "c.py": ""})
    repo.run("branch", "feature")
    commit(repo, "Elsewhere", {"c.py": "main"})
    repo.run("switch", "-q", "feature")
    commit(repo, "Work", {"a.py": "changed"})
    (repo.root / "b.py").write_text("changed")
    assert commits.branch_changes(repo, repo.commit_of("main")) == ["b.py", "a.py"]
