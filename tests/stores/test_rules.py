"""A linked store's forbidden patterns bind this repository. Personal ones never reach a review."""

import pytest


@pytest.fixture
def bound(linked, org):
    org.note("tls", id="tls000000001", title="Always verify TLS", forbid="[{text: 'verify=False'}]")
    org.commit()
    linked.store.update_links()
    linked.git("switch", "-qc", "work")
    linked.write("app.py", "get(url, verify=False)\nprint(url)\n")
    linked.commit()
    return linked


def test_a_linked_rule_fails_the_review_until_a_local_memory_supersedes_it(bound):
    text = bound.run("review", "main", "--strict", status=1).stdout
    assert "Always verify TLS" in text and "app.py:1" in text
    bound.store.add("Our test server has no certificate", supersedes=["tls000000001"])
    assert "app.py:1" not in bound.run("review", "main", "--strict").stdout


def test_a_strict_review_does_not_pass_over_rules_that_it_lacks(bound, tmp_path):
    clone = bound.clone(tmp_path / "clone")
    done = clone.run("review", "origin/main", "--strict", status=1)
    assert "mdmem link --update" in done.stdout + done.stderr
    clone.run("review", "origin/main")


def test_a_personal_rule_is_not_in_a_review(bound):
    bound.store.add("I never print", personal=True, forbid=["print($$$)"])
    done = bound.run("review", "main", "--json")
    assert "Always verify TLS" in done.stdout and "never print" not in done.stdout + done.stderr


def test_a_change_that_ends_a_linked_rule_is_shown(bound):
    bound.store.add("We differ", supersedes=bound.store.check().rules[0].memory.id)
    assert [each.cause for each in bound.store.review("HEAD").weakened_rules] == ["superseded"]
    bound.commit()
    assert not bound.store.review("HEAD").weakened_rules
    bound.run("link", "--remove", "org")
    assert "unlinked, so any rules that it has no longer apply" in bound.run("review", "HEAD").stdout


def test_a_personal_rules_globs_hold_anywhere_and_its_paths_in_one_project(linked, org):
    linked.write("src/a.py", "")
    linked.store.add("I never print", personal=True, forbid="print($$$)", files="*.py")
    linked.store.add("No input here", personal=True, forbid="input()", files="src")
    texts = {"src/b.py": "print(1)\ninput()\n"}
    assert [len(each.store.rules_broken_by(texts)) for each in (linked, org)] == [2, 1]
