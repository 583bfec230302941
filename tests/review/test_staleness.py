import pytest

from mdmem import InvalidInputError


def states(repo, memory):
    return [(each.state, each.moved_to) for each in repo.store.get(memory.id).ties]


def test_only_confirm_stamps_anew(shop, rule):
    shop.replace("src/auth.py", "900", "3600")
    shop.store.edit(rule.id, append="More.", files=["src/auth.py#issue"], confidence="confirmed")
    shop.store.archive(rule.id)
    shop.store.restore(rule.id)
    shop.store.check(fix=True)
    assert states(shop, rule) == [("changed", None)]
    shop.commit()
    assert shop.store.confirm(rule.id).results[0].changed
    assert states(shop, rule) == [("unchanged", None)]
    assert shop.git("diff", "--numstat").split()[:2] == ["1", "1"]
    assert not shop.store.confirm(rule.id).results[0].changed


def test_confirm_follows_code_that_moved_and_changed(shop, rule):
    shop.git("mv", "src/auth.py", "src/tokens.py")
    shop.replace("src/tokens.py", "900", "3600")
    assert states(shop, rule) == [("changed", "src/tokens.py")]
    (written,) = shop.store.confirm(rule.id, rule.path).results
    assert (written.memory.files[0].path, written.memory.confidence) == ("src/tokens.py", "confirmed")
    assert states(shop, rule) == [("unchanged", None)]


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("memories/a.md", "---\nfiles: [gone.py]\n---\n", "gone.py is gone"),
        ("memories/a.md", "---\ntitle: a: b\n---\n", "broken frontmatter"),
        ("docs/a.md", "# Record\n", "include folder"),
    ],
)
def test_a_memory_that_cannot_be_confirmed_does_not_stop_the_rest(shop, rule, path, text, message):
    shop.write(".mdmem.toml", '[store]\ninclude = ["docs"]\n')
    shop.write(path, text)
    shop.commit()
    with pytest.raises(InvalidInputError, match=message):
        shop.store.confirm(path, rule.id)
    assert shop.git("diff", "--name-only") == rule.path


def test_a_tie_that_is_gone_does_not_stop_the_other_ties(shop):
    memory = shop.store.add("Both", files=["src/auth.py#issue", "src/api/orders.py#orders"]).memory
    shop.replace("src/auth.py", "900", "3600")
    shop.git("rm", "-rq", "src/api")
    assert "other ties were stamped" in shop.run("confirm", memory.id, status=1).stderr
    assert states(shop, memory) == [("unchanged", None), ("missing", None)]
    assert shop.store.get(memory.id).memory.confidence == "unverified"


def test_archive_and_edit_take_several_ids(shop):
    ids = [shop.store.add(title).memory.id for title in ("Queues", "Mail")]
    assert [each["tags"] for each in shop.json("edit", *ids, "--add-tag", "old")["results"]] == [["old"], ["old"]]
    assert "one memory at a time" in shop.run("edit", *ids, "--title", "Same", status=2).stderr
    assert "no memory" in shop.run("archive", *ids, "nosuchid", status=1).stderr
    assert len(shop.titles()) == 2
    assert shop.run("archive", *ids).stdout.count("Archived") == 2
    assert shop.titles() == []


def test_confirm_says_when_a_memory_is_still_expired(shop):
    memory = shop.store.add("Freeze", stale_after="2001-01-01").memory
    assert "stale_after" in shop.store.confirm(memory.id).warnings[0]


def test_the_stale_filter_takes_every_kind_but_an_edited_plain_file(shop, rule):
    shop.store.add("Expired", stale_after="2001-01-01")
    for title, tie in {"Moved": "app.yaml", "Missing": "src/api", "Edited file": "src/auth.py"}.items():
        shop.store.add(title, files=[tie])
    shop.replace("src/auth.py", "900", "3600")
    shop.git("mv", "app.yaml", "shop.yaml")
    shop.git("rm", "-rq", "src/api")
    assert set(shop.titles(stale=True)) == {rule.title, "Expired", "Moved", "Missing"}


@pytest.mark.parametrize("rewrite", ["amend", "rebase", "squash"])
def test_ties_outlive_their_commits_and_hold_in_a_shallow_clone(shop, rule, tmp_path, rewrite):
    shop.replace("app.yaml", "10", "20")
    pool = shop.store.add("Twenty connections", files=["app.yaml:2-4"]).memory
    shop.commit()
    if rewrite == "amend":
        shop.git("commit", "-q", "--amend", "-m", "Reworded")
    else:
        shop.git("switch", "-q", "main")
        shop.commit("Meanwhile")
        shop.git(*(("rebase", "main", "feature") if rewrite == "rebase" else ("merge", "--squash", "feature")))
    shop.git("mv", "src/auth.py", "src/tokens.py")
    shop.commit()
    clone = shop.clone(tmp_path / "clone", "--depth", "1")
    assert states(clone, pool) == [("unchanged", None)]
    assert states(clone, rule) == [("moved", "src/tokens.py")]
    assert clone.titles(file=["src/tokens.py"]) == [rule.title]


def test_the_diff_runs_from_the_last_confirmation_through_a_rename(shop, rule):
    shop.replace("src/auth.py", "900", "1800")
    shop.store.confirm(rule.id)
    confirmed = shop.commit()
    shop.git("mv", "src/auth.py", "src/tokens.py")
    shop.replace("src/tokens.py", "1800", "2700")
    shop.commit()
    shop.store.check(fix=True)
    shop.replace("src/tokens.py", "2700", "3600")
    shop.replace("src/tokens.py", "import time", "import os\nimport time")
    (code,) = shop.store.code_diffs(rule.id)
    assert (code.commit, code.line) == (confirmed, 6)
    assert code.diff.split("\n") == [
        "@@ -5,3 +6,3 @@",
        "     def issue(self, user):",
        "-        expires = time.time() + 1800",
        "+        expires = time.time() + 3600",
        "         return sign(user, expires)",
    ]


def test_a_span_and_removed_code_have_diffs_too(shop):
    memory = shop.store.add("Both", files=["app.yaml:2-4", "src/api/orders.py#orders", "src/auth.py#issue"]).memory
    shop.replace("app.yaml", "10", "20")
    shop.git("rm", "-q", "src/api/orders.py")
    span, removed = shop.store.code_diffs(memory.id)
    assert "-  size: 10\n+  size: 20" in span.diff
    assert removed.diff == "@@ -1,2 +0,0 @@\n-def orders():\n-    return []"


def test_without_the_old_code_the_state_is_known_and_the_diff_is_not(shop, rule, tmp_path):
    shop.replace("src/auth.py", "900", "3600")
    shop.commit()
    clone = shop.clone(tmp_path / "clone", "--depth", "1")
    assert "(changed): no diff, since git's history lacks" in clone.run("show", rule.id).stdout


def test_confirm_says_that_it_does_not_revive_a_superseded_memory(shop, rule):
    shop.store.add("Tokens last an hour", "Text.", supersedes=rule.id)
    assert "still superseded" in shop.store.confirm(rule.id).warnings[0]


def test_a_tie_is_replaced_by_another_in_the_same_file(shop):
    memory = shop.store.add("The pool is small", "Text.", files=["app.yaml:2-4"]).memory
    (tie,) = shop.store.edit(memory.id, remove_files=["app.yaml"], add_files=["app.yaml:3"]).memory.files
    assert tie.start == "size: 10"


@pytest.mark.parametrize("typed", ["../app.yaml:2-4", "auth.py#issue", "api"])
def test_a_tie_is_removed_as_it_was_typed(shop, typed):
    memory = shop.json("add", "Rule", "-m", "Text.", "--file", typed, "--file", "auth.py#revoke", cwd="src")
    shop.run("edit", memory["id"], "--remove-file", typed, cwd="src")
    assert [tie.symbol for tie in shop.store.get(memory["id"]).memory.files] == ["Tokens.revoke"]


def test_a_superseded_memory_leaves_the_list_of_stale_ones(shop, rule):
    shop.replace("src/auth.py", "900", "3600")
    shop.store.add("Tokens last an hour", "Text.", supersedes=rule.id, files=["src/auth.py#issue"])
    assert shop.titles(stale=True) == []
    assert shop.titles(stale=True, all=True) == [rule.title]


@pytest.mark.parametrize("typed", ["src/auth.py#Tokens.issue", "auth.py::issue", "src/auth.py:5-7"])
def test_a_tie_given_as_the_file_stands_for_its_file(shop, rule, typed):
    assert shop.titles(file=typed) == [rule.title]
    assert {event.title for event in shop.store.timeline(file=typed).events} == {"Start", rule.title}
