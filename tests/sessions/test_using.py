"""What a user can do with sessions once they are synced, through each front end."""

import asyncio
import json
import os
import time
from datetime import UTC, datetime

import pytest
from mcp import Client, StdioServerParameters

from tests.sessions.samples import claude, claude_edits, claude_says, write_lines
from tests.support import MDMEM

SESSION = "5e551011-0000-4000-8000-000000000002"
FILES = [f"src/part{number}.py" for number in range(7)]


@pytest.fixture
def transcript(home, repo):
    records = [claude("user", "Split the parser")]
    for number, path in enumerate(FILES):
        repo.write(path, "")
        records += [claude_says(f"Stage {number} moves to {path}."), claude_edits(path)]
    repo.commit()
    fields = {"sessionId": SESSION, "cwd": str(repo.root), "timestamp": datetime.now(UTC).isoformat()}
    return write_lines(home / f".claude/projects/shop/{SESSION}.jsonl", *(record | fields for record in records))


@pytest.fixture
def store(repo, transcript):
    repo.store.sync_sessions()
    return repo.store


@pytest.mark.parametrize("words", ["", "parser"])
def test_a_session_found_by_file_says_why_it_changed_that_one(repo, store, words):
    [hit] = store.search(words, type="session", file="part6.py")
    assert hit.passages[0].text == "- `src/part6.py`: Stage 6 moves to src/part6.py."
    assert repo.read(hit.memory.path).split("\n")[hit.passages[0].line - 1] == hit.passages[0].text
    assert hit.ties[0].tie.path == "src/part6.py"


def test_a_list_by_file_mentions_the_sessions_that_it_leaves_out(store):
    assert store.list(file=FILES[0]).warnings == ("1 session matches too; add --type session to list sessions.",)
    assert store.list(file="other.py").warnings == ()


def test_the_timeline_the_summary_and_the_briefing_have_sessions(store):
    store.add("The parser has seven stages")
    events = store.timeline(SESSION).events
    assert {event.kind for event in events} == {"commit", "session", "prompt", "memory"}
    assert [event.kind for event in events if event.is_anchor] == ["session"]
    assert "Stage 3 moves to src/part3.py." in [event.note for event in store.timeline(file=FILES[3]).events]
    summary = store.summary("all time")
    assert (summary.sessions, summary.prompts, store.context().sessions) == (1, 1, 1)


def test_agents_reach_sessions_through_the_ordinary_tools(repo, store):
    calls = [
        ("search", {"query": "parser"}, "1 session matches"),
        ("search", {"query": "stage", "type": ["session"]}, "claude-code"),
        ("search", {"query": "parser", "type": ["prompt"]}, "Split the parser"),
        ("search", {"query": "stage", "deep": True}, "Split the parser"),
        ("search", {"type": ["session"], "file": [FILES[5]]}, "Stage 5 moves"),
        ("get", {"ids": [SESSION]}, "## User"),
        ("timeline", {"anchor": SESSION}, "Split the parser"),
        ("timeline", {"summary": "all time"}, "1 session"),
        ("context", {}, "sessions"),
    ]

    async def ask():
        server = StdioServerParameters(command=MDMEM[0], args=[*MDMEM[1:], "mcp"], cwd=repo.root, env=dict(os.environ))
        async with Client(server) as client:
            return [(await client.call_tool(name, arguments)).content[0].text for name, arguments, _ in calls]

    for call, reply in zip(calls, asyncio.run(ask()), strict=True):
        assert call[2] in reply, (call, reply)


def test_nothing_is_read_until_this_user_asks(repo, transcript, tmp_path):
    def end_session(where):
        event = {"session_id": SESSION, "transcript_path": str(transcript), "cwd": str(where.root)}
        where.run("hook", "session-end", stdin=json.dumps(event | {"hook_event_name": "SessionEnd"}))

    def count(where):
        return where.store.list(type="session").total

    repo.run("init")
    repo.run("setup", "claude-code")
    end_session(repo)
    assert (repo.titles("parser"), count(repo)) == ([], 0)
    repo.run("setup", "claude-code", "--capture")
    repo.commit()
    teammate = repo.clone(tmp_path / "clone")
    end_session(teammate)
    end_session(repo)
    # On a busy machine the hook returns while its sync is still running.
    assert any(count(repo) or time.sleep(0.1) for _ in range(600))
    assert count(teammate) == 0
