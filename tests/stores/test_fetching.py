"""What a link may name, and what is taken from it."""

import shutil

import pytest

from mdmem import InvalidInputError
from mdmem.git.addresses import check_address
from mdmem.linking import fetching

REFUSED = [
    *("--upload-pack=true", "-u", "ext::true", "fd::3", "helper://place/x", "ssh://-oProxyCommand=true/x"),
    *("-oProxyCommand=true:x", "ssh://-u@example.com/x", "git@example.com:-x", "https://example.com/a%0Ab", " ", ""),
]
WITH_CREDENTIALS = [
    *("https://me:hunter2@example.com/x.git", "https://me:hunter2/x@example.com/x.git", "me:hunter2@example.com:x"),
    *(f"https://hunter2{'a' * 30}@example.com/x.git", "https://example.com/x.git?token=hunter2"),
]
ORDINARY = [
    *("https://example.com/a/b.git", "https://me@example.com:8443/a", "git@example.com:a/b.git", "work:a/b"),
    *("ssh://git@[::1]:22/a", "file:///srv/a b", "../a", "C:\\memory", "/srv/a@b:c"),
]


@pytest.mark.parametrize("address", [*REFUSED, *WITH_CREDENTIALS])
def test_an_address_is_refused_without_repeating_its_credential(address):
    with pytest.raises(InvalidInputError, match="refused" if address in REFUSED else "password") as refusal:
        check_address(address)
    assert "hunter2" not in str(refusal.value)


def test_ordinary_addresses_pass():
    assert [check_address(address) for address in ORDINARY] == [None] * len(ORDINARY)


def test_a_refused_address_in_the_settings_does_not_stop_the_others(repo, org):
    repo.write(".mdmem.toml", "[links.bad]\nurl = '--version'\n[links.org]\nurl = '../org'\n")
    done = repo.run("link", "--update", status=1)
    assert "bad was not updated" in done.stderr and "fetching bad" not in done.stderr
    assert len(repo.titles()) == 2


@pytest.mark.parametrize("settings", ["links = 3", "[links]\norg = 'x'", "[links.'../up']\nurl = 'x'"])
def test_a_malformed_link_is_an_error_with_a_remedy(repo, settings):
    repo.write(".mdmem.toml", settings)
    assert "link" in repo.run("link", status=1).stderr


@pytest.mark.parametrize("arguments", ["../nothing", "../org --name personal", "../org --path ../.."])
def test_a_link_that_fails_is_not_recorded(repo, org, arguments):
    repo.run("link", *arguments.split(), status=1)
    assert not (repo.root / ".mdmem.toml").exists() and not list(repo.root.glob(".git/mdmem-links/*"))


def test_only_the_plain_files_of_its_store_are_taken(repo, org, tmp_path):
    (tmp_path / "outside.md").write_text("# Outside")
    (org.root / "memories").rename(org.root / "notes")
    org.write(".mdmem.toml", "[store]\npath = 'notes'\ninclude = ['docs']\n[links.next]\nurl = '../shop'\n")
    org.write("docs/guide.md", "# Guide")
    org.write("notes/large.md", "word " * 300_000)
    (org.root / "notes/link.md").symlink_to(tmp_path / "outside.md")
    org.git("update-index", "--add", "--cacheinfo", f"160000,{org.commit()},notes/module")
    org.git("commit", "-qm", "Add a submodule")
    warnings = repo.run("link", org.root.as_uri()).stderr
    assert all(name in warnings for name in ("link.md", "module", "large.md"))
    assert sorted(repo.titles()) == ["Retries back off", "Use Postgres"]
    repo.run("link", "../org", "--name", "docs", "--path", "docs")
    assert repo.titles(store="docs") == ["Guide"]


def test_a_failed_or_interrupted_update_leaves_the_last_copy(linked, org, monkeypatch):
    org.note("new", title="Newer")
    org.commit()
    with monkeypatch.context() as patch:
        patch.setattr(fetching, "save_manifest", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        linked.run("link", "--update", status=130)
    away = org.root.rename(org.root.with_name("away"))
    assert "still answers" in linked.run("link", "--update", status=1).stderr
    assert len(linked.titles()) == 2
    away.rename(org.root)
    (place,) = linked.root.glob(".git/mdmem-links/*")
    linked.write(place / "clone/.git/shallow.lock", "")  # as a killed git leaves it
    linked.run("link", "--update")
    assert len(linked.titles()) == 3 and len(list(place.glob("*/"))) == 1


def test_a_copy_is_a_cache(linked):
    shutil.rmtree(linked.root / ".git/mdmem-index")
    next(linked.root.glob(".git/mdmem-links/*/*/memories/retry.md")).unlink()
    assert "mdmem link --update" in linked.run("search", "postgres").stderr
    linked.run("link", "--update")
    assert len(linked.titles()) == 2
    linked.replace(".mdmem.toml", "../org", "../elsewhere")
    assert "not fetched" in linked.run("search", "postgres").stderr and linked.titles() == []
