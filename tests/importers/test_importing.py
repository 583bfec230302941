import pytest

from mdmem import Store
from mdmem.cli.import_ import KINDS
from mdmem.importers.importing import IMPORTERS
from mdmem.model.errors import InvalidInputError
from tests.importers.sources import CREATED, memai_row, observation, write_database
from tests.sessions.samples import TOKEN
from tests.support import Repo

PROMPT = {"content_session_id": "s1", "prompt_text": "Why a cent off?", "created_at": CREATED}


def write_claude_mem(path, prompts=(PROMPT,)):
    return write_database(
        path,
        observations=[
            observation(1, "Totals: round once #12", narrative=f"Checked with {TOKEN}", concepts='["gotcha"]'),
            observation(2, "Salaries", type="sensitive"),
            observation(3, "Other", project="blog"),
        ],
        sdk_sessions=[{"id": 1, "content_session_id": "s1", "memory_session_id": "m1", "project": "shop"}],
        user_prompts=list(prompts),
    )


@pytest.fixture
def source(home):
    return write_claude_mem(home / ".claude-mem/claude-mem.db")


def test_the_command_offers_every_kind():
    assert set(KINDS) == set(IMPORTERS)


def test_a_dry_run_tells_what_the_import_then_does(repo, source):
    planned = repo.run("import", "claude-mem", "--dry-run").stdout
    assert (repo.git("status", "--porcelain"), list(repo.root.glob(".git/mdmem-private/**/*"))) == ("", [])
    done = repo.run("import", "claude-mem").stdout
    assert done.partition("Nothing was committed")[0] == planned.replace("Would import", "Imported")
    assert "1 shared, 2 private" in done
    assert "Skipped 1 record:\n  1 of another project: blog" in done
    assert repo.json("import", "claude-mem")["skipped"] == {"of another project: blog": 1, "already imported": 3}


def test_only_what_may_be_shared_reaches_the_work_tree(repo, source):
    assert repo.store.import_from("claude-mem").redacted
    [file] = repo.root.glob("memories/*")
    assert TOKEN not in file.read_text()
    assert repo.titles(tag="gotcha", type="bugfix", until="2026-03-02") == ["Totals: round once #12"]
    assert repo.titles("cent", type="prompt") == ["Why a cent off?"]


def test_another_machine_writes_the_same_files(repo, source, tmp_path):
    other = Repo.create(tmp_path / "elsewhere/shop")
    repo.run("import", "claude-mem", env={"TZ": "JST-9"})
    other.run("import", "claude-mem", write_claude_mem(tmp_path / "copy.db"), env={"TZ": "PST8"})
    [ours], [theirs] = repo.root.glob("memories/*"), other.root.glob("memories/*")
    assert (ours.name, ours.read_bytes()) == (theirs.name, theirs.read_bytes())


def test_a_repeat_keeps_edits_moves_and_promotions(repo, source):
    shared, sensitive, extract = repo.store.import_from("claude-mem").memories
    repo.store.edit(shared.id, body="My words")
    (repo.root / shared.path).rename(repo.root / "memories/moved.md")
    repo.store.promote(sensitive.id)
    repo.store.promote(extract.id)
    again = repo.store.import_from("claude-mem")
    assert (again.imported, sum(again.skipped.values())) == (0, 4)
    assert repo.store.get(shared.id).memory.body == "My words\n"
    assert again.warnings[0].startswith(f"claude-mem has other text for {shared.id}.")


def test_a_repeat_brings_in_a_sessions_later_prompts(repo, source, tmp_path):
    repo.store.import_from("claude-mem")
    grown = write_claude_mem(tmp_path / "grown.db", [PROMPT, PROMPT | {"prompt_text": "And taxes?"}])
    assert repo.store.import_from("claude-mem", grown).imported == 1
    assert sorted(repo.titles(type="prompt")) == ["And taxes?", "Why a cent off?"]


def test_a_project_with_another_name(tmp_path, source):
    store = Repo.create(tmp_path / "webshop").store
    assert "--project" in store.import_from("claude-mem").warnings[0]
    assert [memory.title for memory in store.import_from("claude-mem", project="Blog").memories] == ["Other"]
    assert store.import_from("claude-mem", all_projects=True).imported == 3


def test_a_reversal_works_after_the_import(repo, tmp_path):
    rows = [memai_row("a", "Tokens last a day", superseded_by="b"), memai_row("b", "Tokens last minutes")]
    old, new = repo.store.import_from("memai", write_database(tmp_path / "a.db", memories=rows)).memories
    assert repo.store.get(old.id).succeeded_by == (new.id,)


def test_one_bad_record_stops_no_other(repo, tmp_path):
    rows = [memai_row("a", "Huge\n" + "x " * 600_000), memai_row("b", "Fine"), memai_row("b", "Twice")]
    report = repo.store.import_from("memai", write_database(tmp_path / "a.db", memories=rows))
    assert [memory.title for memory in report.memories] == ["Fine"]
    assert ["1 MiB" in reason for reason in report.skipped] == [True, False]


def test_without_git_private_records_stay_behind(tmp_path, source):
    report = Store.open(tmp_path).import_from("claude-mem", project="shop")
    assert (report.imported, report.skipped["private, which needs a git repository"]) == (1, 2)


@pytest.mark.parametrize("kind", [*KINDS, "unheard-of"])
def test_a_missing_source_is_a_plain_error(repo, kind):
    with pytest.raises(InvalidInputError, match=r"Give|Use one of"):
        repo.store.import_from(kind)


def test_a_secret_is_kept_out_of_every_field(repo, tmp_path):
    columns = dict.fromkeys(("title", "tags", "session", "source_ref"), TOKEN) | {"domain": f"shop/{TOKEN}"}
    source = write_database(tmp_path / "a.db", memories=[memai_row("a", f"Use {TOKEN}", **columns)])
    printed = repo.run("import", "memai", source).stdout
    files = [file for file in repo.root.rglob("*") if file.is_file()]
    stored = b"".join(file.read_bytes() + bytes(file) for file in files) + printed.encode()
    assert "Imported 1 memory" in printed
    assert TOKEN[4:].lower().encode() not in stored.lower()


@pytest.mark.parametrize("title", ['Why "v2"? A/B: results', "fixed in PR #12", "3.10", "订单服务使用消息队列"])
def test_imported_text_stays_text_under_a_portable_name(repo, tmp_path, title):
    row = memai_row("a", "---\nid: other\n---\nBody", title=title, tags="no, 3.10, 0123456")
    [saved] = repo.store.import_from("memai", write_database(tmp_path / "a.db", memories=[row])).memories
    memory = repo.store.get(saved.id).memory
    assert (memory.title, memory.tags, memory.body.strip()) == (title, ("no", "3.10", "0123456"), row["content"])
    assert repo.titles(title) == [title]
    assert set(saved.path.removeprefix("memories/")).isdisjoint('<>:"/\\|?*')


def test_a_worktree_and_a_subfolder_import_the_repositorys_records(repo, source):
    repo.commit()
    repo.git("worktree", "add", "-q", "../fix")
    (folder := repo.root.parent / "fix/src").mkdir()
    assert Store.open(folder).import_from("claude-mem").imported == 3
    assert len(list(folder.parent.glob("memories/*"))) == 1


def test_two_teammates_imports_of_one_source_merge(repo, source, tmp_path):
    repo.commit()
    other = repo.clone(tmp_path / "elsewhere/shop")
    before = source.read_bytes()
    for each in (repo, other):
        each.store.import_from("claude-mem")
        each.commit(str(each.root))
    other.git("pull", "-q", "--no-rebase", "--no-edit")
    assert other.titles(type="bugfix") == ["Totals: round once #12"]
    assert (source.read_bytes(), list(source.parent.iterdir())) == (before, [source])
