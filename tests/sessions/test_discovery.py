import re

import pytest
import zstandard

from mdmem.model.errors import InvalidInputError
from mdmem.sessions.discovery import discover, named, source_of
from tests.sessions.samples import claude, codex_start, places_of, write_lines
from tests.support import Repo


def write_sessions(home, name, folder):
    project = re.sub("[^A-Za-z0-9]", "-", str(folder))
    records = {"type": "mode"}, claude("user", "Hi", cwd=str(folder))
    write_lines(home / f".claude/projects/{project}/{name}.jsonl", *records)
    write_lines(home / f".claude/projects/{project}/agent-{name}.jsonl", *records)
    rollout = write_lines(home / f".codex/sessions/2026/03/01/{name}.jsonl", codex_start(cwd=str(folder)))
    (home / ".codex/archived_sessions").mkdir(exist_ok=True)
    (home / f".codex/archived_sessions/{name}.jsonl.zst").write_bytes(zstandard.compress(rollout.read_bytes()))
    storage = home / ".config/Code/User/workspaceStorage" / name
    write_lines(storage / "workspace.json", {"folder": folder.as_uri()})
    write_lines(storage / f"chatSessions/{name}.json", {"requests": []})


def test_only_this_repository_is_found(shop, home):
    Repo(shop).git("worktree", "add", "-q", "../fix")
    ours = {"root": shop, "subfolder": shop / "my app", "worktree": shop.parent / "fix"}
    others = {
        "same-folder-name": shop.parent / "shop-my app",
        "same-name": Repo.create(shop.parent / "elsewhere/shop").root,
        "nested": Repo.create(shop / "vendor/library").root,
        "parent": shop.parent,
    }
    for name, folder in (ours | others).items():
        write_sessions(home, name, folder)
    found = list(discover(places_of(shop), {}))
    assert sorted(each.name.partition(".")[0] for each in found) == sorted([*ours] * 4)
    assert [source_of(each) for each in found] == ["claude-code"] * 3 + ["codex"] * 6 + ["copilot"] * 3


def test_variables_move_the_agents_folders(shop, tmp_path, monkeypatch):
    write_sessions(tmp_path / "moved", "root", shop)
    for name, folder in {"CLAUDE_CONFIG_DIR": ".claude", "CODEX_HOME": ".codex", "APPDATA": ".config"}.items():
        monkeypatch.setenv(name, str(tmp_path / "moved" / folder))
    assert len(list(discover(places_of(shop), {}))) == 4


def test_a_workspace_with_several_folders(shop, home):
    file = shop.parent / "all.code-workspace"
    file.write_text('{"folders": [\n// {"path": "old"},\n{"path": "site"}, {"name": "Shop", "path": "shop"},]}')
    storage = home / ".config/Code - Insiders/User/workspaceStorage/1"
    write_lines(storage / "workspace.json", {"workspace": file.as_uri()})
    chat = write_lines(storage / "chatSessions/c1.jsonl", {"kind": 0, "v": {}})
    assert list(discover(places_of(shop), {})) == [chat]


def test_a_named_path_must_exist(tmp_path):
    with pytest.raises(InvalidInputError, match="does not exist"):
        named([tmp_path / "missing.jsonl"])
