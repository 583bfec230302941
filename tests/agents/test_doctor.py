import json
import os
import sys

import pytest

from mdmem.agents.doctor.examining import examine
from mdmem.agents.setup.catalog import AGENTS
from tests.agents.hooks.test_served import ask, server
from tests.agents.server.client import HANDSHAKE, request
from tests.agents.setup.test_plan import install
from tests.agents.setup.test_upgrading import first_release

pytestmark = pytest.mark.skipif(os.name == "nt", reason="puts a shell script on PATH")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """The `mdmem` on PATH."""
    file = tmp_path / "bin/mdmem"
    file.parent.mkdir()
    file.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m mdmem "$@"\n')
    file.chmod(0o755)
    monkeypatch.setenv("PATH", f"{file.parent}{os.pathsep}{os.defpath}")
    return file


@pytest.fixture
def shop(repo, program):
    repo.write("src/auth.py", "x = 1\n")
    repo.note("tokens", title="Tokens expire", type="decision", files="[src/auth.py]")
    repo.commit()
    return repo


def checks(repo, name=""):
    (health,) = examine(str(repo.root), name).agents
    assert all(check.remedy for check in health.checks if check.status != "ok")
    return {check.name: check for check in health.checks}


def test_every_agent_passes_after_setup_and_the_doctor_counts_as_none(shop):
    assert "mdmem setup AGENT" in shop.run("doctor", status=1).stderr
    for name in AGENTS:
        install(shop.root, name, remind=name in ("claude-code", "codex", "gemini"))
    shop.commit()
    report = shop.json("doctor")
    assert report["ok"] and [health["agent"] for health in report["agents"]] == list(AGENTS)
    assert not any(health["last_called"] for health in report["agents"])
    said = {check["name"]: check["message"] for check in report["agents"][0]["checks"]}
    assert said["file"].endswith("src/auth.py") and "briefing" in said["session-start"] and "save" in said["turn-end"]
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_it_tells_which_of_server_and_hooks_the_agent_has_called(shop, program):
    install(shop.root, "codex")
    shop.run("mcp", stdin=HANDSHAKE.replace('"raw"', '"codex-mcp-client"') + request(1, "tools/list"))
    program.unlink()
    found = checks(shop)
    assert "not on PATH" in found["command"].message and "server" not in found
    assert found["server started"].status == "ok" and "/hooks" in found["hook called"].remedy
    shop.run("hook", "prompt", stdin=json.dumps({"session_id": "s1", "turn_id": "t1"}))
    assert checks(shop)["hook called"].status == "ok"


def test_a_hook_that_the_server_answered_counts_as_called_and_the_doctors_own_do_not(shop):
    install(shop.root, "codex", remind=True)
    with server(shop):
        found = checks(shop)
        assert [name for name, check in found.items() if check.status != "ok"] == ["server started", "hook called"]
        assert "click" not in ask(shop, payload=json.dumps({"session_id": "s1", "turn_id": "t1"}))[1]
    assert checks(shop)["hook called"].status == "ok"


@pytest.mark.parametrize(
    ("script", "message"),
    [("echo No module named mcp >&2; exit 1", "No module named mcp"), ("true", "left out"), ("echo mdmem://", "JSON")],
)
def test_old_settings_and_a_broken_copy_fail(shop, program, script, message):
    first_release(shop.root, "claude-code")
    program.write_text(f"#!/bin/sh\n{script}\n")
    found = checks(shop)
    assert "mdmem setup claude-code" in found["settings"].remedy and "--capture" in found["session-end"].remedy
    assert {found[name].status for name in ("server", "session-start", "file", "prompt")} == {"failed"}
    assert message in found["prompt"].message and str(program) in found["server"].remedy


def test_settings_that_do_not_parse_or_are_missing(shop):
    shop.write(".vscode/mcp.json", "{ another tool's")
    shop.write(".gemini/settings.json", '{"mcpServers": {"mdmem": ')
    assert "cannot parse .gemini/settings.json" in checks(shop)["settings"].message
    assert "mdmem setup codex" in checks(shop, "codex")["settings"].remedy


@pytest.mark.parametrize(
    ("local", "said"),
    [('{"disableAllHooks": true}', "hooks off"), ('{"disabledMcpjsonServers": ["mdmem"]}', "refuses"), ("[]", "parse")],
)
def test_a_persons_own_settings_may_switch_it_off(shop, program, local, said):
    install(shop.root, "claude-code")
    shop.write(".claude/settings.local.json", local)
    program.unlink()
    check = checks(shop)["settings"]
    assert check.status == "failed" and said in check.message and "settings.local.json" in check.message


@pytest.mark.parametrize(("words", "said"), [(["mcp", "--readonly"], "--readonly"), (["-C", "gone", "mcp"], "gone")])
def test_the_users_options_for_the_server_are_checked(shop, words, said):
    shop.write("opencode.json", json.dumps({"mcp": {"mdmem": {"command": ["mdmem", *words]}}}))
    check = checks(shop)["server"]
    assert check.status == "failed" and said in check.message


def test_a_command_from_the_repository_is_never_run(shop):
    shop.write("launch", "#!/bin/sh\ntouch ran\n").chmod(0o755)
    shop.write("opencode.json", '{"mcp": {"mdmem": {"command": ["./launch", "mdmem", "mcp"]}}}')
    found = checks(shop)
    assert (found["command"].status, found["server"].status) == ("warning", "ok") and not (shop.root / "ran").exists()
