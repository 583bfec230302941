import re
import shlex

import pytest

from mdmem import InvalidInputError

GROUPS = ("stale", "reversals", "changes", "standing", "findings")
TOKEN = "ghp" + "_" + "q7Zk2Lw9Xb4Nc8Vd1Rf6Tg3Yh5Uj0Pm4Ae8B"


def counts(repo, base=None):
    review = repo.store.review(base)
    return {group: len(getattr(review, group)) for group in GROUPS if getattr(review, group)}


def on_main(repo, *arguments, **options):
    """Add a memory to the base of `feature`."""
    memory = repo.store.add(*arguments, **options).memory
    repo.git("branch", "-f", "main", repo.commit())
    return memory


@pytest.mark.parametrize("committed", [True, False])
def test_altered_code_is_reported_once_with_its_diff(shop, rule, committed):
    shop.replace("src/auth.py", "900", "3600")
    if committed:
        shop.commit()
    status = shop.git("status", "--porcelain")
    ((memory, (code,)),) = shop.store.review().stale
    assert (memory.id, code.status.state, code.line) == (rule.id, "changed", 5)
    assert "-        expires = time.time() + 900\n+        expires = time.time() + 3600" in code.diff
    assert counts(shop) == {"stale": 1}
    assert shop.git("status", "--porcelain") == status


@pytest.mark.parametrize(
    "tie", ["src/api/orders.py#orders", "src/api/orders.py:1-2", "src/api/orders.py", "src/api/**"]
)
def test_removed_code_is_reported(shop, rule, tie):
    on_main(shop, "Orders", files=[tie])
    shop.git("rm", "-rq", "src/api")
    ((memory, (code,)),) = shop.store.review().stale
    assert (memory.title, code.status.state) == ("Orders", "missing")


@pytest.mark.parametrize(
    ("update", "expected"),
    [
        (lambda store, rule: store.confirm(rule.id), {"changes": 1}),
        (lambda store, rule: store.archive(rule.id), {"changes": 1}),
        (lambda store, rule: store.remove(rule.id), {"changes": 1}),
        (lambda store, rule: store.add("An hour", supersedes=rule.id), {"reversals": 1, "changes": 1}),
        (lambda store, rule: store.edit(rule.id, title="An hour"), {"changes": 1}),
        (lambda store, rule: store.edit(rule.id, add_tags=["auth"]), {"stale": 1, "changes": 1}),
        (lambda store, rule: store.add("An hour", supersedes=rule.id, private=True), {"stale": 1}),
    ],
    ids=["confirm", "archive", "remove", "supersede", "reword", "only a tag", "only in private"],
)
def test_what_counts_as_updating_the_memory(shop, rule, update, expected):
    shop.replace("src/auth.py", "900", "3600")
    update(shop.store, rule)
    assert counts(shop) == expected


def test_a_confirmation_does_not_cover_later_edits(shop, rule):
    shop.replace("src/auth.py", "900", "1800")
    shop.store.confirm(rule.id)
    shop.replace("src/auth.py", "1800", "3600")
    assert counts(shop) == {"stale": 1, "changes": 1}


def test_a_move_is_a_finding_and_fixing_its_path_hides_no_change(shop, rule):
    shop.git("mv", "src/auth.py", "src/tokens.py")
    assert counts(shop) == {"standing": 1, "findings": 1}
    shop.replace("src/tokens.py", "900", "3600")
    assert counts(shop) == {"stale": 1}
    shop.store.check(fix=True)
    assert counts(shop) == {"stale": 1, "changes": 1}


def test_a_change_is_not_blamed_for_what_was_wrong_before(shop, rule):
    shop.replace("src/auth.py", "900", "1800")
    shop.note("broken", "Text", title="a: b")
    shop.git("branch", "-f", "main", shop.commit())
    shop.replace("src/auth.py", "delete", "drop")
    assert counts(shop) == {"standing": 1}
    shop.replace("src/auth.py", "1800", "3600")
    assert "-        expires = time.time() + 1800" in shop.store.review().stale[0].code[0].diff


def test_a_tie_with_no_hash_is_compared_with_the_base(shop, rule):
    shop.note("revoke", "Revoking deletes.", files="[{path: src/auth.py, symbol: Tokens.revoke}]")
    shop.git("branch", "-f", "main", shop.commit())
    shop.replace("src/auth.py", "delete", "drop")
    assert [each.memory.path for each in shop.store.review().stale] == ["memories/revoke.md"]


def test_the_comparison_is_with_the_merge_base(shop, rule):
    start = shop.git("rev-parse", "HEAD")
    shop.git("switch", "-q", "main")
    shop.replace("src/auth.py", "900", "3600")
    shop.store.add("Meanwhile")
    shop.commit()
    shop.git("switch", "-q", "feature")
    assert (shop.store.review().merge_base, counts(shop)) == (start, {})
    assert counts(shop, "HEAD~1") == {"changes": 1}


def test_a_reversal_shows_old_beside_new_and_leaves_the_old_file_alone(shop, rule):
    shop.store.add("An hour", "Phones sleep.", why="Refresh storms.", supersedes=rule.id)
    shop.commit()
    ((old, new),) = shop.store.review().reversals
    assert (old.title, old.why) == (rule.title, "A leaked token stayed usable.")
    assert (new.title, new.what, new.why) == ("An hour", "Phones sleep.", "Refresh storms.")
    assert shop.git("diff", "main", "--", rule.path) == ""
    shop.git("branch", "-f", "main")
    assert counts(shop) == {}


def test_each_change_to_a_memory_names_its_author(shop, rule):
    edited, archived, deleted, renamed = (on_main(shop, title) for title in ("Queues", "Caches", "Mail", "Logs"))
    shop.store.edit(edited.id, append="More.")
    shop.store.archive(archived.id)
    shop.store.remove(deleted.id)
    shop.git("mv", renamed.path, "memories/logs.md")
    shop.store.add("I like tabs")
    shop.commit()
    shop.store.add("Draft")
    shop.store.add("Mine", private=True)
    assert {each.memory.title: (each.action, each.author) for each in shop.store.review().changes} == {
        "Queues": ("edited", "Test Author"),
        "Caches": ("archived", "Test Author"),
        "Mail": ("deleted", "Test Author"),
        "Logs": ("renamed", "Test Author"),
        "I like tabs": ("added", "Test Author"),
        "Draft": ("added", None),
    }


def test_a_repeated_rule_and_its_opposite_are_shown_beside_the_original(shop, rule):
    original = on_main(shop, "Always retry failed payments", "The gateway drops requests under load.")
    for title in ("Always retry failed payments", "Never retry failed payments"):
        shop.store.add(title, "The gateway drops requests under load.")
    review = shop.store.review()
    assert [original.id in [other.id for other in each.similar] for each in review.changes] == [True, True]
    assert {each.rule for each in review.findings} == {"near-duplicate"}


def test_standing_rules_that_cover_the_touched_files(shop, rule):
    on_main(shop, "No queries in handlers", type="anti_pattern", files=["src/api/**"])
    on_main(shop, "Pinned", pinned=True, files=["src"])
    on_main(shop, "A mere note", files=["src/api"])
    on_main(shop, "Retired", type="decision", status="archived", files=["src/api"])
    shop.write("src/api/users.py", "users = []\n")
    assert [(each.memory.title, each.touched) for each in shop.store.review().standing] == [
        ("Pinned", ("src/api/users.py",)),
        ("No queries in handlers", ("src/api/users.py",)),
    ]


def test_new_findings_include_those_in_untouched_files(shop, rule):
    successor = on_main(shop, "An hour", supersedes=rule.id)
    shop.store.remove(rule.id)
    assert [(each.path, each.rule) for each in shop.store.review().findings] == [
        (successor.path, "dangling-supersedes")
    ]


def test_a_review_repeats_no_secret(shop, rule):
    shop.note("leak", f"Use {TOKEN}.", title=f"Key {TOKEN}")
    shop.replace("src/auth.py", "sign(user,", f'sign("{TOKEN}",')
    assert counts(shop) == {"stale": 1, "changes": 1, "findings": 2}
    assert TOKEN not in str(shop.store.review().to_dict())


@pytest.mark.parametrize("options", [(), ("--no-single-branch",)], ids=["no base", "no merge base"])
def test_a_shallow_clone_is_told_a_fetch_that_works(shop, rule, tmp_path, options):
    shop.replace("src/auth.py", "900", "3600")
    shop.commit()
    shop.git("switch", "-q", "main")
    clone = shop.clone(tmp_path / "clone", "--depth", "1", "--branch", "feature", *options)
    with pytest.raises(InvalidInputError, match="fetch-depth: 0") as raised:
        clone.store.review()
    clone.git(*shlex.split(re.search("`git (.*?)`", str(raised.value))[1]))
    assert counts(clone) == counts(clone, "main") == {"stale": 1}


@pytest.mark.parametrize("base", ["nowhere", "--output=x", "main:src"])
def test_an_unknown_base_is_an_error(shop, base):
    with pytest.raises(InvalidInputError, match=r"cannot find .* such as main"):
        shop.store.review(base)
    assert shop.git("status", "--porcelain") == ""


def test_there_must_be_a_commit(repo):
    with pytest.raises(InvalidInputError, match="first commit"):
        repo.store.review()


def test_a_range_is_refused_with_the_base_to_give(shop, rule):
    with pytest.raises(InvalidInputError, match=r"is a range.*Give only main\."):
        shop.store.review("main...HEAD")


def test_a_standing_decision_names_first_a_file_that_is_still_there(shop, rule):
    shop.git("mv", "src/auth.py", "src/tokens.py")
    assert shop.store.review().standing[0].touched == ("src/tokens.py", "src/auth.py")


def test_an_uncommitted_edit_is_not_credited_to_the_last_committer(shop, rule):
    shop.store.edit(rule.id, add_tags=["auth"])
    shop.commit()
    assert shop.store.review().changes[0].author == "Test Author"
    shop.store.archive(rule.id)
    assert [(each.action, each.author) for each in shop.store.review().changes] == [("archived", None)]
