from datetime import datetime

import pytest

from mdmem import Store
from mdmem.model.errors import MdmemError
from tests.sessions.samples import claude, claude_edits, claude_says, write_lines

STORY = ["Add login", "Tokens last a day", "Rename login", "Cache prices", "Tokens last minutes", "Record it all"]


@pytest.fixture
def story(repo):
    repo.write("src/login.py", "def issue():\n    return 1\n")
    repo.commit("Add login", date="2026-03-01T09:00")
    repo.git("mv", "src/login.py", "src/auth.py")
    repo.commit("Rename login", date="2026-03-03T09:00")
    repo.note("day", id="aaaaaaaaaaaa", title="Tokens last a day", created="2026-03-02T09:00", files="[src/login.py]")
    repo.note("cache", id="bbbbbbbbbbbb", title="Cache prices", created="2026-03-04T09:00")
    keys = {"supersedes": "[aaaaaaaaaaaa]", "files": "[src/auth.py]"}
    repo.note("minutes", id="cccccccccccc", title="Tokens last minutes", created="2026-03-05T09:00", **keys)
    repo.note("old", title="Shelved", created="2026-03-05T10:00", status="archived")
    repo.commit("Record it all", date="2026-03-06T09:00")
    return repo


def titles(timeline):
    return [f"> {event.title}" if event.is_anchor else event.title for event in timeline.events]


def test_without_an_anchor_the_latest_events_are_shown(story):
    assert titles(story.store.timeline()) == STORY
    assert titles(story.store.timeline(before=2, all=True)) == ["Shelved", "Record it all"]


@pytest.mark.parametrize("anchor", ["bbbbbb", "mdmem://bbbbbbbbbbbb", "memories/cache.md"])
def test_around_a_memory(story, anchor):
    timeline = story.store.timeline(anchor, before=1, after=1)
    assert titles(timeline) == ["Rename login", "> Cache prices", "Tokens last minutes"]
    assert (timeline.earlier, timeline.later) == (2, 1)


def test_around_a_commit_a_time_and_an_archived_memory(story):
    def around(anchor):
        return titles(story.store.timeline(anchor, before=1, after=1))

    for commit in ("HEAD~1", story.git("rev-parse", "--short", "HEAD~1")):
        assert around(commit) == ["Tokens last a day", "> Rename login", "Cache prices"]
    noon = datetime(2026, 3, 3, 12)
    for moment in (noon.isoformat(), str(int(noon.timestamp())), "2026-03-04"):
        assert around(moment) == ["Rename login", "Cache prices"]
    assert around("memories/old.md") == ["Tokens last minutes", "> Shelved", "Record it all"]


def test_a_query_anchors_on_what_holds_now_or_lists_candidates(story):
    assert titles(story.store.timeline(query="tokens day", before=0, after=0)) == ["> Tokens last minutes"]
    picked = story.json("timeline", "--query", "tokens", "--pick")
    assert ([hit["id"][0] for hit in picked["candidates"]], picked["events"]) == (["c", "a"], [])
    assert "Did you mean: tokens" in story.run("timeline", "--query", "tokns").stdout


def test_a_files_story_follows_its_rename(story):
    expected = ["Add login", "Tokens last a day", "Rename login", "Tokens last minutes"]
    assert titles(story.store.timeline(file="src/auth.py")) == expected
    assert titles(Store.open(story.root / "src").timeline(file="auth.py")) == expected


def test_the_text_marks_the_anchor_and_counts_the_rest(story):
    commit = story.git("rev-parse", "HEAD~1")[:10]
    lines = story.run("timeline", "HEAD~1", "--before", "1", "--after", "0").stdout.splitlines()
    assert lines[0] == "2026-03-02"
    assert lines[1].startswith("  09:00 note   Tokens last a day [superseded by cccccccccccc]")
    assert lines[2:] == [
        "2026-03-03",
        f"> 09:00 commit Rename login · Test Author · {commit}",
        "Not shown: 1 earlier, 3 later.",
    ]


def test_a_session_joins_the_timeline_of_the_file_it_changed(story, tmp_path):
    here = {"cwd": str(story.root), "timestamp": "2026-03-04T21:00:00Z"}
    asked, said = claude("user", "Shorten the tokens", **here), claude_says("A day is too long.", **here)
    edited = claude_edits(story.root / "src/auth.py", **here)
    story.store.sync_sessions(write_lines(tmp_path / "s.jsonl", asked, said, edited))
    assert [each.kind for each in story.store.timeline().events if "Shorten" in each.title] == ["session", "prompt"]
    (session,) = (each for each in story.store.timeline(file="src/auth.py").events if each.kind == "session")
    assert session.note == "A day is too long."
    assert "Past sessions on record: 1" in story.store.context().text


def test_missing_history_is_a_warning_and_no_git_is_no_error(story, tmp_path):
    assert "shallow" in story.clone(tmp_path / "shallow", "--depth=1").store.timeline().warnings[0]
    (tmp_path / "plain").mkdir()
    plain = Store.open(tmp_path / "plain")
    plain.add("Alone")
    assert titles(plain.timeline()) == ["Alone"]
    assert plain.summary("today").memories == 1 and "Alone" in plain.context().text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"anchor": "--all"}, "names no memory"),
        ({"anchor": "9" * 40}, "names no memory"),
        ({"anchor": "HEAD", "query": "x"}, "Give one of them"),
        ({"pick": True}, "Give a query"),
        ({"before": -1}, "0 or more"),
        ({"file": "../outside.py"}, "outside the repository"),
    ],
)
def test_bad_requests(repo, options, message):
    repo.commit()
    with pytest.raises(MdmemError, match=message):
        repo.store.timeline(**options)


def test_a_source_file_given_as_the_anchor_gets_the_remedy(repo):
    repo.write("src/auth.py", "TTL = 900\n")
    repo.commit()
    assert "give it as the file" in repo.run("timeline", "src/auth.py", status=1).stderr
