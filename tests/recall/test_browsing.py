import json

import pytest

from mdmem import NotFoundError

CART = "def load_cart():\n    return 1\n\n\ndef save_cart():\n    return 2\n"


def test_backlinks_of_every_kind_follow_edits(repo):
    repo.note("tokens", "Short lived.", id="tokens15mins", title="Tokens expire", aliases="[TTL]")
    repo.note("a", "One.\n\nSee [[Tokens expire|this]].", title="Wiki")
    repo.note("b", "As mdmem://tokens15 says.", title="Citation")
    repo.note("sub/c", "[Read](../tokens.md#why) and [[ttl]]", title="Relative")
    repo.note("d", "`[[tokens]]` and [other](sub/tokens.md) and [[a]]", title="None")
    store = repo.store
    found = store.connections("tokens15mins").backlinks
    assert [(each.memory.title, each.line, each.column) for each in found] == [
        ("Wiki", 7, 5),
        ("Citation", 5, 4),
        ("Relative", 5, 1),
        ("Relative", 5, 30),
    ]
    repo.replace("memories/a.md", "[[Tokens expire|this]]", "nothing")
    assert {each.memory.title for each in store.connections("tokens15mins").backlinks} == {"Citation", "Relative"}


def test_a_chain_holds_its_forks_and_tied_code_is_as_it_is(repo):
    repo.write("cart.py", CART)
    store = repo.store
    old = store.add("Old", files=["cart.py#save_cart"]).memory
    left, right = (store.add(title, supersedes=[old.id]).memory for title in ("Left", "Right"))
    repo.replace("cart.py", "return 2", "return 3")
    found = store.connections(left.id)
    assert found.chain[0] == (old, True, ())
    assert {(each.memory.id, each.replaces) for each in found.chain[1:]} == {
        (left.id, (old.path,)),
        (right.id, (old.path,)),
    }
    assert found.code[0][1:] == ("cart.py", 5, ("def save_cart():", "    return 3"))
    assert store.get(left.id).replaces == (old.path,)
    assert json.dumps(found.to_dict())


def test_a_files_memories_stand_at_their_lines(repo):
    repo.write("cart.py", CART)
    repo.write("other/cart.py", "x = 1\n")
    store = repo.store
    store.add("Tied", files=["cart.py#save_cart"])
    store.add("Whole", files=["cart.py"])
    store.add("Named", "Call `load_cart` first.")
    store.add("Namesake", files=["other/cart.py"])
    store.archive(store.add("Archived", files=["cart.py"]).memory.id)

    def placed(**options):
        return [(each.hit.memory.title, *each[1:]) for each in store.annotate("cart.py", **options).annotations]

    assert placed() == [
        ("Whole", True, "", 0, 0),
        ("Named", False, "load_cart", 1, 2),
        ("Tied", True, "save_cart", 5, 6),
    ]
    assert placed(text=f"import os\n{CART}")[-1] == ("Tied", True, "save_cart", 6, 7)


def test_the_code_map_counts_memories_and_alerts_and_finds_the_gaps(repo):
    for number in range(3):
        for name in ("cart", "busy", "named"):
            repo.write(f"src/{name}.py", f"{CART}# {number}\n".replace("cart", name))
        repo.write("package.json", f"[{number}]")
        repo.commit()
    store = repo.store
    store.add("Tied", files=["src/cart.py#save_cart"])
    store.add("Named", "It is in named.py.")
    repo.commit()
    repo.replace("src/cart.py", "return 2", "return 3")
    assert store.code_map().entries == (("src", True, 2, 1, 3), ("package.json", False, 0, 0, 3))
    found = store.code_map("src")
    assert [each[2:4] for each in found.entries] == [(0, 0), (1, 1), (1, 0)]
    assert [each.path for each in found.gaps] == ["src/busy.py"]


@pytest.mark.parametrize("path", [".env", "link", "out", ".git/config", "../secret", "/etc/passwd", "a\0", "", "src"])
def test_only_files_that_git_would_take_are_read(repo, path):
    repo.write(".gitignore", ".env\n")
    repo.write(".env", "secret")
    repo.write("../secret", "secret")
    repo.write("src/a.txt", "open")
    (repo.root / "link").symlink_to(".env")
    (repo.root / "out").symlink_to("../secret")
    assert repo.store.read_file("src/a.txt") == b"open"
    for read in (repo.store.read_file, repo.store.annotate):
        with pytest.raises(NotFoundError, match="no file"):
            read(path)


def test_code_that_git_has_come_to_ignore_is_no_evidence(repo):
    repo.write("local.py", "def key():\n    return 1\n")
    memory = repo.store.add("Key", files=["local.py#key"]).memory
    repo.commit()
    repo.git("rm", "-q", "--cached", "local.py")
    repo.write(".gitignore", "local.py\n")
    repo.replace("local.py", "1", "hidden()")
    (item,) = repo.store.triage(memory=memory.id).items
    assert (item.explained.diff, repo.store.connections(memory.id).code[0].lines) == ("", ())


def test_each_facet_counts_what_its_filter_finds(repo):
    repo.note("a", "Queue", id="aaaaaaaaaaaa", type="decision", tags="[db/postgres, DB]", created="2020-01-01")
    repo.note("sub/b", "Queue", type="decision", tags="[db]", supersedes="[aaaaaaaaaaaa]", stale_after="2020-01-01")
    repo.note("c", "Queue here", status="proposed")
    repo.note("d", "Other", tags="[db]")
    store = repo.store
    facets = store.browse(limit=1).facets
    assert (facets.tag, facets.stale) == ({"db": 3, "db/postgres": 1}, 1)
    for query in ("", "queue"):
        facets = store.browse(query, limit=1).facets
        for name in ("type", "tag", "path", "status", "when"):
            for value, count in getattr(facets, name).items():
                assert store.search(query, **{name: value}).total == count, (query, name, value)


def test_activity_tells_committed_from_uncommitted(repo):
    for name in "abc":
        repo.note(name, "Text", title=name)
    repo.commit()
    repo.replace("memories/a.md", "Text", "More")
    repo.commit()
    repo.replace("memories/b.md", "Text", "More")
    (repo.root / "memories/c.md").unlink()
    repo.note("d", "New")
    found = repo.store.activity()
    assert [each[:2] for each in found.recent] == [("memories/a.md", "edited"), ("memories/b.md", "added")]
    assert [each.action for each in found.uncommitted] == ["added", "deleted", "edited"]


def test_what_is_published_knows_nothing_of_the_rest(repo):
    repo.write(".gitignore", "memories/local.md\n")
    repo.note("local", "[[Shared]]")
    repo.note("talk", "[[Shared]]", type="session")
    shared = repo.store.add("Shared").memory
    repo.store.add("Mine", "[[Shared]]", private=True, supersedes=[shared.id])
    with repo.store.reading(published=True) as store:
        assert [(hit.memory.title, hit.superseded) for hit in store.deep()] == [("Shared", False)]
        assert store.connections(shared.id).backlinks == ()
