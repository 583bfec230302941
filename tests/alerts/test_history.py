"""When a mention was written, what removed its name, and that a cached answer matches the checkout."""

import os
import shutil
import time

import pytest

from mdmem.alerts import engine
from mdmem.git.repo import Repo as GitRepo
from mdmem.workspace import open_workspace

NOTE = "Before you change the basket, call `load_cart` once for each user."


@pytest.fixture
def noted(shop):
    shop.note("cart", NOTE, title="The basket")
    shop.commit("Note")
    return shop


def rename(repo, title="Split the cart"):
    repo.replace("shop/cart.py", "load_cart", "load_items")
    return repo.commit(title, date="2026-03-02T12:00:00") if title else None


def alerts(repo, **options):
    return [alert for hit in repo.store.search("basket", **options) for alert in hit.alerts]


def test_a_first_search_has_the_alert_with_its_commit_and_the_new_name(noted):
    commit = rename(noted)
    noted.commit("Later")
    (hit,) = noted.store.search("basket")
    (alert,) = hit.alerts
    assert hit.stale
    assert alert[:5] == ("dead-mention", "high", 5, 37, "load_cart")
    assert (
        alert.message
        == f'`load_cart` is gone since {commit[:7]} "Split the cart" (2026-03-02), and may now be `load_items`'
    )
    assert alert.commit == commit


def test_the_answer_follows_edits_commits_and_switches(noted):
    assert alerts(noted) == []
    rename(noted, title=None)
    assert [(alert.commit, alert.replacement) for alert in alerts(noted)] == [(None, "load_items")]
    first = noted.commit()
    assert [alert.commit for alert in alerts(noted)] == [first]
    noted.write("shop/back.py", "def load_cart(): ...\n")
    assert alerts(noted) == []
    (noted.root / "shop/back.py").unlink()
    noted.git("revert", "--no-edit", first)
    noted.git("revert", "--no-commit", "HEAD")
    second = noted.commit()
    assert [alert.commit for alert in alerts(noted)] == [second]
    assert alerts(noted, at=f"{first}~1") == []
    assert [alert.commit for alert in alerts(noted, at=first)] == [first]
    noted.git("switch", "-q", "--detach", f"{first}~1")
    assert alerts(noted) == []


def test_a_name_that_moved_first_is_laid_to_the_commit_that_removed_the_last_of_it(noted):
    noted.write("shop/loading.py", "def load_cart(): ...\n")
    rename(noted)
    noted.git("switch", "-q", "-c", "side")
    noted.write("shop/loading.py", "# load_cart\n")
    removal = noted.commit()
    noted.git("switch", "-q", "main")
    noted.commit("Elsewhere")
    noted.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    assert [alert.commit for alert in alerts(noted)] == [removal]


def test_reflowing_and_moving_a_note_do_not_make_it_new(noted, dead):
    rename(noted)
    noted.replace("memories/cart.md", "call `load_cart` once", "call\n`load_cart`\nonce")
    assert dead(noted) == ["load_cart"]
    noted.commit("Reflow")
    (noted.root / "memories/cart.md").rename(noted.root / "AGENTS.md")
    assert dead(noted, "AGENTS.md") == ["load_cart"]
    noted.commit("Move")
    assert dead(noted, "AGENTS.md") == ["load_cart"]


def test_what_is_written_with_the_removal_or_after_it_is_quiet(shop, dead):
    shop.note("with", "The fault was in `load_cart` all along.")
    rename(shop)
    shop.note("after", "A plan: add `load_cart` again.")
    assert dead(shop) == []
    shop.commit()
    assert dead(shop) == []


def test_a_note_squashed_together_with_its_code_is_checked(shop, dead):
    shop.git("switch", "-q", "-c", "work")
    shop.note("tax", "Call `add_tax` last.")
    shop.commit()
    shop.write("shop/tax.py", "def add_tax(): ...\n")
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", "--squash", "work")
    shop.commit()
    shop.write("shop/tax.py", "")
    assert dead(shop) == ["add_tax"]


def test_a_private_note_dates_from_its_file(shop):
    written = shop.store.add("The basket", NOTE, private=True)
    now = int(time.time())
    os.utime(shop.root / written.memory.path, (now + 10, now + 10))
    rename(shop, title=None)
    shop.git("commit", "-qam", "Later", env={"GIT_COMMITTER_DATE": f"@{now + 100} +0000"})
    assert [alert.subject for alert in alerts(shop)] == ["load_cart"]


def test_memories_that_are_not_current_are_quiet_and_confirming_revives_nothing(shop, dead):
    shop.note("old", NOTE, title="Old", id="old111")
    shop.note("new", NOTE, title="New", id="new111", supersedes="[old111]", files="[shop/cart.py]")
    shop.note("archived", NOTE, title="Archived", status="archived")
    shop.note("session", NOTE, title="Session", type="session")
    shop.write("docs/adr.md", f"---\nstatus: superseded\n---\n{NOTE}\n")
    shop.commit()
    rename(shop)
    shop.store.confirm("new111")
    assert [each.path for each in shop.store.check().findings if each.rule == "dead-mention"] == ["memories/new.md"]
    assert dead(shop, "docs") == []


def test_a_file_that_is_now_ignored_or_outside_a_sparse_checkout_is_not_gone(noted, dead):
    noted.write("local.toml", "a = 1\n")
    noted.note("paths", "Edit `local.toml` and `shop/_compat.py`.")
    noted.commit()
    noted.git("rm", "-q", "local.toml")
    noted.write(".gitignore", "local.toml\n")
    noted.commit()
    noted.git("sparse-checkout", "set", "memories")
    assert dead(noted) == []


@pytest.mark.parametrize(("option", "word"), [("--depth=1", "shallow"), ("--filter=blob:none", "partial")])
def test_a_clone_that_cannot_tell_says_so_once(noted, tmp_path, option, word):
    noted.note("other", "The basket has a `Timer` and a `load_cart`.")
    noted.commit()
    rename(noted)
    noted.git("config", "uploadpack.allowFilter", "true")
    clone = noted.clone(tmp_path / "clone", option)
    for _ in range(2):
        report = clone.store.check()
        assert report.findings == ()
        assert [word in warning for warning in report.warnings] == [True]
    if word == "shallow":
        clone.git("fetch", "-q", "--unshallow")
        assert (len(clone.store.check().findings), clone.store.check().warnings) == (2, ())


def test_searches_without_time_say_that_alerts_are_pending_and_get_there(noted, monkeypatch):
    rename(noted)
    monkeypatch.setattr(engine, "QUICK_SECONDS", 0)
    searches = [noted.store.search("basket") for _ in range(40)]
    pending = [any("pending" in warning for warning in found.warnings) for found in searches]
    assert pending[0] and not pending[-1]
    assert [bool(found.hits[0].alerts) for found in searches] == [not each for each in pending]


def test_a_warm_search_starts_no_process_and_a_lost_cache_changes_nothing(noted, monkeypatch):
    rename(noted)
    time.sleep(0.1)
    cold = alerts(noted)
    with monkeypatch.context() as patch:
        patch.setattr(GitRepo, "run", None)
        patch.setattr(GitRepo, "start", None)
        patch.setattr("mdmem.alerts.inquiry.read_claims", None)
        assert alerts(noted) == cold
    shutil.rmtree(noted.root / ".git/mdmem-index")
    assert alerts(noted) == cold


def test_text_that_is_not_saved_is_checked(noted):
    rename(noted)
    with engine.open_reader(open_workspace(noted.root)) as reader:
        found = engine.alerts_of(reader).of_texts({"memories/cart.md": f"Just typed: `load_cart`!\r\n\r\n{NOTE}\r\n"})
    assert [(alert.line, alert.subject) for alert in found["memories/cart.md"]] == [(3, "load_cart")]


def test_a_stated_value_is_compared_with_the_named_definition(shop):
    shop.note(
        "retries", "For the basket, `MAX_RETRIES` is 3.\n\nWe have 3 shops. `MAX_RETRIES` is small.", title="Tries"
    )
    shop.commit()
    assert alerts(shop) == []
    shop.replace("shop/cart.py", "= 3", "= 5")
    assert [alert.commit for alert in alerts(shop)] == [None]
    commit = shop.commit()
    shop.replace("shop/cart.py", "return 0", "return 1")
    shop.commit()
    (alert,) = alerts(shop)
    assert (alert.rule, alert.line, alert.commit) == ("changed-value", 5, commit)
    assert alert.message.startswith("says 3; `MAX_RETRIES` is now 5")
    assert alerts(shop, at="HEAD") == [alert]
    shop.replace("memories/retries.md", "is 3.", "is 5, and was 3.")
    assert alerts(shop) == []


def test_a_repository_whose_code_never_changed_still_gets_its_first_alerts(repo):
    """Until code changes, a search skips the check of mentions."""
    repo.write("cart.py", "def load_cart():\n    pass\n")
    repo.write("logo.png", b"\x89PNG")
    repo.note("cart", "The cart comes from `load_cart`, and shows `logo.png`.", title="Carts")
    repo.commit()
    store = repo.store

    def subjects():
        return sorted(alert.subject for alert in store.search("cart").hits[0].alerts)

    assert subjects() == subjects() == []
    (repo.root / "logo.png").unlink()
    assert subjects() == ["logo.png"]
    repo.write("cart.py", "")
    assert subjects() == ["load_cart", "logo.png"]


def test_a_scripts_new_name_is_shown_with_its_runner(shop):
    shop.write("Makefile", "build:\n\techo\nlint:\n\techo\n")
    shop.note("cart", "Run `make lint` first.", title="The basket")
    shop.commit("Note")
    shop.replace("Makefile", "lint", "check")
    (alert,) = alerts(shop)
    assert (alert.message.endswith("may now be `make check`"), alert.replacement) == (True, "check")
