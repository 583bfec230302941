import sys

import pytest

from mdmem import InvalidInputError


@pytest.fixture
def notes(shop):
    """Three memories with alerts from one commit, and one with a low alert from another."""
    add = shop.store.add
    found = {
        "value": add("Tokens last 900 seconds", type="decision", files=["src/auth.py#issue"]),
        "path": add("Order handlers", "They live in `src/api/orders.py`. Keep them thin."),
        "other path": add("Pagination", "See `src/api/orders.py` for the cursor."),
        "low": add("Revoking is final", files=["src/auth.py#revoke"]),
    }
    shop.commit("Record")
    shop.replace("src/auth.py", "store.delete(token)", "store.delete(token)\n        audit(token)")
    shop.commit("Audit")
    shop.replace("src/auth.py", "900", "3600")
    shop.git("mv", "src/api/orders.py", "src/api/purchases.py")
    shop.commit("Rework")
    return {name: written.memory for name, written in found.items()}


def queue(shop, **options):
    return [(item.explained.memory.title, item.explained.alert.rule) for item in shop.store.triage(**options).items]


def test_the_queue_is_worst_first_with_claim_evidence_and_actions(shop, notes):
    listed = shop.json("triage")
    assert (listed["total"], listed["high"]) == (4, 3)
    assert [each["severity"] for each in listed["alerts"]] == ["high", "high", "high", "low"]
    by_id = {each["id"]: each for each in listed["alerts"]}
    value, path = by_id[notes["value"].id], by_id[notes["path"].id]
    assert "+        expires = time.time() + 3600" in value["diff"]
    assert value["cause"] == path["cause"] == shop.git("rev-parse", "HEAD")
    assert (path["claim"], path["path"]) == ("They live in `src/api/orders.py`.", notes["path"].path)
    assert ("confirm" in value["actions"], "confirm" in path["actions"], "follow" in path["actions"]) == (
        True,
        False,
        True,
    )
    assert len(queue(shop, severity="high")) == 3
    assert "3 high, 1 low; 4 stale memories" in shop.run("status").stdout
    assert "Problems: none" not in shop.run("status").stdout


def test_one_answer_can_take_all_alerts_with_one_cause(shop, notes):
    assert shop.run("triage", stdin="F\nc\nc\n").stdout.endswith("No alerts.\n")
    assert "`src/api/purchases.py`" in shop.read(notes["other path"].path)
    assert shop.store.check(strict=True).ok


def test_skipping_and_the_end_of_input_change_nothing(shop, notes):
    for answers in ("", "K\nk\n", "nonsense\nq\n"):
        assert "4 alerts left" in shop.run("triage", stdin=answers).stdout
    assert shop.git("status", "--porcelain") == ""


def test_dismiss_archive_and_supersede(shop, notes):
    shop.run("triage", stdin="d\narchive\ns\nTokens last an hour\nPhones sleep.\n")
    assert queue(shop) == [("Revoking is final", "stale-tie")]
    assert shop.store.get(shop.store.get(notes["value"].id).succeeded_by[0]).memory.type == "decision"


def test_edit_opens_the_editor(shop, notes, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\n"
        "file.write_text(file.read_text().replace('orders', 'purchases'))"
    )
    shop.run("triage", stdin="e\nq\n", env={"EDITOR": f"{sys.executable} {editor}"})
    assert len(queue(shop)) == 3


def test_following_a_renamed_symbol_ties_the_new_name(shop, rule):
    shop.replace("src/auth.py", "def issue(", "def grant(")
    (item,) = shop.store.triage().items
    (written,) = shop.store.settle("follow", [item.key]).results
    assert ([tie.symbol for tie in written.memory.files], queue(shop)) == (["Tokens.grant"], [])
    with pytest.raises(InvalidInputError, match="no such alert"):
        shop.store.settle("follow", [item.key])


def test_an_included_file_is_never_written(shop):
    shop.write(".mdmem.toml", '# Ours\n[store]\ninclude = ["docs"]\n')
    shop.write("docs/the guide.md", "# Guide\n\nRead `src/api/orders.py`.\n")
    shop.commit()
    shop.git("rm", "-rq", "src/api")
    shop.commit()
    (item,) = shop.store.triage().items
    assert item.actions == ("supersede", "dismiss")
    shop.store.settle("dismiss", [item.key])
    assert (queue(shop), shop.git("diff", "--name-only")) == ([], ".mdmem.toml")
    assert shop.read(".mdmem.toml").startswith("# Ours\n")
