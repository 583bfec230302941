import pytest

from mdmem import NotFoundError


def actions(repo, reference):
    return [entry.action for entry in repo.store.log(reference).commits]


def test_who_did_what_and_when(shop, rule, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Second Author")
    shop.store.edit(rule.id, append="More.")
    edited = shop.commit("Say more", date="2026-03-04T05:06:07+01:00")
    shop.git("mv", rule.path, "memories/tokens.md")
    shop.commit()
    for step in (shop.store.confirm, shop.store.archive, shop.store.restore):
        step(rule.id)
        shop.commit()
    log = shop.store.log(rule.id)
    assert actions(shop, rule.id) == ["restored", "archived", "confirmed", "renamed", "edited", "added"]
    assert log.commits[3].old_path == rule.path
    assert log.commits[4][:4] == (edited, "2026-03-04T05:06:07+01:00", "Second Author", "Say more")
    assert (log.commits[5].author, log.review, log.chain) == ("Test Author", "branch", ())


@pytest.mark.parametrize("committed", [True, False])
def test_the_id_is_followed_where_git_sees_no_likeness(shop, rule, committed):
    (shop.root / rule.path).unlink()
    shop.note("new", "Quite other words. " * 40, id=rule.id)
    if committed:
        shop.commit()
    assert actions(shop, rule.id) == ["edited"] * committed + ["added"]
    assert shop.store.log(rule.id).commits[-1].path == rule.path


def test_a_file_with_no_id_is_followed_through_renames(shop):
    shop.note("a", "# Queues\n\nJobs go through SQS.")
    shop.commit()
    shop.git("mv", "memories/a.md", "memories/b.md")
    assert actions(shop, "memories/b.md") == ["added"]
    shop.commit()
    assert actions(shop, "memories/b.md") == ["renamed", "added"]


@pytest.mark.parametrize("original", ["kept", "deleted"])
def test_a_lookalike_does_not_inherit_a_past(shop, rule, original):
    shop.write("memories/twin.md", shop.read(rule.path).replace(rule.id, "t" * 12))
    if original == "deleted":
        shop.store.remove(rule.id)
    commit = shop.commit()
    assert [(entry.action, entry.commit) for entry in shop.store.log("t" * 12).commits] == [("added", commit)]
    assert actions(shop, rule.id) == ["deleted"] * (original == "deleted") + ["added"]


def test_a_deleted_memory_has_a_log_and_keeps_it_when_it_comes_back(shop, rule):
    shop.git("mv", rule.path, "memories/tokens.md")
    shop.commit()
    shop.store.remove(rule.id)
    shop.commit()
    log = shop.store.log(rule.id[:6])
    assert (log.review, log.memory.path) == ("deleted", "memories/tokens.md")
    assert actions(shop, rule.id) == ["deleted", "renamed", "added"]
    shop.git("revert", "--no-edit", "HEAD")
    assert actions(shop, rule.id) == ["added", "deleted", "renamed", "added"]
    with pytest.raises(NotFoundError, match="no memory has the id"):
        shop.store.log("zzzzzzzzzzzz")


def test_a_reused_name_starts_a_new_log(shop):
    for memory_id in ("a" * 12, "b" * 12):
        shop.git("rm", "-q", "--ignore-unmatch", "memories/rule.md")
        shop.commit()
        shop.note("rule", "Text", id=memory_id)
        shop.commit()
    assert actions(shop, "b" * 12) == ["added"]


def test_the_chain_of_reversals_is_the_same_from_any_link(shop, rule):
    second = shop.store.add("An hour", supersedes=rule.id).memory
    commit = shop.commit()
    third = shop.store.add("A day", supersedes=second.id).memory
    for memory in (rule, second, third):
        chain = shop.store.log(memory.id).chain
        assert [(link.memory.id, link.superseded) for link in chain] == [
            (rule.id, True),
            (second.id, True),
            (third.id, False),
        ]
    assert (chain[1].added.commit, chain[2].added) == (commit, None)


def test_what_git_has_not_seen(repo):
    draft, private = (repo.store.add("Rule", private=private).memory for private in (False, True))
    logs = [repo.store.log(memory.id) for memory in (draft, private)]
    assert [(log.review, log.commits) for log in logs] == [("uncommitted", ()), ("private", ())]


def test_a_shallow_clone_says_that_the_log_may_be_cut(shop, rule, tmp_path):
    shop.commit()
    assert "git fetch --unshallow" in shop.clone(tmp_path / "clone", "--depth", "1").store.log(rule.id).warnings[0]
