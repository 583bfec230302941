def test_a_period_is_counted_and_the_rest_is_not(repo):
    repo.write("src/auth.py", "")
    repo.store.add("Ancient caching rule", created="2020-01-01", tags=["old"])
    repo.commit("Long ago", date="2020-01-01T09:00")
    repo.store.add("Caching of tokens", type="decision", domain="auth", files=["src/auth.py"], tags=["jwt"])
    repo.write("src/cart.py", "")
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Today", "--author=Other Author <other@example.com>")
    repo.store.add("Cached prices went stale", type="bugfix", source="codex")
    repo.store.add("Shelved", status="archived")

    summary = repo.json("summary", "0", "days", "ago")
    assert (summary["memories"], summary["commits"]) == (2, 1)
    assert summary["types"] == {"bugfix": 1, "decision": 1}
    assert (summary["domains"], summary["files"], summary["sources"]) == ({"auth": 1}, {"src/auth.py": 1}, {"codex": 1})
    assert summary["authors"] == {"(uncommitted)": 1, "Other Author": 1}
    assert (summary["commit_authors"], summary["commit_files"]) == ({"Other Author": 1}, {"src/cart.py": 1})
    assert [(topic[:4], count) for topic, count in summary["topics"].items()] == [("cach", 2), ("jwt", 1)]
    assert repo.run("summary", "all time").stdout.startswith("All time: 3 memories, 2 commits\nTypes: ")


def test_an_empty_period_and_an_unknown_one(repo):
    assert repo.run("summary", "yesterday").stdout == "Yesterday: 0 memories, 0 commits\n"
    assert "last week" in repo.run("summary", "fortnight", status=1).stderr


def test_status_lists_the_words_in_use(repo):
    repo.store.add("One", type="decision", tags=["jwt"], domain="backend/auth")
    repo.store.add("Two", tags=["jwt"], domain="backend/jobs")
    text = repo.run("status").stdout
    assert "decision (1)" in text and "jwt (2)" in text and "backend (2)\n    auth (1)\n    jobs (1)" in text
