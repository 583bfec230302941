import pytest

from mdmem import ConfigError, Store


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "Upgrade mdmem"),
        ("project = ", "not valid TOML"),
        ("[deep]\nbody = 'three'", "deep.body must be a number"),
        ("week_start = 'someday'", "monday"),
        ("[store]\ninclude = [1]", "list of quoted strings"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("[store]\npath = ''", "not a folder"),
        ("[store]\npath = '.mdmem.toml'", "not a folder"),
    ],
    ids=range(8),
)
def test_a_setting_that_cannot_be_used_is_named(repo, text, message):
    repo.write(".mdmem.toml", text)
    with pytest.raises(ConfigError, match=message):
        repo.store.list()


def test_an_unknown_setting_is_a_warning(repo):
    repo.write(".mdmem.toml", "[deep]\nfilenme = 3\n")
    assert "unknown setting 'deep.filenme'" in repo.store.list().warnings[0]


def test_a_default_branch_that_is_not_here_is_a_warning(repo):
    repo.write(".mdmem.toml", "default_branch = 'mian'")
    repo.note("a", "Text.")
    repo.commit()
    assert "default_branch 'mian'" in repo.store.list().warnings[0]


def test_settings_saved_by_a_windows_editor_are_found_from_a_subfolder(repo):
    repo.write(".mdmem.toml", "[store]\r\npath = 'docs\\notes'\r\n".encode("utf-16"))
    repo.write("docs/notes/a.md", "# Found")
    assert [hit.memory.path for hit in Store.open(repo.root / "docs").list()] == ["docs/notes/a.md"]


def test_a_package_of_a_monorepo_can_have_its_own_store(repo):
    repo.note("top", "# Top")
    repo.write("web/.mdmem.toml", "project = 'web'")
    repo.write("web/memories/a.md", "# Web")
    assert [hit.memory.path for hit in Store.open(repo.root / "web").list()] == ["web/memories/a.md"]
    assert repo.titles() == ["Top"]


def test_a_repository_adds_to_the_users_redaction_and_cannot_remove_it(repo, home):
    (home / ".config/mdmem").mkdir(parents=True)
    (home / ".config/mdmem/config.toml").write_text("[redact]\npatterns = ['MINE-[0-9]+']")
    repo.write(".mdmem.toml", "[redact]\npatterns = ['TEAM-[0-9]+']")
    assert repo.store.add("Keys", "MINE-1 TEAM-2").memory.body == "[REDACTED] [REDACTED]\n"


def test_a_long_lived_store_follows_changed_settings(repo):
    store = repo.store
    repo.write("docs/adr/a.md", "# Record")
    assert store.list().total == 0
    repo.write(".mdmem.toml", "[store]\ninclude = ['docs/adr']")
    assert store.list().total == 1
