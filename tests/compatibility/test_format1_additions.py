"""What release 1.1 added to format 1 opens whole. The expectations here never change."""

import shutil
from pathlib import Path

import pytest

ID = "ytq0zrx3xfpp"


@pytest.fixture
def shop(repo):
    shutil.copytree(Path(__file__).with_name("format1_additions"), repo.root, dirs_exist_ok=True)
    repo.write("src/cart.py", "def load_cart():\n    return []\n")
    repo.commit("Start")
    return repo


def test_globs_and_exclusions_pick_the_same_files(shop):
    found = shop.store.list()
    assert sorted(hit.memory.title for hit in found) == ["Carts hold 50 items", "Guide", "Use one queue"]
    assert found.warnings == ()


def test_the_new_keys_keep_their_meaning(shop):
    assert shop.titles("trolley") == ["Carts hold 50 items"]
    assert shop.store.get(ID).memory.extra["confirmed_by"] == "codex"
    shop.write("src/cart.py", "")
    shop.write("docs/guide.md", "# Guide\n\n    password = '" + "x7Kq" + "9ZpL2vTn8'\n")
    shop.write("services/pay/plan.md", "The page that the decision links to.\n")
    shop.commit()
    assert shop.store.check(strict=True).findings == ()
    shop.replace(".mdmem.toml", '"secret docs/guide.md",', "")
    shop.replace(shop.store.get(ID).memory.path, "dead-mention load_cart", "expired")
    assert {finding.rule for finding in shop.store.check().findings} == {"secret", "dead-mention"}


def test_the_hashes_of_new_languages_keys_and_whole_files_still_hold(shop):
    def states():
        return [tie["state"] for tie in shop.json("show", ID)["results"][0]["files"]]

    assert states() == ["unchanged"] * 4
    shop.replace("app.yaml", "300", "600")
    assert states() == ["unchanged"] * 4
    for path, old in (("src/Cart.cs", "50"), ("app.yaml", "20"), ("app.toml", "3"), ("src/deploy.sh", "smoke")):
        shop.replace(path, old, "7")
    assert states() == ["changed"] * 4
