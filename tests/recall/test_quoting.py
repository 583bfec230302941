"""Hooks, briefings and `why` quote the passage that speaks of a file, and a bare listing is no reason to speak."""

import json

import pytest

from tests.pages import OPERATIONS, adopt

ADVICE = "Amounts in `src/pay.py` are whole cents. Floats lost money."


@pytest.fixture
def shop(repo):
    repo.write("src/pay.py", "def charge_card():\n    pass\n")
    return repo


def with_passage(text):
    return OPERATIONS.replace("How the shop is run.", "Files:\n\n- `src/pay.py`").replace(
        "They are renewed", f"{text}\n\nIt"
    )


def test_the_passage_is_quoted_and_not_the_top_of_its_page(shop):
    adopt(shop, {"docs/operations.md": with_passage(ADVICE)})
    shop.commit()
    store = shop.store
    for [hit] in (store.recall_files(["src/pay.py"]), store.why("src/pay.py").memories):
        assert (hit.section.anchor, hit.passages[0].text) == ("certificates", ADVICE)
    assert f"#certificates): {ADVICE}" in store.context(file=["src/pay.py"]).text
    assert "Operations" not in store.context().text


def test_why_quotes_the_passage_about_the_symbol(shop):
    text = "`charge_card` waits for the bank's answer."
    adopt(shop, {"docs/operations.md": with_passage(text).replace("Ship from", f"{ADVICE} Ship from")})
    shop.commit()
    assert [hit.passages[0].text for hit in shop.store.why("src/pay.py#charge_card").memories] == [text]


@pytest.mark.parametrize(
    "listing",
    [
        "- `src/pay.py`: payments",
        "| `src/pay.py` | takes payments |",
        "```\nsrc/pay.py   # takes the payments\n```",
        "See `src/pay.py`.",
        "Changed: `src/cart.py`, `src/pay.py` and `src/tax.py`.",
    ],
)
def test_a_bare_listing_is_no_reason_to_speak(shop, listing):
    adopt(shop, {"docs/operations.md": with_passage(listing), "docs/short.md": listing})
    assert not shop.store.recall_files(["src/pay.py"])
    assert len(shop.store.search(file=["src/pay.py"])) == 2


def test_a_superseded_passage_gives_way_to_its_successor(shop):
    adopt(shop, {"docs/operations.md": with_passage(ADVICE)})
    shop.store.add("Amounts are decimals", supersedes=["docs/operations.md#certificates"])
    assert [hit.memory.title for hit in shop.store.recall_files(["src/pay.py"])] == ["Amounts are decimals"]
    assert [hit.superseded for hit in shop.store.why("src/pay.py").memories] == [False, True]


def test_a_quotation_has_the_text_of_a_link_and_not_its_address(shop):
    adopt(shop, {"docs/pay.rst": "Pay\n===\n\nNever edit ``src/pay.py`` alone. See `the rules <rules.html>`_.\n"})
    assert shop.store.recall_files(["src/pay.py"]).hits[0].passages[0].text.endswith("alone. See the rules.")


def test_a_former_name_that_another_file_has_taken_is_no_mention(shop):
    adopt(shop, {"docs/operations.md": with_passage(ADVICE)})
    shop.commit()
    shop.git("mv", "src/pay.py", "src/cards.py")
    shop.commit()
    assert shop.store.recall_files(["src/cards.py"])
    shop.write("src/pay.py", "CURRENCY = 'EUR'\n")
    shop.commit()
    assert not shop.store.recall_files(["src/cards.py"]) and not shop.store.why("src/cards.py").memories


def test_the_file_hook_leaves_out_a_section_that_the_prompt_hook_gave(shop):
    def said(event, session, **given):
        return shop.run("hook", event, stdin=json.dumps({"session_id": session, **given})).stdout

    adopt(shop, {"docs/operations.md": with_passage(ADVICE).replace("## Certificates", "## Amounts in whole cents")})
    reading = {"file_path": str(shop.root / "src/pay.py")}
    assert "#amounts" in said("prompt", "one", prompt="are amounts in whole cents?")
    assert (said("file", "one", tool_input=reading), "#amounts" in said("file", "two", tool_input=reading)) == (
        "",
        True,
    )
