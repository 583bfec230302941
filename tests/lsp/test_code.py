"""Lenses, hovers and diagnostics in source files."""

import pytest
from markdown_it import MarkdownIt

from tests.lsp.editor import AUTH, until

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_each_symbol_with_memories_has_one_lens_and_the_file_has_one_at_the_top(editor, shop):
    shop.store.add("Tokens are opaque", files=["src/auth.py#lifetime"], created="2020-01-01")
    shop.store.add("Auth needs two reviews", files=["src/auth.py"])
    shop.store.add("Source is typed", files=["src"], created="2020-01-01")
    shop.store.archive(shop.store.add("Old", files=["src/auth.py#Sessions"]).memory.id)
    code = editor.open(shop.root / "src/auth.py")
    assert await code.lens_titles() == [
        (0, "This file: Auth needs two reviews (+1)"),
        (2, "Memory: The cart is sorted"),
        (5, "Memory: Tokens are short-lived (+1)"),
        (10, "Memory: The cart is sorted"),
    ]
    code.set(f"import os\n{AUTH}")
    assert [line for line, _ in await code.lens_titles()] == [0, 3, 6, 11]


async def test_a_lens_opens_its_memory_and_asks_which_of_several(editor, shop):
    older = shop.store.add("Tokens are opaque", files=["src/auth.py#lifetime"], created="2020-01-01").memory
    _, several, one = await editor.open(shop.root / "src/auth.py").lenses()
    await editor.run(one.command)
    assert editor.shown == (shop.root / "memories/cart.md").as_uri()
    await editor.run(several.command)
    assert editor.shown == (shop.root / older.path).as_uri()


async def test_a_hover_has_title_reason_status_and_link_and_a_body_is_quiet(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    hover = await code.hover("lifetime():")
    link = f"[open]({(shop.root / 'memories/tokens.md').as_uri()})"
    for part in ("**Tokens are short-lived**", "They last 15 minutes.", "A leak hurt us.", "merged", link):
        assert part in hover
    assert await code.hover("lifetime()\n") == hover
    assert "The cart is sorted" in await code.hover("load_cart")
    assert (await code.hover("user.items"), await code.hover("close")) == (None, None)


async def test_what_users_wrote_stays_text_in_a_hover(editor, shop):
    text = "![a](file:///b) <img src=x> [run](command:quit) `` ` `` <b> `<i>` *big* _x_ load_cart &lt; \\[z](y) `"
    shop.store.add(text, f"1. {text}", why=f"\\# {text}", files=["src/auth.py#Sessions.close"])
    html = MarkdownIt().render(await editor.open(shop.root / "src/auth.py").hover("close"))
    assert not any(tag in html for tag in ("<img", "<a", "<b>", "<i>", "<h1", "<ol", "<em>big", "<em>x", " &lt; "))


async def test_an_unsaved_edit_raises_a_warning_that_quotes_the_claim_and_an_undo_clears_it(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    code.replace("15 * 60", "60 * 60")
    (found,) = await until(lambda: code.published)
    assert await code.marked() == [("changed-value", "Warning", "return 60 * 60")]
    assert found.message == 'Memory: "They last 15 minutes." (says 15 minutes; `lifetime` now returns 3600)'
    assert found.related_information[0].location.uri.endswith("memories/tokens.md")
    assert (5, "Memory: Tokens are short-lived · stale") in await code.lens_titles()
    # Neither the files nor the caches that the command line shares have taken in the edit.
    assert (shop.git("status", "--short"), shop.store.check().findings) == ("", ())
    code.set(AUTH)
    await until(lambda: not code.published)


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("    return 15 * 60", "    # In seconds.\n    return 15*60", []),
        ("return lifetime()", "return 1 + lifetime()", []),
        ("    return 15", "    audit()\n    return 15", [("stale-tie", "Hint", "audit()")]),
        ("DEVICES = 5", "DEVICES = 9", [("changed-value", "Warning", "MAX_DEVICES = 9")]),
        ("def load_cart", "def load_items", [("dead-mention", "Warning", "def load_items(user):")]),
        ("def lifetime", "def duration", [("stale-tie", "Hint", "def duration():")]),
        ("def lifetime():\n    return 15 * 60\n", "", [("stale-tie", "Warning", "MAX_DEVICES = 5")]),
    ],
)
async def test_high_is_a_warning_low_a_hint_and_cosmetic_nothing(editor, shop, old, new, marked):
    code = editor.open(shop.root / "src/auth.py")
    code.replace(old, new)
    assert await code.marked() == marked
    code.save()
    assert await code.marked() == marked


async def test_a_committed_change_is_still_marked(editor, shop):
    shop.replace("src/auth.py", "15 * 60", "1800")
    shop.commit()
    assert await editor.open(shop.root / "src/auth.py").marked() == [("changed-value", "Warning", "return 1800")]


async def test_code_that_was_never_committed_is_compared_with_the_saved_file(editor, repo):
    file = repo.write("limits.py", "def most():\n    return 20\n")
    repo.store.add("A page has 20 rows", files=["limits.py#most"])
    code = editor.open(file)
    code.replace("20", "50")
    assert await code.marked() == [("changed-value", "Warning", "return 50")]


async def test_half_typed_code_raises_nothing_new_and_keeps_what_was_shown(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    code.replace("DEVICES = 5", "DEVICES = 9")
    before, lenses = await code.marked(), await code.lens_titles()
    code.replace('"""Tokens."""\n', '"""Tokens."""\nhelp("""\n')
    assert await code.marked() == before
    assert await code.lens_titles() == [(line + 1, title) for line, title in lenses]


async def test_a_citation_in_a_comment_leads_to_its_memory(editor, shop):
    code = editor.open(shop.write("src/jobs.go", "package jobs\n\n// See mdmem://tokens15mins.\n"))
    assert "Tokens are short-lived" in await code.hover("tokens15")
    assert await code.definition("tokens15") == [((shop.root / "memories/tokens.md").as_uri(), 0)]


async def test_correcting_the_memory_in_its_buffer_clears_the_warning_in_the_code(editor, shop):
    code, note = editor.open(shop.root / "src/auth.py"), editor.open(shop.root / "memories/cart.md")
    code.replace("DEVICES = 5", "DEVICES = 9")
    await until(lambda: code.published and note.published)
    note.replace("is 5", "is 9")
    await until(lambda: not code.published and not note.published)


async def test_a_lens_calls_an_included_note_stale_only_for_this_code(editor, shop):
    shop.write(".mdmem.toml", '[store]\ninclude = ["docs"]\n')
    shop.write("docs/guide.md", "# Guide\n\nCall `load_cart`. Then call `send_mail`. `MAX_DEVICES` is 5.\n")
    shop.write("src/mail.py", "def send_mail():\n    pass\n")
    (shop.root / "memories/cart.md").unlink()
    shop.commit()
    shop.write("src/mail.py", "")
    shop.commit()
    assert shop.store.triage().total == 1
    code = editor.open(shop.root / "src/auth.py")
    assert (10, "Memory: Guide") in await code.lens_titles()
    code.replace("MAX_DEVICES = 5", "MAX_DEVICES = 6")
    assert (10, "Memory: Guide · stale") in await code.lens_titles()
