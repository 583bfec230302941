"""Checking any markdown, following renames, and finding notes by the files that they mention."""

import json

import pytest

from mdmem.alerts.engine import alerts_of, open_reader
from mdmem.model.errors import InvalidInputError
from mdmem.workspace import open_workspace
from mdmem.writing.fixing import follow_renames


def test_any_markdown_is_checked_without_a_store_and_nothing_is_written(shop):
    shop.write("AGENTS.md", "# Rules\n\nShims go in `shop/_compat.py`.\n".encode("utf-16"))
    shop.write("docs/guide.md", "Use a `Timer`.\n")
    shop.commit()
    shop.git("mv", "shop/_compat.py", "shop/shims.py")
    commit = shop.commit()
    report = shop.json("check", "../AGENTS.md", ".", cwd="docs")
    assert (report["ok"], report["checked"], report["warnings"], report["fixed"]) == (True, 2, [], [])
    (finding,) = report["findings"]
    assert [finding[key] for key in ("path", "line", "column", "commit")] == ["AGENTS.md", 3, 14, commit]
    assert "is now `shop/shims.py`" in shop.run("check", "--strict", "AGENTS.md", status=1).stdout
    assert shop.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("path", "cause"), [("nope.md", "no file"), ("shop/cart.py", "not markdown"), ("..", "outside")]
)
def test_a_path_that_cannot_be_checked_is_refused(shop, path, cause):
    with pytest.raises(InvalidInputError, match=cause):
        shop.store.check([path])


def test_fix_rewrites_renamed_paths_and_leaves_guesses_to_a_person(shop, dead):
    text = "See `shop/_compat.py:3` and [it](../shop/_compat.py#L2).\r\nCall `load_cart`.\r\n"
    shop.write("memories/shims.md", text)
    shop.commit()
    shop.git("mv", "shop/_compat.py", "shop/shims.py")
    shop.replace("shop/cart.py", "load_cart", "load_items")
    shop.commit()
    shop.git("mv", "shop/shims.py", "shop/old.py")
    shop.commit()
    assert len(shop.store.check(fix=True).fixed) == 2
    assert shop.read("memories/shims.md") == text.replace("_compat", "old")
    assert dead(shop) == ["load_cart"]
    with open_reader(open_workspace(shop.root), thorough=True) as reader:
        follow_renames(reader, "memories/shims.md", alerts_of(reader).of(reader.resolve("memories/shims.md")))
    assert shop.read("memories/shims.md") == text.replace("_compat", "old").replace("load_cart", "load_items")


def test_a_mention_is_a_weak_tie(shop):
    shop.write("tests/cart.py", "")
    shop.note("tied", "Nothing named.", title="Tied", files="[shop/cart.py]", created="2020-01-01")
    shop.note("path", "Totals are in shop/cart.py.", title="Path", type="decision", created="2024-01-01")
    shop.note("symbol", "Call `load_cart()` once.", title="Symbol", created="2023-01-01")
    shop.note("class", "Start a `Timer`.", title="Class", created="2022-01-01")
    shop.note("words", "A timer may load a cart. Some cart.py, or tests/cart.py, has `elapsed`.", title="Words")
    shop.commit()
    expected = ["Tied", "Path", "Symbol", "Class"]
    assert shop.titles(file=["shop/cart.py"]) == expected
    assert [hit.memory.title for hit in shop.store.context(file=["shop/cart.py"]).sections["files"]] == expected
    event = {"session_id": "s", "tool_input": {"file_path": str(shop.root / "shop/cart.py")}}
    offered = shop.run("hook", "file", stdin=json.dumps(event)).stdout
    assert 0 < offered.index("Tied") < offered.index("Path")
    assert "Words" not in offered
