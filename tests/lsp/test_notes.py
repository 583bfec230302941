"""Memory files and included notes."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")


def uri(repo, path):
    return (repo.root / path).as_uri()


async def test_findings_have_their_exact_range_before_the_file_is_saved(editor, shop):
    shop.replace("src/auth.py", "load_cart", "load_items")
    shop.commit()
    note = editor.open(shop.root / "memories/cart.md")
    note.replace("type: note", "type: note\nstale_after: 2020-01-01\nsupersedes: [nosuchmemory]")
    note.replace("A leak", f"See [[No such|that]], mdmem://abcdef and ghp_{'a1B2' * 9} now. A leak")
    assert await note.marked() == [
        ("expired", "Warning", "2020-01-01"),
        ("dangling-supersedes", "Error", "nosuchmemory"),
        ("dead-mention", "Warning", "load_cart"),
        ("secret", "Error", f"ghp_{'a1B2' * 9}"),
        ("broken-link", "Warning", "[[No such|that]]"),
        ("broken-link", "Warning", "mdmem://abcdef"),
    ]
    note.save()
    on_disk = [(each.rule, each.message) for each in shop.store.check().findings]
    assert [(each.code, each.message) for each in await note.diagnostics()] == on_disk


async def test_a_note_that_was_never_saved_is_checked(editor, shop):
    note = editor.open(shop.root / "memories/new/copy.md", shop.read("memories/cart.md").replace("created", "seen"))
    assert {code for code, _, _ in await note.marked()} == {"duplicate-id", "near-duplicate"}


async def test_a_private_memory_is_checked_and_may_link_to_a_shared_one(editor, shop):
    written = shop.store.add("Mine", "See [[The cart is sorted]] and [[Nothing]].", private=True)
    note = editor.open(shop.root / written.memory.path)
    assert await note.marked() == [("broken-link", "Warning", "[[Nothing]]")]


async def test_quick_fixes_follow_a_rename_and_dismiss_in_the_buffer(editor, shop):
    shop.git("mv", "src/auth.py", "src/tokens.py")
    shop.replace("src/tokens.py", "load_cart", "load_items")
    shop.commit()
    cart, tokens = editor.open(shop.root / "memories/cart.md"), editor.open(shop.root / "memories/tokens.md")
    await tokens.choose("lifetime", "Follow the rename to src/tokens.py")
    await cart.choose("load_cart", "Dismiss dead-mention for load_cart")
    assert "path: src/tokens.py" in tokens.text and "dead-mention load_cart" in cart.text
    assert (await cart.marked(), await tokens.marked(), shop.git("status", "--short")) == ([], [], "")


async def test_an_included_note_is_fixed_by_the_editor_and_dismissed_in_the_settings(editor, shop):
    shop.write("docs/guide.md", "# Guide\n\nCall `load_cart` first.\n\nMind `MAX_DEVICES`.")
    shop.store.init(include=["docs"])
    shop.commit()
    shop.write("src/auth.py", shop.read("src/auth.py").replace("load_cart", "load_items").replace("MAX_DEV", "#"))
    note = editor.open(shop.root / "docs/guide.md")
    await note.choose("load_cart", "Follow the rename to load_items")
    await note.choose("MAX_DEVICES", "Dismiss")
    assert note.text == shop.read("docs/guide.md").replace("load_cart", "load_items") != shop.read("docs/guide.md")
    assert "dead-mention docs/guide.md MAX_DEVICES" in shop.read(".mdmem.toml")
    assert await note.marked() == []


async def test_a_superseded_memory_says_so_and_leads_to_its_successor(editor, shop):
    new = shop.store.add("Tokens last an hour", supersedes="tokens15mins").memory
    note = editor.open(shop.root / "memories/tokens.md")
    (found,) = await note.diagnostics()
    assert (found.range.start.line, found.message) == (0, f'Superseded by "Tokens last an hour" ({new.uri}).')
    assert await note.lens_titles() == [(0, "Superseded by: Tokens last an hour")]
    assert (
        await note.definition("---") == [(found.related_information[0].location.uri, 0)] == [(uri(shop, new.path), 0)]
    )


async def test_links_ties_and_mentions_have_a_definition_and_a_hover(editor, shop):
    body = "[[Tokens are short-lived|those]], mdmem://cartso, [it](cart.md).\n"
    body += "`Sessions.close`, `MAX_DEVICES`, `src/auth.py`."
    ties = "\n  - src/auth.py#lifetime\n  - path: src/auth.py\n    symbol: Sessions.load_cart"
    note = editor.open(shop.note("hub", body, title="Hub", supersedes="[tokens15mins]", files=ties))
    for piece, path, line, shown in (
        ("those", "memories/tokens.md", 0, "**Tokens are short-lived** · superseded"),
        ("tokens15mins", "memories/tokens.md", 0, "They last 15 minutes."),
        ("cartso", "memories/cart.md", 0, "The cart is sorted"),
        ("it](", "memories/cart.md", 0, "The cart is sorted"),
        ("#lifetime", "src/auth.py", 5, "return 15 * 60"),
        ("Sessions.load_cart", "src/auth.py", 10, "return sorted(items)"),
        ("close`", "src/auth.py", 15, "def close(self):"),
        ("MAX_DEVICES", "src/auth.py", 2, "MAX_DEVICES = 5"),
        ("auth.py`", "src/auth.py", 0, "src/auth.py"),
    ):
        assert await note.definition(piece) == [(uri(shop, path), line)], piece
        assert shown in await note.hover(piece)
    assert (await note.definition("Hub"), await note.hover("Hub")) == ([], None)


async def test_references_are_the_backlinks(editor, shop):
    linking = editor.open(shop.note("hub", "# Hub\n\n🔑 See [[Tokens are short-lived]] and mdmem://tokens15mins."))
    new = shop.store.add("Tokens last an hour", supersedes="tokens15mins").memory
    found = await editor.open(shop.root / "memories/tokens.md").references("They last")
    assert [each.uri for each in found] == [linking.uri, linking.uri, uri(shop, new.path)]
    assert [linking.text_in(each.range) for each in found[:2]] == ["[[Tokens are short-lived]]", "mdmem://tokens15mins"]
    assert await linking.references("short-lived") == found


async def test_completion(editor, shop):
    note = editor.open(shop.root / "memories/new.md", "")
    tied = "---\nfiles: [src/auth.py]\n---\n"
    for typed, label, completed in (
        ("---\nti|", "title", "---\ntitle: "),
        ("---\ntype: de|\n---\n", "decision", "---\ntype: decision\n---\n"),
        ("---\ntags: [🔑, a|]\n---\n", "auth", "---\ntags: [🔑, auth]\n---\n"),
        ("---\r\ntags:\r\n  - |\r\n", "auth", "---\r\ntags:\r\n  - auth\r\n"),
        ("---\nsupersedes: tokens sho|", "Tokens are short-lived", "---\nsupersedes: tokens15mins"),
        ("---\nfiles:\n  - path: au|", "src/auth.py", "---\nfiles:\n  - path: src/auth.py"),
        ("---\nfiles: [src/auth.py#li|]", "lifetime", "---\nfiles: [src/auth.py#lifetime]"),
        (
            "---\nfiles:\n  - path: src/auth.py\n    symbol: cl|",
            "Sessions.close",
            "---\nfiles:\n  - path: src/auth.py\n    symbol: Sessions.close",
        ),
        ("---\nfiles:\n  - path: a.py\n    sy|", "symbol", "---\nfiles:\n  - path: a.py\n    symbol: "),
        ("See mdmem://sor|.", "The cart is sorted", "See mdmem://cartsortedby."),
        ("See mdmem://tokens1|", "Tokens are short-lived", "See mdmem://tokens15mins"),
        ("See [[the ca|", "The cart is sorted", "See [[The cart is sorted]]"),
        ("See [[the cart i|", "The cart is sorted", "See [[The cart is sorted]]"),
        ("See [[sorte|", "The cart is sorted", "See [[The cart is sorted]]"),
        ("See [[|]]", "The cart is sorted", "See [[The cart is sorted]]"),
        (f"{tied}Call `life|", "lifetime", f"{tied}Call `lifetime"),
        ("In `src/|`", "src/auth.py", "In `src/auth.py`"),
    ):
        assert (await note.completions(typed)).get(label) == completed, typed
    assert "title" not in await note.completions("---\ntitle: A\n|\n---\n")
    assert list(await note.completions("---\ntags: [au|]\n---\nText")) == ["auth"]
    assert await note.completions("Plain `code` and pro|") == {}
    assert await editor.open(shop.root / "README.md", "").completions("See [[|") == {}


async def test_a_private_memory_is_offered_only_in_another_private_one(editor, shop):
    shop.store.add("My quokka habit", private=True)
    other = shop.store.add("My other habit", private=True).memory
    assert await editor.open(shop.root / "memories/cart.md").completions("See [[quok|") == {}
    assert list(await editor.open(shop.root / other.path).completions("See [[quok|")) == ["My quokka habit"]


async def test_a_header_may_stop_anywhere(editor, shop):
    note = editor.open(shop.root / "memories/tokens.md")
    whole, rules = note.text, set()
    for end in range(0, whole.index("They"), 13):
        for rest in ("", '"[\n---\nText'):
            await note.completions(f"{whole[:end]}|{rest}")
            rules |= {code for code, _, _ in await note.marked()}
    assert "frontmatter" in rules and None not in rules and editor.messages == []
