import json


def test_a_dry_run_shows_what_the_real_one_writes_at_the_top_of_the_project(repo):
    repo.write("src/a.py", "")
    repo.commit()
    shown = repo.run("setup", "claude-code", "--dry-run", cwd="src").stdout
    assert "Would create .mcp.json" in shown and repo.git("status", "--porcelain") == ""

    assert "Next: Start Claude Code" in repo.run("setup", "claude-code", cwd="src").stdout
    assert all(f"+{line}" in shown for line in repo.read(".mcp.json").splitlines())
    assert json.loads(repo.read(".mcp.json"))["mcpServers"]["mdmem"]["args"] == ["mcp"]

    assert {change["action"] for change in repo.json("setup", "claude-code", "--remove")["changes"]} == {"deleted"}
    assert repo.git("status", "--porcelain") == ""


def test_problems_are_named(repo, tmp_path):
    assert "opencode" in repo.run("setup", "emacs", status=2).stderr
    assert "not on PATH" in repo.run("setup", "gemini", env={"PATH": str(tmp_path)}).stderr
    repo.write(".cursor/mcp.json", "{")
    assert "cannot parse .cursor/mcp.json" in repo.run("setup", "cursor", status=1).stderr


def test_a_file_that_git_ignores_is_named(repo):
    repo.write(".gitignore", ".claude/\n")
    (warning,) = [each for each in repo.json("setup", "claude-code")["warnings"] if "ignores" in each]
    assert ".claude/settings.json" in warning
    repo.git("add", "-f", ".claude")
    assert "ignores" not in repo.run("setup", "claude-code").stderr
