import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from mdmem import Store
from mdmem.model.errors import InvalidInputError
from tests.sessions.samples import TOKEN, claude, claude_edits, claude_says, dialogue, write_lines

SESSION = "5e551011-0000-4000-8000-000000000001"


class Transcript:
    """A Claude Code session in the repository, where sync finds it."""

    def __init__(self, home, repo):
        self.path = home / f".claude/projects/shop/{SESSION}.jsonl"
        self.fields = {"sessionId": SESSION, "cwd": str(repo.root)}
        self.records = []
        self.add(claude("user", "Why is login slow?"), claude_says("It hashes twice."), claude_edits("src/auth.py"))

    def add(self, *records):
        self.records += [record | self.fields for record in records]
        write_lines(self.path, *self.records)

    def grow(self):
        self.add(claude("user", "Now the logout"), claude_edits("src/logout.py"))


@pytest.fixture
def transcript(home, repo):
    return Transcript(home, repo)


def counts(report):
    return report.added, report.updated, report.unchanged


def extracts(repo):
    return [hit.memory for hit in repo.store.list(type="session", all=True, limit=99)]


def test_sync_and_list_from_the_command_line(repo, transcript):
    assert "Run `mdmem sessions sync`" in repo.run("sessions", "list").stdout
    assert "1 session: 1 added, 0 updated, 0 unchanged." in repo.run("sessions", "sync").stdout
    assert repo.json("sessions", "sync")["unchanged"] == 1
    listing = repo.run("sessions", "list", "--file", "auth.py").stdout
    assert all(fact in listing for fact in ("Why is login slow?", "claude-code", "on main", "It hashes twice."))
    assert repo.git("status", "--porcelain") == ""


def test_an_extract_is_found_as_a_session_and_by_its_prompts(repo, transcript):
    transcript.grow()
    repo.store.sync_sessions()
    assert repo.titles("hashes") == []
    assert repo.titles("hashes", type="session") == ["Why is login slow?"]
    assert repo.titles("logout", type="prompt") == ["Now the logout"]
    assert repo.titles("hashes", type="prompt") == []


def test_secrets_never_reach_the_disk(repo, transcript):
    repo.write(".mdmem.toml", "[redact]\npatterns = ['CUST-\\d+']\n")
    transcript.add(claude("user", f"Use {TOKEN} for CUST-42"), {"type": "custom-title", "customTitle": TOKEN})
    assert repo.store.sync_sessions().redacted
    stored = b"".join(file.read_bytes() for file in repo.root.glob(".git/mdmem-*/**/*") if file.is_file()).lower()
    assert TOKEN.lower().encode() not in stored
    assert b"cust-42" not in stored


def test_a_new_pattern_reaches_an_existing_extract(repo, transcript):
    repo.store.sync_sessions()
    repo.write(".mdmem.toml", "[redact]\npatterns = ['twice']\n")
    assert counts(repo.store.sync_sessions()) == (0, 1, 0)
    assert "twice" not in extracts(repo)[0].body


def test_an_unchanged_transcript_is_not_read_again(repo, transcript):
    repo.store.sync_sessions()
    before = transcript.path.stat()
    transcript.path.write_bytes(transcript.path.read_bytes().replace(b"slow", b"fast"))
    os.utime(transcript.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(repo.store.sync_sessions()) == (0, 0, 1)


def test_a_grown_session_updates_its_extract_and_a_deleted_one_leaves_it(repo, transcript):
    [first] = repo.store.sync_sessions().extracts
    transcript.grow()
    transcript.add({"type": "ai-title", "aiTitle": "Faster login"})
    assert counts(repo.store.sync_sessions()) == (0, 1, 0)
    transcript.path.unlink()
    assert counts(repo.store.sync_sessions()) == (0, 0, 0)
    [extract] = extracts(repo)
    assert (extract.id, extract.path, extract.title) == (first.id, first.path, "Faster login")
    assert [tie.path for tie in extract.files] == ["src/auth.py", "src/logout.py"]


def test_a_half_written_line_is_read_once_it_is_whole(repo, transcript):
    line = json.dumps(claude("user", "Later words") | transcript.fields)
    for piece, prompts in ((line[:60], 1), (line[60:], 2)):
        with transcript.path.open("a") as file:
            file.write(piece)
        assert repo.store.sync_sessions().warnings == ()
        assert repo.store.list(type="prompt").total == prompts


def test_what_a_person_set_survives_growth(repo, transcript):
    repo.store.sync_sessions()
    repo.store.edit(SESSION, title="The login session", add_tags=["auth"], status="archived")
    transcript.grow()
    repo.store.sync_sessions()
    [extract] = extracts(repo)
    assert (extract.title, extract.tags, extract.archived) == ("The login session", ("auth",), True)
    assert dialogue(extract)[-1] == ("user", "Now the logout")


def test_an_edited_body_is_never_overwritten(repo, transcript):
    repo.store.sync_sessions()
    repo.store.edit(SESSION, body="Only this.")
    transcript.grow()
    for _ in range(2):
        assert "was edited" in repo.store.sync_sessions().warnings[0]
    assert extracts(repo)[0].body == "Only this.\n"
    repo.store.remove(SESSION)
    assert counts(repo.store.sync_sessions()) == (1, 0, 0)


def test_a_removed_extract_returns_only_when_its_transcript_is_named(repo, transcript):
    [first] = repo.store.sync_sessions().extracts
    repo.store.remove(SESSION)
    os.utime(transcript.path, (10**9, 10**9))
    assert repo.store.sync_sessions().extracts == ()
    assert repo.store.sync_sessions(transcript.path).extracts == (first,)


def test_an_older_copy_does_not_shorten_an_extract(repo, transcript, tmp_path):
    copy = write_lines(tmp_path / "copy.jsonl", *transcript.records)
    transcript.grow()
    repo.store.sync_sessions([transcript.path, copy])
    assert len(dialogue(extracts(repo)[0])) == 3


def test_a_damaged_ledger_costs_nothing(repo, transcript):
    repo.store.sync_sessions()
    repo.write(".git/mdmem-private/sessions/ledger.json", '{"transcripts": 3')
    assert counts(repo.store.sync_sessions()) == (0, 0, 1)


def test_syncs_that_start_together_write_one_extract(repo, transcript):
    repo.commit()
    repo.git("worktree", "add", "-q", "../fix")
    with ThreadPoolExecutor() as pool:
        reports = pool.map(lambda root: Store.open(root).sync_sessions(), [repo.root, repo.root.parent / "fix"] * 2)
    assert sum(report.added for report in reports) == len(extracts(repo)) == 1


def test_files_that_give_nothing_are_counted_and_stop_nothing(repo, transcript, tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "files/binary.jsonl").write_bytes(bytes(range(256)))
    (tmp_path / "files/broken.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd" + b"\xff" * 20)
    write_lines(tmp_path / "files/silent.jsonl", {"type": "summary", "leafUuid": "u1"})
    transcript.path.write_bytes(b"garbage\n" + transcript.path.read_bytes())
    report = repo.store.sync_sessions([tmp_path / "files", transcript.path])
    assert (report.added, report.skipped) == (1, {"unreadable": 2, "no prompt or reply": 1})
    assert "binary.jsonl (not JSON" in report.warnings[0]
    assert [warning.partition(":")[0] for warning in report.warnings] == [
        "2 files could not be read",
        "1 file gave no extract",
        "1 file had lines that are not JSON",
    ]


def test_without_git_there_is_no_private_place(tmp_path):
    with pytest.raises(InvalidInputError, match="git init"):
        Store.open(tmp_path).sync_sessions()


def test_a_promoted_extract_is_a_log_entry_that_sync_leaves_alone(repo, transcript, tmp_path):
    repo.store.sync_sessions()
    shared = repo.store.promote(SESSION).memory
    assert shared.path.startswith("memories/sessions/test-author/2026-03-01-0900-why-is-login-slow-")
    assert (shared.extra["author"], shared.private) == ("Test Author", False)
    repo.commit()
    assert repo.store.sync_sessions(transcript.path).extracts == ()
    assert repo.clone(tmp_path / "clone").store.sync_sessions(transcript.path).extracts == ()
    transcript.grow()
    [later] = repo.store.sync_sessions().extracts
    assert (later.private, repo.store.get(later.id).memory.supersedes) == (True, (shared.id,))
    assert repo.git("status", "--porcelain") == ""


def test_growth_on_another_branch_does_not_reuse_a_promoted_id(repo, transcript):
    repo.commit()
    repo.git("switch", "-qc", "log")
    repo.store.sync_sessions()
    shared = repo.store.promote(SESSION).memory
    repo.commit()
    repo.git("switch", "-q", "main")
    transcript.grow()
    assert repo.store.sync_sessions().extracts[0].id != shared.id


def test_promoting_needs_an_author(repo, transcript):
    repo.store.sync_sessions()
    repo.git("config", "user.name", "")
    with pytest.raises(InvalidInputError, match=r"user\.name"):
        repo.store.promote(SESSION)
    assert extracts(repo)[0].private


@pytest.mark.parametrize("opening", ["Hide what follows <private>", "Why does `x == '<private>'` fail?"])
def test_a_tag_in_one_turn_swallows_no_other(repo, transcript, opening):
    transcript.add(claude("user", opening), claude_says("A stray quote."), claude("user", "And `y('</private>')`?"))
    repo.store.sync_sessions()
    assert dialogue(extracts(repo)[0])[-2:] == [("agent", "A stray quote."), ("user", "And `y('</private>')`?")]


def test_a_session_that_grew_after_it_was_promoted_is_found_once(repo, transcript):
    transcript.add(claude("user", "Resolve this\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> fix"))
    repo.store.sync_sessions()
    repo.store.promote(SESSION)
    assert repo.store.check(strict=True).ok
    transcript.grow()
    [later] = repo.store.sync_sessions().extracts
    assert [hit.memory.id for hit in repo.store.search("login", type="prompt")] == [later.id]
    for timeline in (repo.store.timeline(SESSION), repo.store.timeline(file="src/auth.py")):
        assert [event.id for event in timeline.events if event.kind == "session"] == [later.id]


def test_an_extract_with_an_unclosed_tag_is_whole_and_stays_private(repo, transcript):
    transcript.add(claude("user", "Ring <private>Sam at home"), claude_says("Done."))
    repo.store.sync_sessions()
    with pytest.raises(InvalidInputError, match=r"<private> in line \d+"):
        repo.store.promote(SESSION)
    [extract] = extracts(repo)
    assert extract.private
    assert dialogue(extract)[-2:] == [("user", "Ring <private>Sam at home"), ("agent", "Done.")]
