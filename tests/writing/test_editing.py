import pytest

from mdmem import InvalidInputError, NotFoundError

TEXT = (
    "---\ntitle: Café\ndecided: 2025-06-01\npython: 3.10\ncommit: 0123456\ntags: [db]\n---\n\nWhat.\n\n## Why\n\nOld.\n"
)
PATH = "memories/a.md"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_adding_a_tag_keeps_every_other_byte_and_the_mode(repo, encoding):
    file = repo.write(PATH, TEXT.replace("\n", "\r\n").encode(encoding))
    file.chmod(0o640)
    repo.store.edit(PATH, add_tags=["perf", "DB"])
    assert file.read_bytes() == TEXT.replace("[db]", "[db, perf]").replace("\n", "\r\n").encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({"title": "Tea: green"}, "Café", '"Tea: green"'),
        ({"remove_tags": ["DB"]}, "tags: [db]\n", ""),
        ({"add_tags": "perf"}, "[db]", "[db, perf]"),
        ({"why": "New."}, "Old.", "New."),
        ({"why": ""}, "\n## Why\n\nOld.\n", ""),
        ({"impact": "Some."}, "Old.\n", "Old.\n\n## Impact\n\nSome.\n"),
        ({"append": "More."}, "Old.\n", "Old.\n\n---\n\nMore.\n"),
        ({"body": "All new."}, "What.\n\n## Why\n\nOld.", "All new."),
        ({"pinned": True, "stale_after": "2027-01-01"}, "[db]\n", "[db]\npinned: true\nstale_after: 2027-01-01\n"),
    ],
)
def test_each_change_touches_only_its_lines(repo, changes, old, new):
    repo.write(PATH, TEXT)
    assert repo.store.edit(PATH, **changes).changed
    assert repo.read(PATH) == TEXT.replace(old, new)


def test_an_edit_that_changes_nothing_does_not_write(repo):
    before = repo.write(PATH, TEXT).stat()
    assert not repo.store.edit(PATH, title="Café", add_tags=["db"]).changed
    assert (repo.root / PATH).stat().st_ino == before.st_ino


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("tags:", "status: accepted\ntags:")])
def test_archive_and_restore_give_the_file_back(repo, text):
    repo.write(PATH, text)
    assert repo.store.archive(PATH).memory.archived
    repo.store.restore(PATH)
    assert repo.read(PATH) == text


def test_broken_frontmatter_is_refused_and_left_untouched(repo):
    broken = TEXT.replace("Café", '"a "b" c"')
    repo.write(PATH, broken)
    with pytest.raises(InvalidInputError, match=r"a\.md:2: broken frontmatter"):
        repo.store.edit(PATH, add_tags=["x"])
    assert repo.read(PATH) == broken


def test_include_folders_are_never_written(repo):
    repo.write(".mdmem.toml", "[store]\ninclude = ['docs']")
    repo.write("docs/a.md", TEXT)
    for action in (repo.store.archive, repo.store.remove):
        with pytest.raises(InvalidInputError, match="only reads"):
            action("docs/a.md")
    assert repo.read("docs/a.md") == TEXT


def test_a_memory_cannot_supersede_itself_or_its_successor(repo):
    old = repo.store.add("Old").memory
    new = repo.store.add("New", supersedes=old.id).memory
    for target in (old, new):
        with pytest.raises(InvalidInputError, match="cannot supersede"):
            repo.store.edit(old.id, supersedes=[target.id])


def test_naming_a_tie_again_does_not_stamp_it_anew(repo):
    repo.write("a.py", "def f():\n    return 1\n")
    memory = repo.store.add("A", files=["a.py#f"]).memory
    repo.write("a.py", "def f():\n    return 2\n")
    repo.store.edit(memory.id, files=["a.py#f", "a.py"])
    assert [tie.state for tie in repo.store.get(memory.id).ties] == ["changed", "unchanged"]
    assert [tie.symbol for tie in repo.store.edit(memory.id, remove_files=["a.py#f"]).memory.files] == [None]


def test_references(repo):
    repo.note("one", id="abcdef111111", title="One")
    repo.note("two", id="abcdef222222", title="Two")
    for reference in (
        "ABCDEF1",
        "mdmem://abcdef111111",
        "one.md",
        "memories/one.md:3",
        str(repo.root / "memories/one.md"),
    ):
        assert repo.store.get(reference).memory.title == "One"
    with pytest.raises(NotFoundError, match=r"(?s)names 2 memories.*one\.md.*two\.md"):
        repo.store.remove("abcdef")


def test_a_rewrite_from_a_stale_copy_loses_nothing(repo):
    repo.write(PATH, TEXT)
    was = repo.store.read_source(PATH)
    repo.store.edit(PATH, append="Meanwhile.")
    with pytest.raises(InvalidInputError, match="changed while"):
        repo.store.rewrite(PATH, was + "Mine.", was=was)
    assert "Meanwhile." in repo.read(PATH)


def test_a_new_section_does_not_become_the_title(repo):
    repo.note("cache-rules", "Evict the oldest.")
    assert repo.store.edit("cache-rules.md", why="Memory is short.").memory.title == "cache-rules"


def test_an_underlined_section_keeps_its_heading(repo):
    repo.write(PATH, "Cache\n=====\n\nWhat.\n\nWhy\n===\n\nOld.\n")
    repo.store.edit(PATH, why="New.")
    assert repo.read(PATH) == "Cache\n=====\n\nWhat.\n\nWhy\n===\n\nNew.\n"
    shown = repo.store.get(PATH).to_dict(full=True)
    assert (shown["what"], shown["why"]) == ("What.", "New.")


def test_a_new_toml_key_adds_one_line(repo):
    repo.write(PATH, '+++\ntitle = "Cache"\n[extra]\nowner = "ann"\n+++\n')
    repo.store.archive(PATH)
    assert repo.read(PATH) == '+++\ntitle = "Cache"\nstatus = "archived"\n[extra]\nowner = "ann"\n+++\n'
