"""What release 1.2 added to format 1 opens whole. The expectations here never change."""

import shutil
from pathlib import Path

import pytest

from tests.support import Repo

STORED = Path(__file__).with_name("format1_additions_1_2")


@pytest.fixture
def shop(repo):
    org = Repo.create(repo.root.with_name("org"))
    for each, folder in ((org, "org"), (repo, "shop")):
        shutil.copytree(STORED / folder, each.root, dirs_exist_ok=True)
        each.commit("Start")
    repo.run("link", "--update")
    return repo


def test_the_store_is_clean_and_its_records_are_the_same(shop):
    checked = shop.store.check(strict=True)
    assert (checked.findings, checked.warnings) == ((), ())
    records = shop.json("list", "--kind", "record")["results"]
    assert sorted(hit["title"] for hit in records) == ["Launch", "The queue stalled"]


def test_a_rule_keeps_its_patterns_and_its_exception(shop):
    for path in ("src/new.py", "src/dev.py", "outside.py"):
        shop.write(path, "time.sleep(2)\nfetch(verify=False)\n")
    lines = shop.run("review", "HEAD", "--strict", status=1).stdout
    assert "src/new.py:1" in lines and "src/new.py:2" in lines
    assert not any(path in lines for path in ("src/dev.py:", "outside.py:", "src/jobs.py:"))


def test_a_linked_memory_answers_and_stays_superseded(shop):
    (hit,) = shop.json("show", "org:postgres0001")["results"]
    assert (hit["store"], hit["succeeded_by"]) == ("org", ["sqlite000001"])


@pytest.mark.parametrize("heading", ["Retries", "Second tries"])
def test_a_section_stays_superseded_by_its_anchor_or_its_hash(repo, heading):
    shutil.copytree(STORED / "shop", repo.root, dirs_exist_ok=True)
    repo.replace("docs/operations.md", "Retries", heading)
    repo.commit("A history that never had the old heading")

    def successors(anchor):
        return repo.json("show", f"docs/operations.md#{anchor}")["results"][0]["succeeded_by"]

    assert successors(heading.lower().replace(" ", "-")) == ["noretry00001"] and successors("invoices") == []


def test_an_audited_line_stays_confirmed_until_its_code_changes(shop):
    def is_queued():
        return any("PDF" in claim.text for claim in shop.store.audit("docs/operations.md").claims)

    assert not is_queued()
    shop.replace("src/jobs.py", "attempts=3", "attempts=1")
    assert is_queued()


def test_the_hashes_of_new_languages_hold_and_a_low_dismissal_stays_low(shop):
    def alerts():
        return [(each.subject, each.severity) for each in shop.store.get("tuned0000001").alerts]

    assert [tie["state"] for tie in shop.json("show", "tuned0000001")["results"][0]["files"]] == ["unchanged"] * 3
    shop.replace("src/Clock.svelte", "return 5", "return later(5)")
    assert alerts() == []
    shop.write("src/Clock.svelte", "<script>\n</script>\n")
    assert alerts() == [("src/Clock.svelte#tick", "high")]


def test_a_personal_memory_keeps_its_place_and_its_project(shop, home):
    shutil.copytree(STORED / "personal", home / ".local/share/mdmem/personal")
    (hit,) = shop.json("list", "--file", "src/jobs.py", "--store", "personal")["results"]
    assert (hit["title"], hit["project"]) == ("I sign my commits", "shop")
