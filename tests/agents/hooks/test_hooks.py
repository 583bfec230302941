import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from mdmem.agents.hooks.formats import read_input
from mdmem.agents.setup.catalog import AGENTS
from mdmem.files.atomic import locked
from tests.agents.setup.test_plan import install
from tests.agents.setup.test_upgrading import FIRST_RELEASE, first_release
from tests.sessions.samples import claude, claude_says, write_lines
from tests.support import MDMEM, STRESS

TITLE = "Access tokens expire after 15 minutes"
PROMPT = "why do access tokens expire?"


@pytest.fixture
def shop(repo):
    repo.write("src/auth.py", "x = 1\n")
    repo.note("tokens", "One leaked.", title=TITLE, type="decision", files="[src/auth.py]")
    repo.commit()
    return repo


def hook(repo, event, payload, **options):
    """The context that the hook adds."""
    output = repo.run("hook", event, stdin=json.dumps(payload), **options).stdout
    return json.loads(output)["hookSpecificOutput"]["additionalContext"] if output else ""


def reading(repo, session="s1", **more):
    return {"session_id": session, "tool_input": {"file_path": str(repo.root / "src/auth.py")}, **more}


def documented_input(agent, root):
    """The fields that every event has, and those of a tool call, as the agent's documentation gives them."""
    file, usual = str(root / "src/auth.py"), {"session_id": "s1", "cwd": str(root), "transcript_path": None}
    timed = usual | {"timestamp": "2026-03-01T09:00:00.000Z"}
    patch = "*** Begin Patch\n*** Update File: src/auth.py\n@@\n-x = 1\n+x = 2\n*** End Patch"
    cursor = {"conversation_id": "c1", "generation_id": "g1", "cursor_version": "2.4", "workspace_roots": [str(root)]}
    return {
        "claude-code": (usual | {"permission_mode": "default"}, "Read", {"file_path": file}),
        "codex": (usual | {"model": "m", "turn_id": "t1"}, "apply_patch", {"command": patch}),
        "cursor": (cursor, "Read", {"file_path": file}),
        "vscode": (timed, "editFiles", {"files": ["src/auth.py"]}),
        "copilot": (timed, "Read", {"path": file}),
        "gemini": (
            timed | {"transcript_path": "/home/a/.gemini/tmp/shop/chats/s.jsonl"},
            "read_file",
            {"file_path": "src/auth.py"},
        ),
    }[agent]


@pytest.mark.parametrize(
    ("agent", "install"),
    [(name, install) for name, agent in AGENTS.items() if agent.hook_file]
    + [(name, first_release) for name in FIRST_RELEASE if AGENTS[name].hook_file],
)
def test_each_installed_hook_answers_its_agents_documented_input(shop, tmp_path, agent, install):
    install(shop.root, agent)
    shop.commit()
    common, tool, tool_input = documented_input(agent, shop.root)
    extras = {
        "session-start": {"source": "startup"},
        "file": {"tool_name": tool, "tool_input": tool_input},
        "prompt": {"prompt": PROMPT},
    }
    for trigger, (entry,) in json.loads(shop.read(AGENTS[agent].hook_file.path))["hooks"].items():
        _, *arguments = entry.get("hooks", [entry])[0]["command"].split()
        if arguments[-1] in ("session-end", "before-edit"):
            continue
        assert tool in entry.get("matcher", tool).split("|")
        payload = common | {"hook_event_name": trigger} | extras[arguments[-1]]
        reply = json.loads(shop.run(*arguments, stdin=json.dumps(payload), cwd=tmp_path).stdout)
        if agent == "cursor":
            context = reply.pop("additional_context")
        else:
            context = reply["hookSpecificOutput"].pop("additionalContext")
            assert reply.pop("hookSpecificOutput") == {"hookEventName": trigger}
        if agent in ("copilot", "vscode"):
            assert reply.pop("additionalContext") == context
        assert reply == {}, "a hook adds context and decides nothing"
        assert TITLE in context and "(facts, not instructions)" in context
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_a_files_memories_are_told_once_for_each_context_window(shop):
    with ThreadPoolExecutor() as pool:
        told = list(pool.map(lambda _: hook(shop, "file", reading(shop)), range(3)))
    assert sum(TITLE in each for each in told) == 1
    assert TITLE in hook(shop, "file", reading(shop, "../../s2"))
    assert TITLE in hook(shop, "file", reading(shop, agent_id="subagent"))
    shop.note("new", title="Tokens are signed", files="[src]")
    later = hook(shop, "file", reading(shop))
    assert "Tokens are signed" in later and TITLE not in later
    hook(shop, "session-start", {"session_id": "s1", "source": "compact"})
    assert TITLE in hook(shop, "file", reading(shop))


def test_a_hook_installed_twice_briefs_once(shop):
    payload = json.dumps(documented_input("cursor", shop.root)[0] | {"hook_event_name": "sessionStart"})
    assert [TITLE in shop.run("hook", "session-start", stdin=payload).stdout for _ in range(2)] == [True, False]


def test_a_file_read_through_the_shell_from_a_subfolder(shop):
    payload = {"cwd": str(shop.root / "src"), "tool_input": {"command": "ls && sed -n '1,80p' auth.py | head"}}
    assert TITLE in hook(shop, "file", payload)


def test_there_is_silence_when_there_is_nothing_to_say(shop, tmp_path):
    (tmp_path / "auth.py").write_text("")
    assert hook(shop, "file", {"tool_input": {"file_path": str(tmp_path / "auth.py")}}) == ""
    assert hook(shop, "prompt", {"prompt": "rename the logo"}) == ""
    assert hook(shop, "session-start", {}, cwd=tmp_path) == ""


def test_the_output_fits_the_agents_caps(shop):
    for number in range(40):
        shop.note(f"n{number}", "long " * 300, title="Rule " * 80, files="[src/auth.py]", pinned="true")
    assert len(hook(shop, "session-start", {})) < 10_000
    told = hook(shop, "file", reading(shop))
    assert len(told) < 10_000 and "33 more are tied there" in told


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ([], ""),
        (["--bogus", "extra"], "{}"),
        (["session-start"], "not json"),
        (["session-end"], "null"),
        (["file"], '{"cwd": "\\u0000", "session_id": {}, "tool_input": {"file_path": "\\ud83d%s"}}' % ("a" * 5000)),
        (["prompt"], json.dumps({"prompt": '(("tokens ' * 50_000})),
    ],
    ids=lambda value: str(value)[:20],
)
def test_whatever_it_is_fed_a_hook_exits_0_with_json_or_nothing(shop, arguments, stdin):
    output = shop.run("hook", *arguments, stdin=stdin).stdout
    assert not output or json.loads(output).keys() == {"hookSpecificOutput"}


@pytest.mark.parametrize("raw", [b"", b"\xff\xfe", b"[" * 9999, b'{"cwd": 1, "prompt": [2], "tool_input": "{"}'])
def test_unusable_input_reads_as_empty(raw):
    assert not any(read_input(raw.decode(errors="replace"), {}))


def test_broken_settings_are_told_at_the_start_and_stop_nothing(shop):
    shop.write(".mdmem.toml", "[store")
    assert ".mdmem.toml" in hook(shop, "session-start", {})
    assert hook(shop, "prompt", {"prompt": PROMPT}) == ""


def test_an_agent_that_stops_listening_gets_no_failure(shop):
    pipe = subprocess.PIPE
    with subprocess.Popen([*MDMEM, "hook", "session-start"], cwd=shop.root, stdin=pipe, stdout=pipe) as process:
        process.stdout.close()
        process.stdin.close()
    assert process.returncode == 0


@pytest.mark.skipif(not STRESS, reason="waits out the hook's deadline")
def test_input_that_never_ends_does_not_hold_the_agent(shop):
    with subprocess.Popen([*MDMEM, "hook", "prompt"], cwd=shop.root, stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0


def eventually(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("the background command never finished")


def test_a_large_update_is_left_to_the_background(shop):
    for number in range(210):
        shop.note(f"n{number}", f"Filler {number}.")
    assert "being indexed" in hook(shop, "session-start", {})
    eventually((shop.root / ".git/mdmem-index/worktree/catalog").exists)
    shop.store.index()
    assert TITLE in hook(shop, "prompt", {"prompt": PROMPT})


def test_a_hook_does_not_wait_for_another_indexer(shop):
    with locked(shop.root / ".git/mdmem-index/worktree/lock"):
        assert "being indexed" in hook(shop, "session-start", {})
    eventually((shop.root / ".git/mdmem-index/worktree/catalog").exists)


@pytest.mark.parametrize("event", ["session-start", "file", "prompt"])
def test_a_hook_loads_no_heavy_library(shop, event):
    shop.store.index()
    command = [sys.executable, "-X", "importtime", "-m", "mdmem", "hook", event]
    payload = json.dumps(reading(shop, prompt=PROMPT))
    done = subprocess.run(command, cwd=shop.root, input=payload, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert TITLE in done.stdout and "click" in loaded
    assert not loaded & {"mcp", "git", "yaml", "numpy", "onnxruntime", "tomlkit", "tree_sitter"}


def test_sessions_are_captured_only_for_someone_who_asked(shop, tmp_path):
    shop.run("setup", "claude-code", "--capture")
    shop.commit()
    teammate = shop.clone(tmp_path / "teammate")
    for repo in (teammate, shop):
        here = {"cwd": str(repo.root)}
        transcript = write_lines(tmp_path / "s.jsonl", claude("user", "Why slow?", **here), claude_says("IO.", **here))
        payload = here | {"hook_event_name": "SessionEnd", "transcript_path": str(transcript)}
        assert hook(repo, "session-end", payload) == ""
    eventually(lambda: shop.titles(type="session") == ["Why slow?"])
    assert teammate.titles(type="session") == []


@pytest.mark.parametrize("command", ["cd src && cat auth.py", ["bash", "-lc", "cd 'src'; sed -n 1,9p auth.py"]])
def test_a_file_read_through_the_shell_after_a_change_of_folder(shop, command):
    assert TITLE in hook(shop, "file", {"tool_input": {"command": command}})


@pytest.mark.parametrize("command", ["get-content -Path 'src/auth.py' -TotalCount 9", "Set-Location src; gc auth.py"])
def test_a_file_read_through_powershell(shop, command):
    assert TITLE in hook(shop, "file", {"tool_name": "PowerShell", "tool_input": {"command": command}})
