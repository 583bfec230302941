import json

import pytest

from mdmem.files.parse import parse
from mdmem.model.errors import InvalidInputError
from mdmem.reader.passages import opening_passage


def read(path, text):
    parsed = parse(path, text.encode())
    assert parsed.problems == ()
    return parsed.memory


@pytest.mark.parametrize(
    ("path", "text", "title"),
    [
        ("Billing service.md", "## To-do\n\n- Retry\n", "Billing service"),
        ("Billing service.md", "# To-do\n\n- Retry\n", "Billing service"),
        ("billing.md", "## To-do\n\n- Retry\n", "billing"),
        ("Billing service.md", "# To-do\n\nRetry\n\n# Done\n", "Billing service"),
        ("Billing service.md", "# How invoices are made\n\n## To-do\n", "How invoices are made"),
        ("daily/2026-01-02.md", "## Meetings\n\n### Standup\n", "2026-01-02"),
        ("pages/Billing___Who pays%3F.md", "- ## Usage\n", "Billing/Who pays?"),
        ("pages/billing.md", "title:: Billing v2\n\n- Text\n", "Billing v2"),
        ("adr/0003-queue.md", "## Use RabbitMQ\n\nText\n", "Use RabbitMQ"),
        ("retry-budget.md", "## The retry budget\n\n## Limits\n", "The retry budget"),
    ],
)
def test_titles(path, text, title):
    assert read(path, text).title == title


@pytest.mark.parametrize(
    "head",
    [
        "| Status | Date | Author |\n|---|---|---|\n| Rejected | 2024-03-05 | Platform |",
        "| Date | Status |\n|:--|:--|\n| 2024-03-05 | **Rejected** |",
        "| Status | Rejected |\n|---|---|\n| Date | 2024-03-05 |",
        "| | |\n|---|---|\n| **Status** | ❌ Rejected |\n| **Date** | 2024-03-05 |",
        "| Date | Status |\n|---|---|\n| 2024-03-05 | Proposed |\n| 2024-04-01 | Rejected |",
        "* **Status:** REJECTED (too slow for our load)\n* **Date:** 5 March 2024",
        "**Status:** Rejected | **Date:** 2024-03-05",
        "Status: ~~accepted~~ withdrawn <!-- optional -->\nDate: 2024-03-05\n---",
        "Date: 2024-03-05\n\n## Status\n\n<!-- accepted or rejected -->\n\nRejected. It is too slow.",
        "## Status: Rejected\n\n## Date\n\n2024-03-05",
        "Datum: 05.03.2024\n\n## Status\n\nAbgelehnt",
    ],
)
def test_a_record_has_the_status_and_date_of_its_head(head):
    memory = read("docs/adr/0004-kafka.md", f"# Kafka\n\n{head}\n\n## Context\n\nLoad.\n\n## Decision\n\nUse Kafka.\n")
    assert (memory.type, memory.status, str(memory.created.date())) == ("decision", "rejected", "2024-03-05")
    assert opening_passage(memory).text == memory.sections["what"] == "Use Kafka."


@pytest.mark.parametrize(
    "later", ["* **Status:** REJECTED", "### Status\n\nRejected", "| Status |\n|--|\n| Rejected |"]
)
def test_a_status_in_a_later_section_is_not_the_notes_own(later):
    assert read("adr/0001-a.md", f"# Statuses\n\n## Examples\n\n{later}\n").status == ""


def test_a_log4brains_record(repo):
    text = (
        "# Jobs\n\n- Status: draft\n- Tags: backend, jobs\n\n## Context\n\n{}\n\n## Decision Outcome\n\nUse a queue.\n"
    )
    repo.write("memories/20240305-jobs.md", text.format("Slow.\n\n" * 900))
    assert repo.store.list(tag=["backend", "jobs"], type="decision").total == 1
    assert "Jobs [unreviewed: uncommitted] [draft]" in repo.store.context().text
    assert "): Use a queue." in repo.store.context().text


@pytest.mark.parametrize(
    ("path", "text", "is_left_out"),
    [
        ("template.md", "# [short title]\n\nText", True),
        ("adr/0000-template.md", "# Our record\n", True),
        ("adr/new.md", "# {short title of solved problem}\n", True),
        ("templates/day.md", "---\ncreated: {{date}}\n---\nPlans", True),
        ("day.md", "---\ncreated: {{date}}\n---\n# {{title}}\n", True),
        ("adr/README.md", "# Records\n\nWe keep them here.", True),
        ("MEMORY.md", "# All\n\n- [A](a.md) is first\n- [[B]]\n", True),
        ("docs/index.md", "# Shop\n\nSells things.\n\n[Start](a.md)", False),
        ("docs/templates.md", "# Templates\n\nWrite `{{ name }}`.", False),
        ("adr/0007-template-engine.md", "# Use Jinja\n", False),
        ("adr/0007-queue/README.md", "# Use a queue\n", False),
        ("outage.md", "---\ncreated: {{date}}\n---\n# The outage\n\nThe disk was full.", False),
    ],
)
def test_templates_and_index_pages_are_left_out(repo, path, text, is_left_out):
    repo.write(f"memories/{path}", text)
    found = repo.store.list()
    assert (found.total, found.warnings) == (0 if is_left_out else 1, ())


def test_tags_in_the_text():
    text = "#postgres and #db/replica, #Postgres #2fa #[[load test]] #café\n\n"
    text += "#123 #include #fff #1a2b3c #N a#b `#code` [x](#anchor) \\#escaped\n\n```\n#fenced\n```\n"
    assert read("a.md", f"---\ntag: ops\n---\n{text}").tags == (
        "ops",
        "postgres",
        "db/replica",
        "2fa",
        "café",
        "load test",
    )


def test_an_edit_leaves_the_tags_of_the_text_in_the_text(repo):
    repo.note("a", "Slow #db/postgres", title="A")
    assert [repo.titles(tag=tag) for tag in ("db", "db/postgres", "d")] == [["A"], ["A"], []]
    repo.store.edit("memories/a.md", add_tags=["ops"])
    assert "tags: [ops]" in repo.read("memories/a.md")
    with pytest.raises(InvalidInputError, match="stands in the note's text"):
        repo.store.edit("memories/a.md", remove_tags=["db/postgres"])


def test_logseq_properties():
    text = "type:: [[Decision]]\ntags:: [[load test]], db #ops\nalias:: PG\nid:: 6356e902\nDate:: [[Mar 5th, 2024]]\n\n"
    memory = read("pages/a.md", f"{text}- Use it\n  collapsed:: true\n- status:: rejected\n")
    assert (memory.type, memory.tags, memory.aliases) == ("decision", ("load test", "db", "ops"), ("PG",))
    assert (memory.id, memory.status, str(memory.created.date())) == (read("pages/a.md", "").id, "", "2024-03-05")
    assert opening_passage(memory).text == "- Use it"


def test_wiki_links_resolve_through_aliases(repo):
    repo.note("Postgres", "A database.", aliases="[PG]")
    repo.note("a", "[[PG]] [[pg#Setup|it]] [[Postgres#^block]] [[MySQL]]")
    assert [each.subject for each in repo.store.check().findings if each.rule == "broken-link"] == ["[[MySQL]]"]


@pytest.mark.parametrize(
    ("path", "header", "scope"),
    [
        (".cursor/rules/a.mdc", 'globs: "db/**", "etl/**"', ["db/**", "etl/**"]),
        (".cursor/rules/a.mdc", "globs: *.{ts,tsx},src/**", ["*.{ts,tsx}", "src/**"]),
        (".cursor/rules/a.mdc", "description: Use when: editing\nglobs: db/**", ["db/**"]),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: true", []),
        ("web/.cursor/rules/a.mdc", 'globs: ["*.css", "lib/**"]', ["web/**/*.css", "web/lib/**"]),
        (".github/instructions/a.instructions.md", "applyTo: '**/*.ts,*.py'", ["**/*.ts", "./*.py"]),
        (".claude/rules/a.md", 'paths:\n  - "src/**"\n  - **/*.sql\n  - "!src/x"', ["src/**", "**/*.sql"]),
        (".claude/rules/a.md", "paths: *.sql", ["*.sql"]),
        (".clinerules/a.md", "paths: ['*.sql']", ["./*.sql"]),
        (".kiro/steering/a.md", 'inclusion: fileMatch\nfileMatchPattern: "api/**"', ["api/**"]),
        (".kiro/steering/a.md", 'inclusion: manual\nfileMatchPattern: "api/**"', []),
        ("web/AGENTS.md", "owner: web", ["web/**"]),
    ],
)
def test_a_rules_scope_is_its_ties(path, header, scope):
    memory = read(path, f"---\n{header}\n---\nText")
    assert (memory.type, [tie.path for tie in memory.files]) == ("rule", scope)


def test_a_glob_from_the_top_finds_no_deeper_file_and_an_edit_leaves_it(repo):
    repo.note("a", "Text", title="A", applyTo="'*.py,gone/**'")
    assert [repo.titles(file=repo.write(path, "") and path) for path in ("a.py", "src/b.py")] == [["A"], []]
    repo.store.confirm("memories/a.md")
    assert "files:" not in repo.read("memories/a.md")


@pytest.fixture
def ruled(repo):
    repo.write(".mdmem.toml", "[store]\ninclude = ['.cursor/rules', '.claude/rules', 'AGENTS.md']\n")
    repo.write(".cursor/rules/a.mdc", "---\nglobs: db/**, gone/*.sql, gone.txt\n---\n# From Cursor")
    repo.write(".claude/rules/a.md", "---\npaths: db/**\n---\n# From Claude")
    repo.write("AGENTS.md", "# For all")
    repo.write("db/a.sql", "")
    repo.commit()
    return repo


def test_a_glob_that_matches_nothing_is_no_alert(ruled):
    assert sorted(ruled.titles(file="db/a.sql")) == ["From Claude", "From Cursor"]
    assert (ruled.store.list(stale=True).total, list(ruled.store.check().findings)) == (0, [])
    assert "missing" not in ruled.run("list").stdout


@pytest.mark.parametrize(
    ("agent", "told"),
    [
        ("claude-code", {"From Cursor"}),
        ("cursor-vscode", {"From Claude"}),
        ("gemini-cli-mcp-client", {"From Claude", "From Cursor", "For all"}),
        ("", {"From Claude", "From Cursor"}),
    ],
)
def test_a_briefing_leaves_out_what_the_agent_loads(ruled, agent, told):
    sections = ruled.store.context(agent=agent).sections
    assert {hit.memory.title for hits in sections.values() for hit in hits} == told


@pytest.mark.parametrize(("extra", "told"), [({}, "From Cursor"), ({"cursor_version": "2"}, "From Claude")])
def test_the_file_hook_tells_an_agent_the_rules_of_others(ruled, extra, told):
    payload = {"hook_event_name": "PostToolUse", "session_id": "s", "tool_input": {"file_path": "db/a.sql"}, **extra}
    reply = ruled.run("hook", "file", stdin=json.dumps(payload)).stdout
    assert (told in reply, reply.count("mdmem://")) == (True, 1)


@pytest.mark.parametrize(
    "directive",
    [
        "(exit-codes)=",
        "{.hide-header}",
        "[TOC]",
        "[[_TOC_]]",
        "{% include a.html %}",
        'import Tabs from "@theme/Tabs";',
    ],
)
def test_a_site_generators_directive_is_no_summary(directive):
    memory = read("docs/Exits.md", f"{directive}\n\n# Exit codes\n\n{directive}\n\nZero means success.\n")
    assert (memory.title, opening_passage(memory).text) == ("Exit codes", "Zero means success.")


def test_a_summary_does_not_end_unmarked_where_short_lines_wrap():
    memory = read("docs/a.md", "# A\n\nOne\ntwo\nthree\nfour.\n\nMore.\n")
    assert opening_passage(memory).text == "One two three four."


@pytest.mark.parametrize(
    ("files", "is_told"),
    [
        ({}, False),
        ({"CLAUDE.md": ""}, False),
        ({"CLAUDE.md": "See `@AGENTS.md`."}, True),
        ({"CLAUDE.local.md": "Be brief."}, True),
        ({".claude/CLAUDE.md": "@../AGENTS.md"}, False),
        ({"CLAUDE.md": "@docs/a.md", "docs/a.md": "@../AGENTS.md"}, False),
        ({"CLAUDE.md": "# For all\n\nBe brief."}, False),
    ],
)
def test_claude_code_is_told_an_agents_file_that_it_does_not_read(ruled, files, is_told):
    for path, text in files.items():
        ruled.write(path, text)
    assert ("For all" in ruled.store.context(agent="claude-code").text) == is_told
    assert "For all" not in ruled.store.context(agent="codex").text
