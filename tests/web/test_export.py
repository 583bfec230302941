"""What an exported site holds, and which folders it may be written to."""

import gzip
import html
import re
from urllib.parse import unquote, urlsplit

import pytest


def everything_in(site):
    """Names and contents. The search index is compressed."""
    contents = (path.read_bytes() for path in site.rglob("*") if path.is_file())
    texts = [(gzip.decompress(each) if each[:2] == b"\x1f\x8b" else each).decode("latin-1") for each in contents]
    return "\n".join([*(path.name for path in site.rglob("*")), *texts])


def test_a_site_holds_shared_memories_and_nothing_else(shop, tmp_path, home):
    shop.store.add("Quokka replaces it", "See [[Carts load lazily]].", supersedes=["pgqueue00001"], private=True)
    shop.note("chat", "The wombat session.", type="session", title="Wombat")
    shop.note("ignored", "The numbat draft.")
    shop.write(".gitignore", "memories/ignored.md\n")
    shop.note("places", f"Logs are in {shop.root}/logs and {home}/logs.", id="places000001")
    shop.write("src/unmentioned.py", "")
    shop.commit()
    assert shop.json("export", tmp_path / "site")["memories"] == 6
    everything = everything_in(tmp_path / "site")
    absent = ("quokka", "wombat", "numbat", "unmentioned", "round_half_even", "fetch(user)", str(tmp_path), str(home))
    assert [word for word in absent if word.lower() in everything.lower()] == []
    assert "Logs are in ./logs and ~/logs." in everything
    assert "Superseded" not in (tmp_path / "site/memory/pgqueue00001.html").read_text()
    assert "is gone from the code" in (tmp_path / "site/memory/cartloading1.html").read_text()
    assert shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize("options", [(), ("--code",)])
def test_every_link_is_relative_and_leads_to_a_file(shop, tmp_path, options):
    shop.note("odd", "[code](../src/cart.py) [folder](../docs) [twin](twin.md)", id='"../A b"', status="'../x'")
    shop.note("twin", "The same id.", id="kafkaqueue01", type="decision", status="Index")
    shop.commit()
    site = tmp_path / "site"
    done = shop.json("export", site, *options)
    pages = list(site.rglob("*.html"))
    assert (len(pages), len(list(site.glob("memory/*")))) == (done["pages"], 7)
    for page in pages:
        for address in re.findall(r'(?:href|src|action)="(?!data:image/svg)([^"]*)"', page.read_text("utf-8")):
            path = unquote(urlsplit(html.unescape(address)).path)
            target = (page.parent / path).resolve() if path else page
            assert address and target.is_file() and target.is_relative_to(site), (page, address)
    assert ("round_half_even" in everything_in(site)) == bool(options)


def test_a_file_without_its_code_lists_each_memory_once(repo, tmp_path):
    repo.write("tax.py", "def gross_price():\n    pass\n\n\ndef net_price():\n    pass\n")
    repo.store.add("Prices are rounded", "`gross_price` and `net_price` round.", files=["tax.py"])
    repo.commit()
    repo.run("export", tmp_path / "site")
    (page,) = (tmp_path / "site").glob("code/tax-py-*.html")
    assert (page.read_text("utf-8").count("Prices are rounded"), "#L" in page.read_text("utf-8")) == (1, False)


def test_a_folder_that_export_did_not_make_is_never_touched(repo, tmp_path):
    repo.write("mine/index.html", "Mine")
    repo.write("file", "Mine")
    for folder in ("mine", "file", "."):
        assert "mdmem did not make it" in repo.run("export", folder, status=1).stderr
    assert "file" in repo.spawn("export", "file/below", status=None).stderr
    assert (repo.read("mine/index.html"), repo.read("file")) == ("Mine", "Mine")
    assert sorted(path.name for path in repo.root.rglob("*") if ".git" not in path.parts) == [
        "file",
        "index.html",
        "mine",
    ]


def test_a_second_export_drops_what_is_gone_and_keeps_what_others_added(shop, tmp_path):
    site = tmp_path / "site"
    shop.run("export", site, "--code")
    (site / "CNAME").write_text("memory.example.com")
    with open(site / ".mdmem-site", "a") as listing:
        listing.write("../shop/src/cart.py\n")
    (shop.root / "memories/kafka.md").unlink()
    shop.run("export", site)
    assert [word for word in ("kafka", "round_half_even") if word in everything_in(site).lower()] == []
    assert (site / "CNAME").exists()
    assert (shop.root / "src/cart.py").exists()


def test_the_history_of_all_memories_is_what_log_gives_for_each(shop):
    shop.store.archive("kafkaqueue01")
    shop.replace("memories/cart.md", "cached", "kept")
    shop.commit("Edit two")
    shop.git("mv", "memories/cart.md", "memories/carts.md")
    shop.commit("Rename one")
    shop.note("new", "Not committed.")
    store = shop.store
    logs = store.logs()
    assert logs == {hit.memory.path: store.log(hit.memory.path).commits for hit in store.list(all=True)}
    assert [len(logs[f"memories/{name}.md"]) for name in ("kafka", "carts", "redis", "new")] == [2, 3, 1, 0]


def test_a_shallow_clone_is_exported_with_a_warning(shop, tmp_path):
    clone = shop.clone(tmp_path / "clone", "--depth=1")
    assert "git fetch --unshallow" in clone.run("export", tmp_path / "site").stderr
    assert "Unreviewed" not in everything_in(tmp_path / "site")
