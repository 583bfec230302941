"""`index --pulls`: pages, limits and errors, through the real `gh`."""

import os
import shutil

import pytest

from mdmem import Store

LIMITED = (
    200,
    {"X-RateLimit-Remaining": 0},
    {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]},
)
SLOW_DOWN = (403, {"Retry-After": 0}, {"message": "You have exceeded a secondary rate limit."})
BAD_GATEWAY = (502, {}, "<html>Bad gateway</html>")


@pytest.fixture
def seven(github):
    for number in range(1, 8):
        github.merge(number, f"Change {number}", f"Reason {number}.")
    return github


def read(repo):
    return sorted(int(hit.memory.id[3:]) for hit in repo.store.list(store="pulls", limit=99))


def page(nodes, cursor):
    found = {"totalCount": 7, "nodes": nodes, "pageInfo": {"hasNextPage": True, "endCursor": cursor}}
    return 200, {}, {"data": {"repository": {"pullRequestTemplates": None, "pullRequests": found}}}


def test_it_pages_with_progress_and_then_reads_only_what_changed(repo, seven):
    steps = []
    report = Store.open(repo.root, progress=lambda *step: steps.append(step)).index(pulls=True)
    assert (report.pulls.read, report.pulls.error, read(repo)) == (7, None, [*range(1, 8)])
    assert [step[1:] for step in steps if "pull" in step[0]] == [(3, 7), (6, 7), (7, 7)]
    seven.merge(2, "Change 2", "A better reason.")
    seven.requests.clear()
    assert "1 new or changed, 7 in all" in repo.run("index", "--pulls").stdout
    assert len(seven.requests) == 1 and repo.titles("better") == ["Change 2 (#2)"]
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_repository_without_pull_requests(repo, github):
    assert repo.json("index", "--pulls")["pulls"]["total"] == 0
    assert repo.store.search("anything").warnings == ()


@pytest.mark.parametrize(
    ("faults", "said"),
    [
        ([LIMITED], "rate limit is reached until"),
        ([(429, {"Retry-After": 3000}, {"message": "Slow down"})], "rate limit is reached until"),
        ([BAD_GATEWAY] * 2, "HTTP 502"),
        ([(200, {}, {"errors": [{"type": "FORBIDDEN", "message": "Resource not accessible"}]})], "not accessible"),
        ([page([{"number": 1}], "6")], "does not follow its schema"),
        ([page([], "3")], "no further page"),
    ],
)
def test_it_keeps_what_it_has_and_goes_on_where_it_stopped(repo, seven, faults, said):
    seven.faults = [None, *faults]
    assert said in repo.run("index", "--pulls", status=1).stderr
    assert read(repo) == [5, 6, 7] and "not all pull requests" in repo.run("search", "reason").stderr
    seven.merge(8, "Change 8")
    seven.requests.clear()
    repo.run("index", "--pulls")
    assert seven.requests[0]["after"] == "3" and read(repo) == [*range(1, 9)]


def test_it_gets_past_a_short_limit_a_heavy_page_and_an_empty_one(repo, seven):
    seven.faults = [SLOW_DOWN, BAD_GATEWAY, page([None], "0")]
    repo.run("index", "--pulls")
    assert [each["size"] for each in seven.requests[:3]] == [3, 3, 2] and len(read(repo)) == 7


def test_a_cursor_that_the_host_has_forgotten_starts_the_pass_again(repo, seven):
    seven.faults = [None, LIMITED, (200, {}, {"errors": [{"type": "INVALID_CURSOR_ARGUMENTS", "message": "Invalid"}]})]
    repo.run("index", "--pulls", status=1)
    repo.run("index", "--pulls")
    assert len(read(repo)) == 7


def test_it_leaves_some_of_the_limit_to_the_user(repo, seven):
    seven.remaining = 50
    assert "rate limit" in repo.run("index", "--pulls", status=1).stderr
    assert len(seven.requests) == 1


@pytest.mark.parametrize("token", ["", "expired"])
def test_without_a_login_it_says_what_to_do(repo, github, monkeypatch, token):
    monkeypatch.setenv("GH_TOKEN", token)
    assert "gh auth login" in repo.run("index", "--pulls", status=1).stderr


def test_without_a_remote_it_says_what_to_do(repo, github):
    repo.git("remote", "remove", "origin")
    assert "a remote is on GitHub" in repo.run("index", "--pulls", status=1).stderr


def test_without_gh_it_says_what_to_do(repo, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    os.symlink(shutil.which("git"), tmp_path / "bin/git")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "Install it" in repo.run("index", "--pulls", status=1).stderr
    assert "mdmem index --pulls" in repo.run("search", "x", "--store", "pulls").stderr
