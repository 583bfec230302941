import pytest

from mdmem import InvalidInputError

TOKEN = "ghp" + "_" + "q7Zk2Lw9Xb4Nc8Vd1Rf6Tg3Yh5Uj0Pm4Ae8B"


def lines(repo, *paths):
    return [finding.line for finding in repo.store.check(paths).findings]


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        ("<!-- mdmem-ignore -->", [6]),
        ("<!-- mdmem-ignore dead-mention app.yaml -->", [4, 6]),
        ("<!-- mdmem-ignore secret -->", [3, 4, 6]),
        ("<!-- mdmem-ignore-file dead-mention -->", []),
        ("`<!-- mdmem-ignore-file -->`", [3, 4, 6]),
    ],
)
@pytest.mark.parametrize("path", ["AGENTS.md", "memories/guide.md"])
def test_a_comment_covers_the_text_after_it_or_the_file(shop, path, comment, left):
    shop.write(path, f"{comment}\n\nEdit `app.yaml`\nand `src/auth.py`.\n\nThen `app.yaml` again.\n")
    shop.commit()
    shop.git("rm", "-q", "app.yaml", "src/auth.py")
    assert lines(shop, path) == left


def test_a_memory_keeps_its_dismissals_in_every_output(shop):
    memory = shop.store.add("Settings", "Edit `app.yaml` and `src/auth.py`.").memory
    shop.commit()
    shop.git("rm", "-q", "app.yaml", "src/auth.py")
    shop.run("dismiss", memory.id, "dead-mention", "app.yaml")
    assert [alert.subject for alert in shop.store.get(memory.id).alerts] == ["src/auth.py"]
    shop.store.dismiss(memory.id, "dead-mention", "src/auth.py")
    assert (shop.store.get(memory.id).stale, lines(shop)) == (False, [])
    assert "dismissed:\n  - dead-mention app.yaml\n  - dead-mention src/auth.py\n" in shop.read(memory.path)
    with pytest.raises(InvalidInputError, match="unknown rule"):
        shop.store.dismiss(memory.id, "dead")


def test_an_error_in_an_included_file_is_dismissed_by_a_setting(shop):
    shop.write(".mdmem.toml", '[store]\ninclude = ["docs"]\n')
    for name in ("example", "real"):
        shop.write(f"docs/{name}.md", f"# The {name} key\n\n{TOKEN}\n")
    assert shop.store.dismiss("docs/example.md", "secret").entry == "secret docs/example.md"
    assert [finding.path for finding in shop.store.check().findings] == ["docs/real.md"]
    shop.replace(".mdmem.toml", "secret docs/example.md", "* docs/**")
    assert shop.store.check(strict=True).ok


def test_a_dismissal_that_silences_nothing_says_so(shop):
    memory = shop.store.add("Settings", "Edit `app.yaml`.").memory
    shop.commit()
    shop.git("rm", "-q", "app.yaml")
    assert "have the subjects 'app.yaml'" in shop.store.dismiss(memory.id, "dead-mention", "app").warnings[0]
    assert "no such expired finding" in shop.store.dismiss(memory.id, "expired").warnings[0]
    assert shop.store.dismiss(memory.id, "dead-mention", "app.yaml").warnings == ()


@pytest.mark.parametrize("path", ["AGENTS.md", "memories/guide.md"])
def test_a_finding_is_dismissed_by_the_place_that_check_prints(shop, path):
    shop.write(path, "# Guide\n\nEdit `app.yaml`.\n\nThen `app.yaml` and `src/auth.py`.\n")
    shop.commit()
    shop.git("rm", "-q", "app.yaml", "src/auth.py")
    assert f"`mdmem dismiss {path} dead-mention src/auth.py`" in shop.run("dismiss", f"{path}:5", status=1).stderr
    assert "no finding on line 2" in shop.run("dismiss", f"{path}:2", status=1).stderr
    assert "give its rule" in shop.run("dismiss", path, status=1).stderr
    shop.run("dismiss", f"{path}:3:")
    assert [finding.subject for finding in shop.store.check([path]).findings] == ["src/auth.py"]
