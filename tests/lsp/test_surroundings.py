"""Encodings, folders, branches and broken settings."""

import os

import pytest
from lsprotocol import types

from tests.lsp.editor import AUTH, started, until
from tests.support import Repo

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
async def test_positions_are_right_for_emoji_cjk_crlf_and_characters_that_end_no_line(shop, encoding):
    source = AUTH.replace("Tokens.", "令牌\f🔑\u2028.").replace("15 * 60", '"🔑令" and 15 * 60 or "🔒"')
    shop.write("src/auth.py", "\ufeff" + source.replace("\n", "\r\n"))
    shop.store.confirm("tokens15mins")
    shop.note("links", "令牌 🔑\u2028🔑 [[无]] 👩‍💻 [[The cart is sorted]] x\r\n", title="链接 🔗")
    async with started(encoding=encoding, client_name="visual-studio-code") as editor:
        code, note = editor.open(shop.root / "src/auth.py"), editor.open(shop.root / "memories/links.md")
        code.replace("15 * 60", "60 * 60")
        assert [text for _, _, text in await code.marked()] == ['return "🔑令" and 60 * 60 or "🔒"']
        assert await note.marked() == [("broken-link", "Warning", "[[无]]")]
        assert "The cart is sorted" in await note.hover("[[The")
        assert (await note.hover(" [[The"), await note.hover("x\r")) == (None, None)


async def test_the_symbols_of_a_workspace_are_the_memories_of_all_its_folders(shop, tmp_path):
    other, bare, broken = (Repo.create(tmp_path / name) for name in ("blog 博客", "bare", "broken"))
    other.store.add("Tokens of the blog never expire")
    broken.write(".mdmem.toml", "[store")
    async with started(folders=[broken.root, shop.root, bare.root]) as editor:
        (found,) = await editor.symbols("toke")
        assert (found.name, found.location.uri) == (
            "Tokens are short-lived",
            (shop.root / "memories/tokens.md").as_uri(),
        )
        added = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(other.root.as_uri(), "blog")], [])
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(added))
        assert len(await editor.symbols("tokens")) == 2
        assert len(await editor.symbols("")) == 3
        assert (list(await editor.symbols('("zebra AND')), editor.messages) == ([], [])


async def test_a_folder_without_a_store_is_left_as_it_is(editor, repo, tmp_path):
    (tmp_path / "loose.py").write_text(AUTH)
    for file in (repo.write("a.py", AUTH), tmp_path / "loose.py"):
        before = sorted(tmp_path.rglob("*"))
        code = editor.open(file)
        code.replace("15", "16")
        assert (await code.lens_titles(), await code.marked(), await code.hover("lifetime")) == ([], [], None)
        assert (sorted(tmp_path.rglob("*")), editor.messages) == (before, [])


async def test_a_buffer_that_is_no_file_gets_empty_answers(editor):
    item = types.TextDocumentItem("untitled:Untitled-1", "python", 1, AUTH)
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    params = types.HoverParams(types.TextDocumentIdentifier(item.uri), types.Position(99, 99))
    assert await editor.client.text_document_hover_async(params) is None


async def test_a_switch_of_branch_is_noticed_unasked(editor, shop):
    shop.git("switch", "-qc", "other")
    shop.note("rule", "Sessions close.", title="On the branch", files="[src/auth.py#Sessions.gone]")
    shop.commit()
    shop.git("switch", "-q", "main")
    code = editor.open(shop.root / "src/auth.py")
    assert await code.marked() == []
    shop.git("switch", "-q", "other")
    await until(lambda: code.published)
    shop.git("switch", "-q", "main")
    assert (await code.marked(), editor.messages) == ([], [])


async def test_broken_settings_are_said_in_the_file_and_raise_no_dialog(editor, shop):
    settings = shop.read(".mdmem.toml")
    shop.write(".mdmem.toml", "[store")
    code = editor.open(shop.root / "src/auth.py")
    (found,) = await code.diagnostics()
    assert "was not checked" in found.message and ".mdmem.toml" in found.message
    assert (await code.hover("lifetime"), await code.actions("lifetime"), editor.messages) == (None, {}, [])
    shop.write(".mdmem.toml", settings)
    assert await code.marked() == [] and await code.lenses()


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
async def test_a_project_that_is_opened_through_a_link_keeps_its_addresses(editor, shop, tmp_path):
    (link := tmp_path / "link").symlink_to(shop.root)
    code, note = editor.open(link / "src/auth.py"), editor.open(link / "memories/tokens.md")
    code.replace("15 * 60", "60 * 60")
    await code.choose("60 * 60", "Confirm")
    assert "confirmed" in note.text and shop.git("status", "--short") == ""


async def test_alerts_that_take_long_follow_the_quick_ones(editor, shop):
    table = "".join(f"ROW_{number} = {number}  # {'.' * 200}\n" for number in range(1000))
    file = shop.write("src/table.py", f"{table}RETRY_LIMIT = 7777\n")
    shop.store.add("The retry limit is 7777", files=["src/table.py"])
    shop.commit()
    code = editor.open(file)
    code.replace("= 7777", "= 8888")
    await until(lambda: code.published)
    assert await code.marked() == [("changed-value", "Warning", "RETRY_LIMIT = 8888")]


async def test_the_server_skips_a_broken_message_and_ends_with_its_input(shop):
    done = shop.run("lsp", "--stdio", stdin="Content-Length: 5\r\n\r\n{oops", status=None)
    assert (done.returncode, done.stdout) == (0, "")
