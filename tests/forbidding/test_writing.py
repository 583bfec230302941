"""Saving a rule."""

import pytest

from mdmem import InvalidInputError


def test_saving_shows_what_matches_today(shop):
    done = shop.run("add", "No imports of time", "-m", "Use the clock.", "--forbid", "import time")
    assert "2 matches in the 2 files" in done.stderr and "app/jobs.py:1: import time" in done.stderr
    done = shop.run("add", "No naps", "-m", "None.", "--forbid-text", "nap", "--status", "proposed")
    assert "0 matches" in done.stderr and "enforces nothing while it is proposed" in done.stderr
    assert shop.json("edit", "nosleep", "--file", "tools")["rule"]["matches"][0]["path"] == "tools/wait.py"
    assert "rule" not in shop.json("edit", "nosleep", "--add-tag", "jobs")


@pytest.mark.parametrize(
    "given",
    [
        {"forbid": "time.sleep("},
        {"forbid": "never sleep here"},
        {"forbid": "$$$"},
        {"forbid": " "},
        {"forbid_text": "[a"},
        {"forbid_text": "a" * 600},
        {"forbid_text": "ghp_" + "a1B2" * 9},
        {"forbid": "f()", "forbid_except": "../other"},
        {"extra": {"forbid": ["f("]}},
        {"body": "---\ntype: decision\nforbid: [f(]\n---\nText"},
    ],
)
def test_an_unusable_pattern_is_refused_and_nothing_is_written(shop, given):
    with pytest.raises(InvalidInputError, match="not saved: the"):
        shop.store.add("A rule", files="app", **given)
    with pytest.raises(InvalidInputError, match="not saved: the"):
        shop.store.edit("nosleep", **given)
    assert shop.git("status", "--porcelain") == ""


def test_an_edit_replaces_one_kind_of_pattern_and_leaves_the_other_items_as_they_are(shop):
    shop.replace("memories/sleep.md", "time.sleep($$$)", "'time.sleep($$$)'  # the usual one")
    before = shop.read("memories/sleep.md")
    shop.run("edit", "nosleep", "--forbid-text", "a, b: #c ", "--except", "app/jobs.py")
    assert shop.json("show", "nosleep")["results"][0]["forbid"] == [
        {"pattern": "time.sleep($$$)"},
        {"text": "a, b: #c ", "except": ["app/jobs.py"]},
    ]
    assert "forbids text: a, b: #c  (except in app/jobs.py)\n" in shop.run("show", "nosleep").stdout
    assert "no longer forbids `a, b: #c `" in shop.run("edit", "nosleep", "--forbid-text", "").stderr
    assert shop.read("memories/sleep.md") == before
    assert shop.store.edit("nosleep", forbid_except="app/jobs.py").rule.total == 0
    shop.run("edit", "nosleep", "--forbid", "")
    assert "forbid" not in shop.read("memories/sleep.md")


def test_a_successor_is_told_that_it_does_not_inherit_the_patterns(shop):
    written = shop.store.add("Sleeping is fine", supersedes="nosleep")
    assert not written.memory.forbid and "are not inherited" in written.warnings[0]
