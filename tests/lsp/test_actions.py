"""Code actions and their commands."""

import pytest
from lsprotocol import types

from mdmem.lsp.positions import file_of
from tests.lsp.editor import started, until

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_bulb_lights_only_for_an_alert(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    assert await code.actions("15 * 60", trigger=types.CodeActionTriggerKind.Automatic) == {}
    assert list(await code.actions("15 * 60")) == [
        "Open memory: Tokens are short-lived",
        "Supersede memory: Tokens are short-lived",
        "Record a memory about lifetime",
        "Why is this here?",
    ]
    code.replace("15 * 60", "60 * 60")
    assert list(await code.actions("60 * 60", trigger=types.CodeActionTriggerKind.Automatic)) == [
        "Open memory: Tokens are short-lived",
        "Confirm memory: Tokens are short-lived",
        "Supersede memory: Tokens are short-lived",
        "Dismiss changed-value for 15 minutes in memory: Tokens are short-lived",
    ]


async def test_confirm_stamps_the_code_as_the_buffer_has_it(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    code.replace("    return 15", "    audit()\n    return 15")
    await code.choose("audit", "Confirm")
    assert await code.marked() == []
    code.save()
    hit = shop.store.get("tokens15mins")
    assert (hit.memory.confidence, hit.ties[0].state) == ("confirmed", "unchanged")


async def test_an_open_memory_is_changed_in_its_buffer_and_keeps_what_was_typed_there(editor, shop):
    saved = shop.read("memories/tokens.md").replace("\n", "\r\n")
    code, note = editor.open(shop.root / "src/auth.py"), editor.open(shop.write("memories/tokens.md", saved))
    note.replace("They last", "🔑 They last")
    code.replace("    return 15", "    audit()\n    return 15")
    await code.choose("audit", "Confirm")
    assert shop.read("memories/tokens.md") == saved
    assert "confidence: confirmed\r\n" in note.text and "🔑 They last" in note.text
    assert note.text.count("\n") == note.text.count("\r\n")
    assert (await code.marked(), await note.marked()) == ([], [])


async def test_an_edit_that_the_editor_refuses_is_not_made_on_disk(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    editor.open(shop.root / "memories/tokens.md")
    editor.refuses_edits = True
    code.replace("15 * 60", "60 * 60")
    await code.choose("60 * 60", "Confirm")
    assert (editor.messages, shop.git("status", "--short")) == (
        ["the editor did not change tokens.md: it refused."],
        "",
    )


async def test_a_renamed_symbol_is_followed_from_the_code(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    code.replace("def lifetime", "def duration")
    await code.choose("duration", "Follow the rename to src/auth.py#duration")
    assert await code.marked() == []
    assert shop.store.get("tokens15mins").memory.files[0].symbol == "duration"


async def test_a_draft_becomes_a_memory_when_it_is_saved_and_a_second_save_edits_that(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    await code.choose("return lifetime", "Record a memory about Sessions.close")
    draft = file_of(editor.shown)
    assert "tied to src/auth.py#Sessions.close" in draft.read_text() and shop.git("status", "--short") == ""
    draft.write_text(draft.read_text().replace("# \n", "# Closing is cheap\n\nIt frees nothing.\n"))
    await until(lambda: editor.messages)
    (hit,) = shop.store.search("closing cheap", file="src/auth.py", limit=1)
    assert (hit.memory.body.strip(), hit.memory.files[0].label) == ("It frees nothing.", "src/auth.py#Sessions.close")
    draft.write_text(draft.read_text().replace("nothing", "a socket"))
    await until(lambda: len(editor.messages) == 2)
    assert shop.store.get(hit.memory.id).memory.body.strip() == "It frees a socket."
    assert (15, "Memory: Closing is cheap") in await code.lens_titles()


async def test_a_selection_is_tied_by_the_lines_of_the_buffer(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    code.set(f"import os\n\n{code.text}")
    selection = "        items = user.items\n        return sorted(items)\n"
    await code.choose(selection, "Record a memory about lines 15-16", select=True, title="Order matters", body="Yes.")
    tie = shop.store.get(file_of(editor.shown)).memory.files[0]
    assert (tie.start, tie.end) == ("items = user.items", "return sorted(items)")
    assert "Order matters" in await code.hover("sorted")


async def test_a_successor_takes_over_the_tie(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    code.replace("15 * 60", "60 * 60")
    await code.choose("60 * 60", "Supersede", title="Tokens last an hour")
    assert shop.store.get("tokens15mins").superseded
    assert await code.marked() == []
    assert (5, "Memory: Tokens last an hour") in await code.lens_titles()


async def test_quitting_records_a_saved_draft_keeps_a_refused_one_and_drops_an_empty_one(shop):
    async with started() as editor:
        code, drafts = editor.open(shop.root / "src/auth.py"), []
        for text in ("# Saved at the last moment", "#\n\nNo title.", ""):
            await code.choose("close", "Record")
            drafts.append((file_of(editor.shown), text))
        for file, text in drafts:
            file.write_text(text)
    assert shop.titles("moment") == ["Saved at the last moment"]
    assert [file.exists() for file, _ in drafts] == [False, True, False]
    drafts[1][0].unlink()
    drafts[1][0].parent.rmdir()


async def test_why_shows_the_memories_and_commits_of_the_symbol(editor, shop):
    code = editor.open(shop.root / "src/auth.py")
    code.set(f"import os\n\n{code.text}")
    await code.choose("15 * 60", "Why is this here?")
    report = file_of(editor.shown).read_text()
    assert report.startswith("src/auth.py#lifetime") and "Tokens are short-lived" in report and "Start" in report


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "takes an object"),
        ([3], "takes an object"),
        ([{}], "takes an object"),
        ([{"memory": "no"}], "no memory has"),
    ],
)
async def test_a_command_that_cannot_be_done_says_why(editor, shop, arguments, cause):
    given = [each | {"uri": shop.root.as_uri()} if isinstance(each, dict) else each for each in arguments]
    await editor.client.workspace_execute_command_async(types.ExecuteCommandParams("mdmem.confirm", given))
    assert cause in editor.messages[0]


async def test_the_successor_of_a_private_memory_is_private(editor, shop):
    old = shop.store.add("I test with five", files=["src/auth.py#MAX_DEVICES"], private=True).memory
    code = editor.open(shop.root / "src/auth.py")
    await code.choose("MAX_DEVICES", "Supersede memory: I test", title="Walruses test alone", body="")
    new = shop.store.search("walruses").hits[0].memory
    assert (new.private, new.supersedes) == (True, (old.id,))


async def test_an_editor_that_takes_versioned_edits_gets_them_and_may_fail(shop):
    async with started(client_name="visual-studio-code") as editor:
        code, note = editor.open(shop.root / "src/auth.py"), editor.open(shop.root / "memories/tokens.md")
        code.replace("15 * 60", "60 * 60")
        editor.fails_edits = True
        await code.choose("60 * 60", "Confirm")
        assert editor.messages == ["the editor did not change tokens.md: read-only."]
        editor.fails_edits = False
        await code.choose("60 * 60", "Confirm")
        assert "confidence: confirmed" in note.text
