"""The rules of linked and personal stores."""

import pytest


@pytest.fixture
def bound(linked, org):
    org.note("eval", "It runs input.", id="noeval", title="No eval", files="['*.py']", forbid="eval($$$)")
    org.commit()
    linked.run("link", "--update")
    linked.write("a.py", "eval(text)\n")
    return linked


def test_a_linked_rule_applies_until_a_memory_here_supersedes_it(bound):
    store = bound.store
    assert [each.memory.store for each in store.review("HEAD").broken_rules] == ["org"]
    assert store.check().rules[0].total == store.rule_matches("noeval").total == 1
    assert store.rules_broken_by({"b.py": "eval(more)"})
    store.add("Our input is trusted", supersedes="noeval")
    review = store.review("HEAD")
    assert not review.broken_rules and [each.cause for each in review.weakened_rules] == ["superseded"]
    bound.commit()
    assert not store.review("HEAD").weakened_rules


def test_a_removed_link_is_shown(bound):
    bound.run("link", "--remove", "org")
    assert "unlinked, so any rules that it has no longer apply" in bound.run("review", "HEAD").stdout


def test_a_strict_review_fails_if_a_link_is_not_fetched(bound, tmp_path):
    clone = bound.clone(tmp_path / "clone")
    assert "its rules were not checked" in clone.run("review", "HEAD", "--strict", status=1).stdout


def test_a_personal_rule_binds_its_owner_and_its_paths_hold_in_one_project(linked, org):
    linked.write("src/a.py", "")
    linked.store.add("I never print", personal=True, forbid="print($$$)", files="*.py")
    assert linked.store.add("No input here", personal=True, forbid="input()", files="src").rule.files == 1
    texts = {"src/b.py": "print(1)\ninput()\n"}
    assert [len(each.store.rules_broken_by(texts)) for each in (linked, org)] == [2, 1]
    linked.write("src/b.py", texts["src/b.py"])
    assert [len(linked.store.review("HEAD", private=each).broken_rules) for each in (False, True)] == [0, 2]
