import json
import tomllib
from pathlib import Path

import pytest

from mdmem.agents.setup.catalog import AGENTS
from tests.agents.setup.test_plan import install, put, uninstall

FIRST_RELEASE = json.loads(Path(__file__).with_name("first_release.json").read_text())
"""What `setup AGENT --capture` of the first release wrote."""


def first_release(root, name):
    for path, text in FIRST_RELEASE[name].items():
        put(root, path, text)


def values(root, path):
    return (tomllib.loads if path.endswith(".toml") else json.loads)((root / path).read_text())


@pytest.mark.parametrize("name", FIRST_RELEASE)
def test_the_first_releases_files_become_what_a_fresh_setup_writes(tmp_path, name):
    old, fresh = tmp_path / "old", tmp_path / "fresh"
    first_release(old, name)
    for root in (old, fresh):
        install(root, name, capture=True, remind=True)
    assert all(values(old, path) == values(fresh, path) for path in FIRST_RELEASE[name])
    assert {change.action for change in install(old, name)} == {"unchanged"}
    uninstall(old, name)
    assert not [path for path in old.rglob("*") if path.is_file()]


def test_what_the_user_changed_in_them_stays(tmp_path):
    first_release(tmp_path, "gemini")
    settings = values(tmp_path, ".gemini/settings.json")
    settings["mcpServers"]["mdmem"] |= {"trust": False, "env": {"A": "b"}}
    (group,) = settings["hooks"]["AfterTool"]
    ours, theirs = group["hooks"][0] | {"timeout": 5}, {"command": "lint"}
    group["hooks"] = [ours, theirs]
    put(tmp_path, ".gemini/settings.json", json.dumps(settings))
    install(tmp_path, "gemini")
    after = values(tmp_path, ".gemini/settings.json")
    assert after["mcpServers"] == settings["mcpServers"]
    kept, moved = after["hooks"]["AfterTool"]
    assert kept == group | {"hooks": [theirs]} and moved["hooks"] == [ours] and "run_shell_command" in moved["matcher"]


def test_a_matcher_of_the_users_own_stays(tmp_path):
    group = {"matcher": "Edit", "hooks": [{"command": "mdmem hook file"}]}
    put(tmp_path, ".claude/settings.json", json.dumps({"hooks": {"PostToolUse": [group]}}))
    install(tmp_path, "claude-code")
    assert values(tmp_path, ".claude/settings.json")["hooks"]["PostToolUse"] == [group]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"allow": ["Bash(ls)", "mcp__mdmem2"]}, {"allow": ["Bash(ls)", "mcp__mdmem2", "mcp__mdmem"]}),
        ({"allow": ["mcp__mdmem__search"]},) * 2,
        ({"ask": ["mcp__mdmem__save"]},) * 2,
    ],
)
def test_only_our_tools_are_allowed_and_only_if_the_user_has_not_decided(repo, before, after):
    repo.write(".claude/settings.json", json.dumps({"permissions": before}))
    said = repo.run("setup", "claude-code").stdout
    assert values(repo.root, ".claude/settings.json")["permissions"] == after
    assert ("Allowed: nothing" if before == after else "Allowed: mdmem's own tools") in said
    uninstall(repo.root, "claude-code")
    assert values(repo.root, ".claude/settings.json") == {"permissions": before}


def test_another_program_under_our_name_is_not_allowed(tmp_path):
    put(tmp_path, ".mcp.json", '{"mcpServers": {"mdmem": {"command": "other"}}}')
    install(tmp_path, "claude-code")
    assert "permissions" not in values(tmp_path, ".claude/settings.json")


def test_a_server_that_two_agents_share_goes_with_the_last(tmp_path):
    for name in ("claude-code", "copilot"):
        install(tmp_path, name)
    uninstall(tmp_path, "copilot")
    assert values(tmp_path, ".mcp.json")["mcpServers"]["mdmem"] == AGENTS["claude-code"].server
    uninstall(tmp_path, "claude-code")
    assert list(tmp_path.iterdir()) == []


def test_claude_codes_hooks_also_watch_powershell(tmp_path):
    saves = "mcp__mdmem__save|mcp__mdmem__update"
    former = {"PostToolUse": f"Read|Edit|MultiEdit|Write|NotebookEdit|Bash|{saves}", "PostToolUseFailure": "Bash"}
    hooks = {name: [{"matcher": each, "hooks": [{"command": "mdmem hook file"}]}] for name, each in former.items()}
    put(tmp_path, ".claude/settings.json", json.dumps({"hooks": hooks}))
    install(tmp_path, "claude-code")
    after = values(tmp_path, ".claude/settings.json")["hooks"]
    assert all("PowerShell" in group["matcher"].split("|") for name in former for group in after[name])


def test_gemini_is_asked_for_the_key_by_its_name(tmp_path, monkeypatch):
    monkeypatch.setenv("MDMEM_SEMANTIC_API_KEY", "made-up")
    first_release(tmp_path, "gemini")
    install(tmp_path, "gemini")
    server = values(tmp_path, ".gemini/settings.json")["mcpServers"]["mdmem"]
    assert server["env"] == {"MDMEM_SEMANTIC_API_KEY": "$MDMEM_SEMANTIC_API_KEY"}
