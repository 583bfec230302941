"""What `init --adopt` takes in beyond docs and decisions."""

import pytest

from mdmem import InvalidInputError


def test_skills_imports_and_guides_are_adopted(repo):
    wanted = [
        *(".claude/skills/ship/SKILL.md", ".claude/skills/ship/steps.md", ".claude/commands/fix.md"),
        *(".claude/agents/reviewer.md", "skills/lint/SKILL.md", "plugin/commands/go.md"),
        *("rules/style.md", "rules/more/naming.md", "CONTRIBUTING.md", "HACKING.rst", "packages/cart/README.adoc"),
        *("HACKING", "packages/tax/README.txt"),
    ]
    unwanted = [
        "LICENSE.md",
        "LICENSE",
        "src/commands/help.md",
        "rules/unused.md",
        "tests/fixtures/README.md",
        "vendor/x/README.md",
    ]
    for path in (*wanted, *unwanted):
        repo.write(path, "Some words.\n")
    repo.write("plugin/.claude-plugin/plugin.json", "{}")
    repo.write("CLAUDE.md", "Follow @rules/style.md. Not `@rules/unused.md`, nor @../outside.md.\n")
    repo.write("rules/style.md", "Some words, and @more/naming.md and @../CLAUDE.md\n")
    repo.store.init(adopt=True)
    types = {hit.memory.path: hit.memory.type for hit in repo.store.search(limit=50)}
    assert sorted(types) == sorted([*wanted, "CLAUDE.md"])
    assert types[".claude/agents/reviewer.md"] == types["skills/lint/SKILL.md"] == "skill"


def test_an_agent_is_not_told_what_its_rule_file_imports(repo):
    repo.write("src/pay.py", "RATE = 1\n")
    repo.write("CLAUDE.md", "@rules/money.md\n")
    repo.write("rules/money.md", "Never round in `src/pay.py`.\n")
    repo.store.init(adopt=True)
    assert [len(repo.store.recall_files(["src/pay.py"], agent=agent)) for agent in ("claude-code", "codex")] == [0, 1]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.rst", "Refunds\n=======\n\nThey take a week.\n"), ("a.adoc", "= Refunds\n\nThey take a week.\n")],
)
def test_other_formats_are_searched_and_never_written(repo, name, text):
    repo.write(f"memories/{name}", text)
    repo.write(f"memories/broken-{name}", b"\0\1\2" * 100)
    found = repo.store.search("week")
    assert [(hit.memory.title, hit.passages[0].text) for hit in found] == [("Refunds", "They take a week.")]
    assert any(f"broken-{name}" in warning for warning in found.warnings)
    with pytest.raises(InvalidInputError, match="only reads"):
        repo.store.archive(f"memories/{name}")
    assert repo.read(f"memories/{name}") == text
