"""What check, review, confirm, log and the searches of git's past print."""

import re


def test_check_prints_path_line_level_message(shop, rule):
    shop.note("cache", "Text", type="note", title="Cache: eviction rules")
    shop.git("mv", "src/auth.py", "src/tokens.py")
    done = shop.run("check", status=1, cwd="src")
    assert [re.match(r"(.+?):(\d+): (\w+): \w", line).group(1, 3) for line in done.stdout.splitlines()] == [
        (rule.path, "warning"),
        ("memories/cache.md", "error"),
    ]
    assert done.stderr == (
        "Checked 2 memories: 1 error, 1 warning. "
        "Compared 1 claim with the code; 4 lines could not be checked: see `mdmem audit`.\n"
    )
    shop.replace("memories/cache.md", "Cache:", "Cache")
    assert shop.json("check", "--strict", status=1)["findings"][0]["rule"] == "stale-tie"
    fixed = shop.run("check", "--fix", "--strict").stdout
    assert fixed == f"{rule.path}:7: fixed: src/auth.py is now src/tokens.py\n"


def test_review_gives_the_most_urgent_first_in_every_format(shop, rule, tmp_path):
    pool = shop.store.add("Ten connections", files=["app.yaml:2-4"]).memory
    shop.store.add("No queries in handlers", type="anti_pattern", files=["src/api"])
    shop.git("branch", "-f", "main", shop.commit())
    shop.replace("app.yaml", "10", "20")
    shop.write("src/api/users.py", "users = []\n")
    shop.store.add("An hour", "See mdmem://zzzzzzzzzzzz.", supersedes=rule.id)

    terminal = shop.run("review").stdout
    titles = re.findall(r"(?m)^(\w.*) \(1\)$", terminal)
    assert [title.split()[0] for title in titles] == ["Code", "Reversed", "Memories", "Standing", "New"]
    assert 'app.yaml at "pool:" (changed)' in terminal
    assert f"mdmem confirm {pool.id}" in terminal

    markdown = shop.run("review", "main", "--format", "markdown").stdout
    assert re.findall(r"(?m)^### (.*) \(1\)$", markdown) == titles
    summary = tmp_path / "summary.md"
    summary.write_text("An earlier step\n")
    github = shop.run("review", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)}).stdout
    assert github.startswith("::warning file=app.yaml,line=2,")
    assert summary.read_text() == f"An earlier step\n\n{markdown}"
    assert shop.json("review", "--strict", status=1)["stale"][0]["files"][0]["state"] == "changed"


def test_review_does_not_advise_confirming_code_that_is_gone(shop, rule):
    assert "touches no memory" in shop.run("review", "--strict").stdout
    shop.git("rm", "-q", "src/auth.py")
    report = shop.run("review").stdout
    assert "is missing\n      Tie it to other code" in report
    assert "confirm" not in report


def test_every_format_carries_the_state_of_ties_until_confirmed(shop, rule):
    shop.store.edit(rule.id, stale_after="2001-01-01")
    shop.replace("src/auth.py", "900", "3600")
    for form in ("index", "full", "vimgrep"):
        printed = shop.run("search", "tokens", "--stale", "--format", form).stdout
        assert "src/auth.py#Tokens.issue (changed)" in printed
        assert "[stale since 2001-01-01]" in printed
    assert "+ 3600" in shop.json("show", rule.id)["results"][0]["code_diffs"][0]["diff"]
    assert shop.run("confirm", rule.id[:6]).stdout == f"Confirmed {rule.id} {rule.path} (1 tie stamped)\n"


def test_log_prints_commits_and_reversals(shop, rule):
    new = shop.store.add("An hour", supersedes=rule.id).memory
    commit = shop.commit("Reverse \x1b[2Jit", date="2026-03-04T05:06:07+01:00")
    printed = shop.run("log", new.id).stdout
    assert f"{commit[:10]}  2026-03-04 05:06  added by Test Author: Reverse \ufffd[2Jit" in printed
    assert re.search(rf"\n  {rule.id} .*\(superseded, .*\n\* {new.id} .*\(current, ", printed)


def test_hits_from_the_past_and_from_branches_are_labelled_with_their_commit(shop, rule):
    gone = shop.store.add("Tokens were kept in memcached").memory
    first = shop.git("rev-parse", "HEAD")
    second = shop.commit()
    shop.store.remove(gone.id)
    shop.store.edit(rule.id, title="Tokens expire soon")
    third = shop.commit()
    history = shop.run("deep", "tokens", "--history").stdout
    assert f"{gone.title} [deleted, {second[:10]}]" in history
    assert f"{rule.title} [earlier wording, {first[:10]}]" in history
    assert gone.title in shop.run("search", "memcached", "--at", second[:8]).stdout
    shop.git("switch", "-q", "main")
    branches = shop.run("deep", "tokens", "--branches").stdout
    assert f"Tokens expire soon [branch feature, {third[:10]}]" in branches
    assert gone.title not in branches
    assert shop.git("status", "--porcelain", "--ignored") == shop.git("fsck", "--no-dangling") == ""


def test_the_past_of_a_shallow_clone_is_a_gap_not_an_absence(shop, rule, tmp_path):
    shop.commit()
    clone = shop.clone(tmp_path / "clone", "--depth", "1")
    assert "shallow" in clone.run("deep", "tokens", "--history").stderr
    assert "fetch it first" in clone.run("search", "tokens", "--at", "HEAD~1", status=1).stderr


def test_outside_git_check_works_and_the_record_says_why_not(shop, rule):
    (shop.root / ".git").rename(shop.root.parent / "elsewhere")
    shop.replace("src/auth.py", "900", "3600")
    assert "has changed" in shop.run("check").stdout
    for arguments in (("log", rule.id), ("review",)):
        assert "needs a git repository" in shop.run(*arguments, status=1).stderr
