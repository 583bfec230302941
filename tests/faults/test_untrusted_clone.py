"""What a repository holds cannot make mdmem run code, or read or write outside it."""

import pickle
import resource
import shutil
import subprocess

import pytest

from mdmem import ConfigError, InvalidInputError, NotFoundError, Store
from tests.files.test_parse import ALIAS_BOMB
from tests.support import MDMEM


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "diary.md").write_text("# Diary\n\nconfidential")
    yield folder
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"diary.md": "# Diary\n\nconfidential"}


class MakesAFile:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return open, (self.path, "w")


def test_a_committed_index_and_an_embedded_bare_repository_are_never_opened(repo, outside):
    repo.store.add("Cache rule")
    repo.git("init", "-q", "--bare", "inner")
    repo.git("config", "--file", "inner/config", "core.fsmonitor", f"touch {outside}/ran")
    for folder in ("mdmem-index", "inner/mdmem-index", "memories/mdmem-index"):
        shutil.copytree(repo.root / ".git/mdmem-index", repo.root / folder)
        for path in filter(lambda path: path.is_file(), (repo.root / folder).rglob("*")):
            path.write_bytes(pickle.dumps(MakesAFile(outside / "ran")))
    repo.commit()
    store = Store.open(repo.root / "inner")
    assert (store.search("cache").total, store.deep("cache", history=True).total) == (1, 1)
    assert store.status().index["path"] == str(repo.root / ".git/mdmem-index")


@pytest.mark.parametrize(
    "setting", ["path = '../outside'", "include = ['{}']", "include = ['link']", "path = '.git/hooks'"]
)
def test_settings_cannot_lead_outside(repo, outside, setting):
    (repo.root / "link").symlink_to(outside)
    repo.write(".mdmem.toml", f"[store]\n{setting.format(outside)}")
    with pytest.raises(ConfigError, match="outside the repository"):
        repo.store.add("Anything")


@pytest.mark.parametrize(("name", "target"), [("memories", ""), (".mdmem.toml", "diary.md")])
def test_the_store_and_its_settings_cannot_be_links_that_lead_outside(repo, outside, name, target):
    (repo.root / name).symlink_to(outside / target)
    with pytest.raises(ConfigError, match="outside the repository"):
        repo.store.init()


def test_links_in_the_store_are_followed_only_to_files_inside(repo, outside):
    repo.write("docs/inside.md", "# Inside")
    store = repo.root / "memories"
    store.mkdir()
    links = {
        "a.md": outside / "diary.md",
        "b": outside,
        "c.md": "../.git/config",
        "d.md": "d.md",
        "e.md": "../docs/inside.md",
    }
    for name, target in links.items():
        (store / name).symlink_to(target)
    assert repo.titles() == ["Inside"]
    assert [problem.path for problem in repo.store.status().problems] == [
        f"memories/{name}" for name in list(links)[:4]
    ]
    with pytest.raises(NotFoundError, match="leads outside"):
        repo.store.archive("memories/a.md")


def test_ties_cannot_lead_outside(repo, outside):
    (repo.root / "link.md").symlink_to(outside / "diary.md")
    paths = ("../outside/diary.md", outside / "diary.md", "link.md")
    repo.note(
        "a", title="A", files="[" + ", ".join(f"{{path: '{path}', symbol: Diary, hash: x}}" for path in paths) + "]"
    )
    assert [tie.state for tie in repo.store.get("a.md").ties] == ["missing"] * 3
    assert "confidential" not in repo.run("show", "a.md").stdout
    with pytest.raises(InvalidInputError, match="outside"):
        repo.store.add("B", files=["../outside/diary.md#Diary"])


def test_a_revision_is_never_an_option(repo, outside):
    repo.commit()
    revision = f"--output={outside}/written"
    for arguments in (["search", "x", f"--at={revision}"], ["review", "--", revision], ["timeline", "--", revision]):
        assert repo.run(*arguments, status=1).stderr.startswith("error: ")


def test_a_repository_cannot_name_a_host(repo):
    repo.write(".mdmem.toml", "[semantic]\nendpoint = 'http://host.invalid/v1'\n")
    assert "semantic.endpoint is ignored" in repo.store.search("x").warnings[0]


def test_terminal_escapes_are_shown_and_not_obeyed(repo):
    escape = r"\e]0;owned\a\e[2J\x9b\u202e"
    keys = dict.fromkeys(("title", "type", "description", "tags", "domain", "source", "files"), f'"cache {escape}"')
    repo.note("a\x1b[2J", "cache \x1b[2J\r\n## Why\n\x1b[2J", id="k7m2q9xw4bte", pinned="true", **keys)
    repo.note("b\x1b[2J", title="a: b")
    repo.commit("Subject \x1b[2J")
    listings = [["search", "cache", "--format", form] for form in ("full", "paths", "vimgrep", "json")]
    for command in (
        *listings,
        ["show", "k7m2q9"],
        ["status"],
        ["context"],
        ["timeline"],
        ["summary", "today"],
        ["check"],
        ["log", "k7m2q9"],
    ):
        done = repo.run(*command, status=None)
        assert done.stdout
        assert not set(done.stdout + done.stderr) & set("\x1b\a\x9b\u202e"), command


def test_hostile_files_and_patterns_are_refused_within_caps_on_memory_and_time(repo):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    repo.write("memories/bomb.md", f"---\n{ALIAS_BOMB}---\n")
    with repo.write("memories/huge.md", "").open("wb") as file:
        file.truncate(4 * 2**30)
    for number, piece in enumerate(("[", "a-", "# [", "*_", " ", "aB", "\u0301", "---\n", "`")):
        repo.write(
            f"memories/repeated{number}.md", f"---\ntitle: '{piece.strip() * 9000}'\n---\ncache {piece * 100_000}"
        )
    repo.write(".mdmem.toml", "[redact]\npatterns = ['(a|aa|a?a)+$']")
    options = {"cwd": repo.root, "capture_output": True, "text": True, "preexec_fn": cap}
    found = subprocess.run([*MDMEM, "search", "cache", "--format", "full"], **options)
    assert (found.returncode, found.stderr.count("skipped")) == (0, 2), found.stderr
    refused = subprocess.run([*MDMEM, "add", "T", "-m", "a" * 200 + "!"], **options)
    assert (refused.returncode, "pattern" in refused.stderr) == (1, True), refused.stderr
