"""A record tells of a moment. It is found and marked, but ranks below guidance and is never offered unasked."""

import pytest

from tests.pages import adopt, page

TEXT = "The invoice queue moves to SQS, so that `src/queue.py` no longer loses messages."


@pytest.mark.parametrize(
    ("path", "text", "is_record"),
    [
        ("docs/misc/2025-03-01-queue.md", TEXT, True),
        ("docs/2025/03/01/queue.md", TEXT, True),
        ("docs/changes/2025-03-01-queue/design.md", TEXT, True),
        ("docs/archive/testing.md", TEXT, True),
        ("docs/plans/implemented/queue.md", TEXT, True),
        ("docs/plans/design.md", TEXT, False),
        ("docs/queue.md", f"---\nstatus: completed\n---\n{TEXT}", True),
        ("docs/queue.md", f"# Queue\n\n**Status:** Done\n\n{TEXT}", True),
        ("docs/queue.md", f"{TEXT}\n\n- [x] move\n- [x] test\n- [ ] tell", True),
        ("docs/meetings/queue.md", f"Attendees: the team\n\n{TEXT}", True),
        ("docs/history.md", "# History\n" + "".join(f"\n## 1.{n}.0\n\n{TEXT}\n" for n in range(3)), True),
        ("docs/queue.md", f"---\nrecord: true\n---\n{TEXT}", True),
        ("memories/queue.md", f"---\ntype: task\nstatus: done\n---\n{TEXT}", True),
        ("docs/plans/pricing.md", TEXT, False),
        ("docs/release-checklist.md", f"{TEXT}\n\n- [ ] tag\n- [ ] build\n- [ ] publish", False),
        ("docs/steps.md", "# Steps\n" + "".join(f"\n## 1.{n}.1 Install\n\n{TEXT}\n" for n in range(3)), False),
        ("docs/adr/2019-03-01-queue.md", f"# Queue\n\nStatus: implemented\n\n{TEXT}", False),
        ("docs/plans/2025-03-01-queue.md", f"---\nrecord: false\n---\n{TEXT}", False),
        ("memories/2025-03-01-queue.md", TEXT, False),
    ],
)
def test_evidence_tells_a_record_from_guidance(repo, path, text, is_record):
    adopt(repo, {"docs/other.md": "Nothing."})
    repo.write(path, text)
    assert repo.store.get(path).to_dict().get("record", False) is is_record


def test_history_decides_where_the_names_only_hint(repo):
    adopt(repo, {"docs/plans/queue.md": TEXT, "docs/plans/pricing.md": "Ten a month."})
    repo.commit(date="2020-01-01T00:00:00")
    assert repo.store.get("docs/plans/pricing.md").record
    repo.write("docs/plans/pricing.md", "Twelve a month.")
    repo.commit(date="2020-06-01T00:00:00")
    assert repo.store.get("docs/plans/queue.md").record
    assert not repo.store.get("docs/plans/pricing.md").record


def test_the_files_of_a_skill_are_guidance(repo):
    adopt(repo, {"skills/plan/SKILL.md": "Plan.", "skills/plan/steps.md": "- [x] one\n- [x] two"})
    assert not repo.store.get("skills/plan/steps.md").record


def test_the_settings_overrule_the_guess_and_the_narrower_entry_wins(repo):
    files = dict.fromkeys(["docs/old/a.md", "docs/old/keep.md", "docs/2025-03-01-b.md"], TEXT)
    adopt(repo, files, 'records = ["docs/old"]\nguidance = ["docs/old/keep.md", "docs/2025-*"]\n')
    assert [path for path in files if repo.store.get(path).record] == ["docs/old/a.md"]


@pytest.fixture
def shop(repo):
    repo.write("src/queue.py", "SIZE = 1\n")
    plan = f"# Invoice queue\n\n{TEXT} We chose that on a Monday."
    adopt(repo, {"docs/plans/2025-03-01-queue.md": plan, "docs/queue.md": f"# Messages\n\n{TEXT}"})
    repo.commit()
    return repo


def test_a_record_is_found_with_its_date_below_guidance(shop):
    assert [hit.record for hit in shop.store.search("SQS loses")] == [False, True]
    assert "Invoice queue [record of 2025-03-01]" in shop.run("search", "monday").stdout
    assert [hit.record for hit in shop.store.why("src/queue.py").memories] == [False, True]


def test_a_record_is_never_offered_unasked(shop):
    store = shop.store
    offered = [*store.recall_files(["src/queue.py"]), *store.recall_prompt("move the invoice queue to SQS on Monday")]
    assert {hit.memory.path for hit in offered} == {"docs/queue.md"}
    assert "Invoice queue" not in store.context(file=["src/queue.py"]).text


def test_what_a_record_links_to_may_be_gone(repo):
    text = "---\nsupersedes: [nosuchmemory]\n---\n# Queue\n\nSee mdmem://abcdef.\n"
    adopt(repo, {"docs/2025-03-01-queue.md": text, "docs/queue.md": text})
    report = repo.store.check()
    assert ({each.path for each in report.findings}, report.records) == ({"docs/queue.md"}, 1)


def test_init_shows_how_it_sorted_the_folders(shop):
    assert "  docs/plans/: 1 record\n" in shop.run("init", "--adopt").stdout


def test_an_entry_of_a_changelog_has_its_own_date(repo):
    entries = {f"## 1.{n}.0 (2025-0{n + 1}-01)": f"Change number {n}{'walrus' * (n == 2)}." for n in range(5)}
    adopt(repo, {"CHANGELOG.md": page("Changelog", entries)})
    assert "[record of 2025-03-01]" in repo.run("search", "2walrus").stdout
