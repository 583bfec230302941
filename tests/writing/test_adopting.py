import os
import shlex
import subprocess
import sys

import pytest

from mdmem.model.errors import ConfigError
from mdmem.recall import overview

RECORD = "# Use one queue\n\n## Status\n\nAccepted\n\n## Decision\n\nJobs go through `enqueue_job`.\n"
FOUND = {
    "decisions": ["./adr-9.md", "architecture/0001-a.md", "docs/adr/0001-a.md", "pkg/a/decisions/x.md", "src/ADR-2.md"],
    "rules": [
        *(".claude/rules/a.md", ".clinerules/a.md", ".cursor/rules/a.mdc", ".cursorrules", "AGENTS.md", "GEMINI.md"),
        *(".github/copilot-instructions.md", ".github/instructions/a.instructions.md", ".kiro/steering/a.md"),
        "pkg/a/CLAUDE.md",
    ],
    "agent notes": [".serena/memories/a.md", "pkg/memory-bank/progress.md"],
    "vault": ["graph/pages/a.md", "vault/a.md"],
    "docs": ["docs/guide.md", "pkg/a/docs/b.md"],
    "guides": ["README.md"],
}
LEFT = (
    *("LICENSE.md", "docs/adr/template.md", "docs/adr/README.md", "tests/data/docs/adr/0001-a.md", "vault/Forms/a.md"),
    *("node_modules/p/docs/a.md", "build/docs/a.md", "graph/logseq/bak/pages/a.md", "vault/.trash/a.md", "src/b.md"),
)


def test_adopt_takes_what_the_repository_has_at_any_depth(repo):
    for kind, paths in FOUND.items():
        for path in paths:
            repo.write(path, RECORD if kind == "decisions" else "Text")
    for path in LEFT:
        repo.write(path, "Text")
    repo.write(".gitignore", "build/\n")
    repo.write("graph/logseq/config.edn", "{}")
    repo.write("vault/.obsidian/templates.json", '{"folder": "Forms"}')
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    found = repo.store.find_notes()
    counts = {kind: sum(each.files for each in found if each.kind == kind) for kind in FOUND}
    assert counts == {kind: len(paths) for kind, paths in FOUND.items()}
    assert repo.store.init(adopt=True).adopted == found
    listed = repo.store.list(limit=100)
    assert {hit.memory.path for hit in listed} == {os.path.normpath(path) for paths in FOUND.values() for path in paths}
    assert (listed.warnings, repo.store.overview().types) == ((), {"rule": 10, "note": 7, "decision": 5})
    settings = repo.read(".mdmem.toml")
    assert (repo.store.init(adopt=True).adopted, repo.read(".mdmem.toml")) == ((), settings)


@pytest.fixture
def shop(repo):
    repo.write("docs/adr/0001-a.md", RECORD)
    repo.write("src/jobs.py", "def enqueue_job():\n    return 1\n")
    repo.commit("Queue the jobs")
    repo.write("src/jobs.py", "LIMIT = 3\n")
    repo.commit("Limit the workers")
    return repo


def test_a_script_that_runs_plain_init_adopts_nothing(shop):
    assert list(shop.json("init")) == ["store", "created", "included", "suggested", "warnings"]
    assert "Found 1 decision record (docs/adr)" in shop.run("init", stdin="y\n").stdout
    assert "include" not in shop.read(".mdmem.toml")


def test_init_ends_with_what_it_learnt_and_commands_that_answer(shop):
    text = shop.run("init", "--adopt").stdout
    assert "1 decision, 2 commits; 1 note names code that is gone" in text
    assert ("mdmem index --embed" in text, (shop.root / ".git/mdmem-vectors").exists()) == (True, False)
    search, why, commits = (shlex.split(line)[1:] for line in text.split("Try:\n")[1].splitlines())
    assert "Use one queue" in shop.run(*search).stdout
    assert (why, commits) == (["why", "src/jobs.py"], ["search", "limit", "workers", "--type", "commit"])


def test_a_check_that_is_not_finished_is_said(shop, monkeypatch):
    shop.store.init(adopt=True)
    monkeypatch.setattr(overview, "_SECONDS_FOR_ALERTS", 0)
    monkeypatch.setattr("mdmem.alerts.engine.QUICK_SECONDS", -1)
    assert shop.store.overview().pending


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("typed", "total"), [(b"\n\n", 1), (b"n\n", 0), (b"\x04", 0)])
def test_on_a_terminal_it_asks(shop, typed, total):
    ours, theirs = os.openpty()
    os.write(ours, typed)
    subprocess.run(
        [sys.executable, "-m", "mdmem", "init"], cwd=shop.root, stdin=theirs, stdout=theirs, check=True, timeout=60
    )
    os.close(theirs)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    assert ("1 decision record in docs/adr" in shown, shop.store.list().total) == (True, total)
    assert not (shop.root / ".git/mdmem-vectors").exists()


def test_init_takes_globs_and_refuses_one_that_leads_outside(shop):
    with pytest.raises(ConfigError, match="outside"):
        shop.store.init(include=["../*.md"])
    assert not (shop.root / ".mdmem.toml").exists()
    assert shop.store.init(include=["**/adr/*.md"]).included == ("**/adr/*.md",)
    assert shop.store.list().total == 1
    shop.store.init(exclude=["0001-*"])
    assert shop.store.list().total == 0


def test_the_file_that_releases_change_is_not_the_suggested_code(shop):
    for number in range(4):
        shop.write("src/about.py", f'VERSION = "1.{number}"\n')
        shop.commit(f"Version 1.{number}")
    assert "mdmem why src/jobs.py" in shop.run("init", "--adopt").stdout


def test_status_does_not_count_adopted_notes_as_the_stores_own(shop):
    shop.store.init(adopt=True)
    assert "Store:    memories/\nInclude:  docs/adr\nHolds:    1 memory\n" in shop.run("status").stdout
