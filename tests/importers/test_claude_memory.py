import json
import re

import pytest

from mdmem.importers import claude_memory
from mdmem.model.errors import InvalidInputError
from tests.importers.sources import CREATED, read
from tests.sessions.samples import NINE
from tests.support import Repo

FILES = {
    "MEMORY.md": "# Memory\n\n- [Test on real data](tests.md) — no mocks\n\n## Build\n\n```\n# all\nmake\n```\n"
    "\n## User preferences\n\n- Short answers\n",
    "tests.md": f"---\nname: real-data\ndescription: Mocks: never\nmodified: {CREATED}\n"
    "metadata:\n  type: feedback\n  originSessionId: s1\n---\nUse the database.\n",
    "role.md": "---\nname: Is a designer\ntype: user\n---\nNew to Python.\n",
    "plain.md": "# Café ports\n\nUse 8080.\n",
    "empty.md": "",
}


def write_folder(folder, encoding="utf-8", newline="\n"):
    folder.mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding, newline=newline)
    return folder


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_files_and_the_notes_in_the_index_become_memories(shop, tmp_path, encoding, newline):
    drafts, reading = read(claude_memory, shop, write_folder(tmp_path / "copy", encoding, newline))
    assert {title for title, draft in drafts.items() if draft.private} == {"Is a designer", "User preferences"}
    assert {title for title, draft in drafts.items() if not draft.private} == {
        "Test on real data",
        "Build",
        "Café ports",
    }
    draft = drafts["Test on real data"]
    assert (draft.type, draft.description, draft.created, draft.session) == ("feedback", "Mocks: never", NINE, "s1")
    assert drafts["Build"].body == "```\n# all\nmake\n```"
    assert reading.skipped == {"empty": 1}


def test_a_worktree_finds_the_repositorys_folder_and_a_copy_has_the_same_ids(shop, home):
    Repo(shop).git("worktree", "add", "-q", "../fix")
    with pytest.raises(InvalidInputError, match="no auto-memory"):
        read(claude_memory, shop)
    write_folder(home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(shop)) / "memory")
    found, copied = read(claude_memory, shop.parent / "fix"), read(claude_memory, shop, write_folder(shop / "copy"))
    assert [draft.id for draft in found[0].values()] == [draft.id for draft in copied[0].values()]


def test_the_setting_moves_the_folder(shop, home):
    write_folder(home / ".claude/moved")
    (home / ".claude/settings.json").write_text(json.dumps({"autoMemoryDirectory": str(home / ".claude/moved")}))
    assert "Build" in read(claude_memory, shop)[0]


def test_a_committed_copy_cannot_link_to_files_outside(shop, tmp_path):
    (tmp_path / "diary.md").write_text("# Diary\n\nDear diary")
    (write_folder(shop / ".claude/memory") / "link.md").symlink_to(tmp_path / "diary.md")
    drafts, reading = read(claude_memory, shop)
    assert "Diary" not in drafts
    assert reading.skipped["a link that leads out of the folder"] == 1


def test_the_folder_of_all_projects_gives_only_this_ones_unless_asked(shop, home):
    for name in (re.sub("[^A-Za-z0-9]", "-", str(shop)), "-home-dev-blog"):
        write_folder(home / ".claude/projects" / name / "memory")
    (home / ".claude/CLAUDE.md").write_text("Not a memory")
    store = Repo(shop).store
    own = store.import_from("claude-memory", dry_run=True)
    named = store.import_from("claude-memory", home / ".claude")
    assert (named.memories, named.skipped["of another project: -home-dev-blog"]) == (own.memories, len(FILES))
    others = store.import_from("claude-memory", all_projects=True).memories
    assert [store.get(each.id).memory.project for each in others] == ["-home-dev-blog"] * own.imported


def test_links_between_memories_survive_their_new_names(repo, tmp_path):
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy/feedback_no_mocks.md").write_text("---\nname: feedback_no_mocks\ntype: feedback\n---\nNever.")
    (tmp_path / "copy/ci.md").write_text("See [this](feedback_no_mocks.md), [[feedback_no_mocks]] and `[a](ci.md)`.")
    ci, mocks = repo.store.import_from("claude-memory", tmp_path / "copy").memories
    assert mocks.title == "No mocks"
    assert repo.read(ci.path).endswith(f"See [this](mdmem://{mocks.id}), [[feedback_no_mocks]] and `[a](ci.md)`.\n")
    assert "broken link" not in repo.run("check").stdout


def test_a_committed_copy_is_dated_by_its_commit(repo):
    write_folder(repo.root / ".claude/memory")
    repo.commit(date=CREATED)
    assert {draft.created for draft in read(claude_memory, repo.root)[0].values()} == {NINE}


@pytest.mark.parametrize(
    "header",
    ["metadata:\n\xa0\xa0type:\xa0user", "name: \x1b[32mMe\x00\nmetadata:\n  type: user", 'metadata: {"type: user'],
    ids=["unbreakable spaces", "control characters", "beyond repair"],
)
def test_a_damaged_header_never_makes_a_personal_memory_shared(shop, tmp_path, header):
    (tmp_path / "role.md").write_text(f"---\n{header}\n---\nNew to Python.\n", "utf-8")
    [draft] = read(claude_memory, shop, tmp_path / "role.md")[0].values()
    assert draft.private


def test_a_file_that_is_not_markdown_is_refused(repo):
    repo.write("app.py", "print(1)\n")
    assert "no markdown" in repo.run("import", "claude-memory", "app.py", status=1).stderr


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_a_projects_setting_is_followed_but_a_committed_one_not_out_of_the_repository(repo, home, name):
    for folder in (repo.root / "notes", home / "notes"):
        folder.mkdir()
        (folder / "fact.md").write_text(f"---\nname: In {folder.parent.name}\n---\nText.\n")
    repo.write(f".claude/{name}", '{"autoMemoryDirectory": "notes"}')
    repo.commit()
    assert [each.title for each in repo.store.import_from("claude-memory", dry_run=True).memories] == ["In shop"]
    repo.write(f".claude/{name}", '{"autoMemoryDirectory": "~/notes"}')
    with pytest.raises(InvalidInputError, match="outside the repository"):
        repo.store.import_from("claude-memory", dry_run=True)
    repo.git("rm", "-q", "--cached", "-f", f".claude/{name}")
    assert repo.store.import_from("claude-memory", dry_run=True).path == str(home / "notes")


def test_unknown_keys_and_the_remarks_of_the_index_are_kept(shop, tmp_path):
    folder = write_folder(tmp_path / "copy")
    keys = "id: N-1\nsource: standup\nowner: Sam\nstatus: proposed\nfiles: [a.py]\nsupersedes: plain.md\n"
    nested = "metadata:\n  type: project\n  ticket: [OPS-1]\n  db_password: 'x9$Kq2vLm8Zp'\n"
    (folder / "deploy.md").write_text(f"---\nname: Deploy by tag\n{keys}{nested}---\nPush a tag.\n")
    with (folder / "MEMORY.md").open("a") as index:
        index.write("- **[Releases](deploy.md)**: never on Fridays\n- [Lost](gone.md) — ask Kim\n")
        index.write("\n<private>From here on\n\n- [Ports](plain.md) — my home address\n")
    store = Repo(shop).store
    store.import_from("claude-memory", folder)
    memories = {hit.memory.title: hit.memory for hit in store.list(all=True, limit=100)}
    deploy = memories["Deploy by tag"]
    assert (deploy.body, deploy.aliases) == ("Push a tag.\n\nnever on Fridays\n", ("Releases",))
    assert (deploy.status, deploy.files[0].path, deploy.supersedes) == (
        "proposed",
        "a.py",
        (memories["Café ports"].id,),
    )
    assert deploy.extra == {
        "owner": "Sam",
        "metadata": {"type": "project", "ticket": ["OPS-1"], "db_password": "[REDACTED]"},
        "aliases": ["Releases"],
        "original_source": "standup",
        "original_id": "N-1",
    }
    assert "x9$Kq" not in (shop / deploy.path).read_text()
    assert memories["Test on real data"].body.endswith("\n\nno mocks\n")
    assert [(each.body, each.private) for each in (memories["Lost"], memories["Ports"], memories["Café ports"])] == [
        ("ask Kim\n", True),
        ("my home address\n", True),
        ("# Café ports\n\nUse 8080.\n", False),
    ]
