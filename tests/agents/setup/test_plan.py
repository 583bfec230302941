import json
import tomllib

import pytest

from mdmem.agents.setup import jsonc
from mdmem.agents.setup.catalog import AGENTS
from mdmem.agents.setup.plan import apply, plan_install, plan_removal
from mdmem.model.errors import ConfigError
from mdmem.workspace import open_workspace
from tests.support import not_on_windows


def install(root, name, **options):
    root.mkdir(exist_ok=True)
    changes = plan_install(root, AGENTS[name], **options)
    apply(open_workspace(root), changes)
    return changes


def uninstall(root, name):
    apply(open_workspace(root), plan_removal(root, AGENTS[name]))


def put(root, path, text):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(text.encode())
    return root / path


@pytest.mark.parametrize("name", AGENTS)
def test_installing_is_repeatable_and_removal_leaves_nothing(tmp_path, name):
    for change in install(tmp_path, name, capture=True):
        text = (tmp_path / change.path).read_text()
        assert (tomllib.loads if change.path.endswith(".toml") else json.loads)(text)
        assert "mdmem" in text and tmp_path.name not in text
    assert {change.action for change in install(tmp_path, name)} == {"unchanged"}
    uninstall(tmp_path, name)
    assert list(tmp_path.iterdir()) == []


def test_a_users_hook_is_kept_while_ours_is_added_once_and_removed(tmp_path):
    theirs = {"hooks": [{"type": "command", "command": "mdmem hook session-start | tee log"}]}
    original = json.dumps({"model": "x", "hooks": {"SessionStart": [theirs]}}, indent=4) + "\n"
    file = put(tmp_path, ".claude/settings.json", original)
    install(tmp_path, "claude-code")
    install(tmp_path, "claude-code")
    hooks = json.loads(file.read_text())["hooks"]
    ours = {"hooks": [{"type": "command", "command": "mdmem hook session-start", "timeout": 10}]}
    assert hooks["SessionStart"] == [theirs, ours]
    assert "SessionEnd" not in hooks
    uninstall(tmp_path, "claude-code")
    assert file.read_text() == original


def test_only_our_handler_leaves_a_shared_group(tmp_path):
    group = {"hooks": [{"command": "uv run mdmem hook prompt"}, {"command": "lint"}]}
    file = put(tmp_path, ".codex/hooks.json", json.dumps({"hooks": {"UserPromptSubmit": [group]}}))
    install(tmp_path, "codex")
    assert file.read_text().count("hook prompt") == 1
    uninstall(tmp_path, "codex")
    assert json.loads(file.read_text()) == {"hooks": {"UserPromptSubmit": [{"hooks": [{"command": "lint"}]}]}}


@pytest.mark.parametrize(
    ("name", "path", "original"),
    [
        ("vscode", ".vscode/mcp.json", '\ufeff{\r\n\t// ours\r\n\t"servers": {\r\n\t\t"db": {}, // db\r\n\t},\r\n}'),
        ("opencode", "opencode.jsonc", '// team\n{\n  "$schema": "https://opencode.ai/config.json" /* x */\n}\n'),
        ("gemini", ".gemini/settings.json", '{"theme": "dark", "hooks": {"AfterTool": [{"hooks": []}]}}'),
        ("codex", ".codex/config.toml", '# team\nmodel = "x"  # why\n\n[mcp_servers.db]\ncommand = "db"\n# end\n'),
        ("codex", ".codex/config.toml", 'model = "x"\r\n'),
    ],
)
def test_entries_comments_and_line_endings_survive(tmp_path, name, path, original):
    file = put(tmp_path, path, original)
    install(tmp_path, name)
    text = file.read_bytes().decode("utf-8-sig")
    assert "mdmem" in (tomllib.loads if path.endswith(".toml") else jsonc.load)(text)[AGENTS[name].servers_key]
    assert "\r\n" not in original or "\n" not in text.replace("\r\n", "")
    uninstall(tmp_path, name)
    assert file.read_bytes().decode() == original


@pytest.mark.parametrize("original", ['mcp_servers = {db = {command = "db"}}\n', 'mcp_servers.db.command = "db"\n'])
def test_other_spellings_of_a_toml_table_work(tmp_path, original):
    file = put(tmp_path, ".codex/config.toml", original)
    install(tmp_path, "codex")
    assert tomllib.loads(file.read_text())["mcp_servers"].keys() == {"db", "mdmem"}
    uninstall(tmp_path, "codex")
    assert tomllib.loads(file.read_text()) == tomllib.loads(original)


def test_the_comment_above_the_next_table_outlives_ours(tmp_path):
    rest = "\n# the database\n[mcp_servers.db]\ncommand = 'db'\n"
    ours = "[mcp_servers.mdmem]\ncommand = 'mdmem'\n[mcp_servers.mdmem.env]\nA = 'b'\n"
    file = put(tmp_path, ".codex/config.toml", ours + rest)
    uninstall(tmp_path, "codex")
    assert file.read_text() == rest


def test_an_entry_that_the_user_adapted_is_left_alone(tmp_path):
    original = '{"mcpServers": {"mdmem": {"command": "uv", "args": ["run", "mdmem", "mcp", "--read-only"]}}}'
    file = put(tmp_path, ".mcp.json", original)
    install(tmp_path, "claude-code")
    assert file.read_text() == original


@pytest.mark.parametrize("broken", ['{"hooks": ', "[]", '{"hooks": []}', '{"hooks": {"SessionStart": 1}}', "[" * 9999])
def test_one_unusable_file_stops_every_change(tmp_path, broken):
    file = put(tmp_path, ".claude/settings.json", broken)
    with pytest.raises(ConfigError, match=r"\.claude/settings\.json"):
        install(tmp_path, "claude-code")
    assert file.read_text() == broken
    assert not (tmp_path / ".mcp.json").exists()


@pytest.mark.parametrize("broken", ["[mcp_servers", "mcp_servers = 1"])
def test_unusable_toml_is_refused(tmp_path, broken):
    put(tmp_path, ".codex/config.toml", broken)
    with pytest.raises(ConfigError, match=r"config\.toml"):
        install(tmp_path, "codex")


@pytest.mark.parametrize("target", ["elsewhere", "project/.git"])
@not_on_windows
def test_a_link_out_of_the_project_is_refused(tmp_path, target):
    (tmp_path / "project").mkdir()
    (tmp_path / target).mkdir()
    (tmp_path / "project/.cursor").symlink_to(tmp_path / target, target_is_directory=True)
    with pytest.raises(ConfigError, match="link"):
        install(tmp_path / "project", "cursor")
    assert list((tmp_path / target).iterdir()) == []


@not_on_windows
def test_a_link_inside_the_project_stays_a_link(tmp_path):
    shared = put(tmp_path, "config/mcp.json", "{}\n")
    (tmp_path / ".mcp.json").symlink_to(shared)
    install(tmp_path, "claude-code")
    assert (tmp_path / ".mcp.json").is_symlink() and "mdmem" in shared.read_text()
