import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from mdmem.agents.hooks.answering import HookCall, answer_hook
from mdmem.agents.setup.running import set_up
from tests.sessions.samples import write_lines

TITLE = "Access tokens expire after 900 seconds"


class Session:
    """An agent that calls the hooks."""

    def __init__(self, repo, agent="claude-code", variables=None, **common):
        set_up(str(repo.root), agent, capture=False, remind=True, dry_run=False, remove=False)
        self.repo, self.variables = repo, variables or {}
        self.common = {"session_id": "s1", "cwd": str(repo.root), **common}
        self.briefing = self.hook("session-start", "SessionStart", source="startup")

    def hook(self, event, trigger, **payload):
        payload = json.dumps(self.common | {"hook_event_name": trigger} | payload)
        return answer_hook(HookCall(event, payload, self.repo.root, self.variables))

    def tool(self, name, trigger="PostToolUse", **arguments):
        return self.hook("file", trigger, tool_name=name, tool_input=arguments)

    def edit(self, *paths, text="x = 1\n", trigger="PostToolUse"):
        return "".join(self.tool("Write", trigger, file_path=str(self.repo.write(path, text))) for path in paths)

    def stop(self, trigger="Stop", **payload):
        return json.loads(self.hook("turn-end", trigger, **payload) or "{}")


@pytest.fixture
def shop(repo):
    repo.write("auth.py", "TTL = 900\n")
    repo.commit()
    repo.store.add(TITLE, "`TTL` is 900.", files=["auth.py#TTL"])
    repo.commit()
    return repo


def test_it_asks_once_after_several_edits_even_across_a_compaction(shop):
    session = Session(shop)
    assert session.edit("a.py", "a.py", "b.py") == "" and session.stop() == {}
    assert session.edit("c.py") == "" and session.stop(stop_hook_active=True) == {}
    with ThreadPoolExecutor() as pool:
        (asked,) = filter(None, pool.map(lambda _: session.stop(), range(3)))
    assert asked.keys() == {"decision", "reason"} and asked["decision"] == "block"
    assert "3 files were edited" in asked["reason"] and "save nothing" in asked["reason"]
    assert session.hook("prompt", "UserPromptSubmit", prompt=f"{asked['reason']} {TITLE}") == ""
    session.hook("session-start", "SessionStart", source="compact")
    session.edit("d.py", "e.py", "f.py")
    assert session.stop() == {}


def test_reading_and_work_elsewhere_are_not_work(shop):
    session = Session(shop)
    session.edit("../a.py", "../b.py", "../c.py")
    for name in "abc":
        session.tool("Read", file_path=str(shop.write(name, "")))
    assert session.stop() == {}


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("mcp__mdmem__save", {}), ("Bash", {"command": "mdmem add 'A fact'"}), ("Write", {"file_path": "memories/a.md"})],
)
def test_a_session_that_saved_is_not_asked(shop, tool, arguments):
    session = Session(shop)
    session.edit("a.py", "b.py", "c.py")
    session.tool(tool, **arguments)
    assert session.stop() == {}


@pytest.mark.parametrize(("command", "asked"), [("make test", True), ("grep -r TTL src", False)])
def test_a_failing_command_that_then_passed(shop, command, asked):
    session = Session(shop)
    session.tool("Bash", command=command)
    session.tool("Bash", "PostToolUseFailure", command=command)
    session.tool("Bash", command="make lint")
    assert session.stop() == {}
    session.tool("Bash", command=command)
    assert bool(session.stop()) == asked


def test_it_names_what_its_own_edits_outdated_and_nothing_else(shop):
    shop.write("pool.py", "SIZE = 25\n")
    shop.commit()
    shop.store.add("The pool holds 25 connections", "`SIZE` is 25.", files=["pool.py#SIZE"])
    shop.commit()
    session = Session(shop)
    shop.write("pool.py", "SIZE = 50\n")
    session.edit("auth.py", text="TTL = 900  # seconds\n")
    assert session.stop() == {}
    session.edit("auth.py", text="TTL = 300\n")
    shop.commit()
    reason = session.stop()["reason"]
    assert TITLE in reason and "supersedes" in reason and "pool" not in reason and "nothing was saved" not in reason


def codex(repo, source):
    meta = {"type": "session_meta", "payload": {"source": source}}
    rollout = write_lines(repo.root.parent / "rollout-1.jsonl", meta)
    return Session(repo, "codex", transcript_path=str(rollout), turn_id="t1"), rollout


def gemini(repo, prompt):
    session = Session(repo, "gemini", transcript_path="/home/a/.gemini/tmp/s.jsonl", timestamp="1")
    session.hook("prompt", "BeforeAgent", prompt=prompt)
    return session


@pytest.mark.parametrize(
    "start",
    [
        lambda repo: Session(repo, variables={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}),
        lambda repo: codex(repo, "exec")[0],
        lambda repo: gemini(repo, "<hook_context>A briefing</hook_context>\n\nGo"),
    ],
)
def test_a_headless_run_is_asked_before_it_answers_and_never_after(shop, start):
    session = start(shop)
    assert session.edit("a.py", "b.py") == ""
    assert "before your final answer" in session.edit("c.py")
    assert session.edit("d.py") == "" and session.stop() == {}


def test_a_headless_run_is_not_asked_unless_that_was_set_up(shop):
    session = Session(shop, variables={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"})
    shop.write(".claude/settings.json", "{}")
    assert session.edit("a.py", "b.py", "c.py") == "" and session.stop() == {}


def test_codex_tells_of_a_failure_only_in_its_rollout(shop):
    session, rollout = codex(shop, "cli")
    for code, asked in ((2, False), (0, True)):
        item = {"type": "CommandExecution", "command": ["bash", "-c", "make"], "exit_code": code}
        with rollout.open("a") as file:
            file.write(json.dumps({"payload": {"item": item}}) + "\n")
        assert bool(session.stop()) == asked


def test_gemini_tells_of_a_failure_in_the_output_and_forgets_that_it_was_asked(shop):
    session = gemini(shop, "Go")
    for output in ("Output: broken\nExit Code: 3", "Output: (empty)"):
        call = {"tool_name": "run_shell_command", "tool_input": {"command": "make"}}
        session.hook("file", "AfterTool", **call, tool_response={"llmContent": output})
    assert [bool(session.stop("AfterAgent", stop_hook_active=False)) for _ in range(2)] == [True, False]


def test_an_empty_store_gets_its_first_memory_asked_for(repo):
    session = Session(repo)
    session.edit("a.py", "b.py", "c.py")
    assert "None is recorded yet" in session.briefing and session.stop()["decision"] == "block"


def test_a_resumed_session_is_told_only_what_is_new(shop):
    session = Session(shop)
    assert TITLE in session.briefing and session.hook("session-start", "SessionStart", source="resume") == ""
    shop.note("new", title="Tokens are signed")
    told = session.hook("session-start", "SessionStart", source="resume")
    assert "Tokens are signed" in told and TITLE not in told
    assert TITLE in session.hook("session-start", "SessionStart", source="resume", session_id="never briefed")


def test_an_agent_that_drops_its_briefing_is_briefed_again_as_it_resumes(shop):
    session = Session(shop, "gemini", transcript_path="/.gemini/chat.jsonl")
    assert TITLE in session.briefing and TITLE in session.hook("session-start", "SessionStart", source="resume")


@pytest.mark.parametrize(
    ("prompt", "is_answered"),
    [
        (f"<hook_context>{TITLE}</hook_context>\n\nrename the logo", False),
        (f"<hook_context>{'filler ' * 500}</hook_context>\n\nwhy do access tokens expire?", True),
        (f"<task-notification>{TITLE}</task-notification>", False),
        (f"# Files mentioned by the user:\n\n## {TITLE}.md\n\n## My request:\nrename the logo", False),
        ("why do access tokens expire?\n\n## My request:\nbe brief", True),
    ],
)
def test_only_what_the_person_typed_is_searched(shop, prompt, is_answered):
    assert (TITLE in Session(shop).hook("prompt", "UserPromptSubmit", prompt=prompt)) == is_answered
