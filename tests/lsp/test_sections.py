"""Anchors, sections and records in an editor."""

import pytest

from tests.pages import OPERATIONS, adopt, line_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

PAGE = OPERATIONS.replace("a minute apart.", "a minute apart. Never call `load_cart` between two tries.")
RETRIES = line_of(PAGE, "## Retries") - 1


@pytest.fixture
def guide(shop):
    plan = "# Cart plan\n\nWe must rewrite `load_cart` in `src/auth.py`.\n"
    adopt(shop, {"docs/operations.md": PAGE, "docs/2025-01-05-cart-plan.md": plan})
    shop.commit()
    return shop.store.get("docs/operations.md").memory


async def test_an_anchor_leads_to_its_section(editor, shop, guide):
    body = f"{guide.uri}#retries, [a](../docs/operations.md#retries), [[Operations#Retries]],\n"
    body += "[b](../docs/operations.md#gone), [c](#end).\n\n## End\n"
    note = editor.open(shop.note("hub", body, title="Hub", supersedes=f"[{guide.id}#backups]"))
    page = (shop.root / guide.path).as_uri()
    for piece in ("retries,", "a](", "Operations#"):
        assert await note.definition(piece) == [(page, RETRIES)]
        hover = await note.hover(piece)
        assert "**Operations > Retries**" in hover and "retried three times" in hover and "shop is run" not in hover
    assert await note.definition("backups") == [(page, line_of(PAGE, "## Backups") - 1)]
    assert await note.definition("b](") == [(page, 0)]
    assert await note.definition("c](") == [(note.uri, line_of(note.text, "## End") - 1)]


async def test_headings_are_completed(editor, shop, guide):
    note = editor.open(shop.root / "memories/new.md", "")
    for typed, completed in (
        (f"See {guide.uri}#ro|", f"See {guide.uri}#rolling-back"),
        ("See [it](../docs/operations.md#|)", "See [it](../docs/operations.md#rolling-back)"),
        ("See [[Operations#rolling b|]]", "See [[Operations#Rolling back]]"),
        (f"---\nsupersedes: [{guide.id}#|]", f"---\nsupersedes: [{guide.id}#rolling-back]"),
    ):
        assert (await note.completions(typed)).get("Rolling back") == completed
    private = shop.store.add("Mine", "## Salaries\n\nHigh.", private=True).memory
    assert await note.completions(f"See {private.uri}#|") == {}


async def test_code_shows_the_section_that_speaks_of_it_and_no_record(editor, shop, guide):
    (shop.root / "memories/cart.md").unlink()
    code = editor.open(shop.root / "src/auth.py")
    (command,) = (each.command for each in await code.lenses() if "Operations" in each.command.title)
    assert command.title == "Memory: Operations > Retries"
    assert "between two tries" in await code.hover("load_cart")
    await editor.run(command)
    assert editor.client.shown_documents[-1].selection.start.line == RETRIES


async def test_a_superseded_section_says_so_at_its_heading(editor, shop, guide):
    new = shop.store.add("A failed payment is not tried again", supersedes=f"{guide.path}#retries").memory
    (found,) = await editor.open(shop.root / guide.path).diagnostics()
    assert (found.range.start.line, found.message) == (RETRIES, f"This section is superseded by {new.uri}.")
    (symbol,) = (each for each in await editor.symbols("cold storage ledger") if each.name == "Operations > Backups")
    assert symbol.location.range.start.line == line_of(PAGE, "## Backups") - 1
