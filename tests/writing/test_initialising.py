def test_init_is_safe_to_repeat(repo):
    assert repo.store.init().created == (".mdmem.toml", "memories/README.md")
    assert 'project = "shop"' in repo.read(".mdmem.toml")
    repo.write("memories/README.md", "Ours")
    repo.commit()
    assert repo.store.init().created == ()
    assert (repo.git("status", "--porcelain"), repo.store.list().total) == ("", 0)


def test_init_offers_the_notes_that_a_repository_has(repo):
    for path in ("docs/adr/0001-a.md", ".serena/memories/a.md", "vault/.obsidian/app.json", "vault/a.md", "why/1.md"):
        repo.write(path, "# Found")
    repo.write(".adr-dir", "why\n")
    repo.write(".mdmem.toml", "# Ours\nproject = 'x'\n")
    assert set(repo.store.init().suggested) == {"docs/adr", ".serena/memories", "vault", "why"}
    assert repo.store.list().total == 0
    assert "docs/adr" not in repo.store.init(include=["docs/adr"]).suggested
    assert repo.read(".mdmem.toml").startswith("# Ours\nproject = 'x'\n")
    assert repo.titles() == ["Found"]
