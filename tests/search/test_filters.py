from datetime import datetime, timedelta

import pytest

from mdmem import InvalidInputError, Store
from tests.support import Repo


def days_ago(days):
    return datetime.now() - timedelta(days)


def test_filters_apply_before_the_limit(repo):
    for number in range(40):
        repo.note(f"n{number}", f"cache {number}", title="Cache")
    repo.store.add(
        "Wanted", "A long text that mentions the cache just once.", type="bug", tags=["A", "b"], source="codex"
    )
    for options in ({"type": "bugfix"}, {"type": ["bug", "task"]}, {"tag": ["a", "B"]}, {"source": "Codex"}):
        assert repo.titles("cache", limit=1, **options) == ["Wanted"]
    assert repo.titles("cache", tag=["a", "c"]) == []


def test_pages_join_up(repo):
    for number in range(45):
        repo.note(f"n{number}", "cache warm " * (number % 7 + 1) + "pad " * number, title=f"Note {number}")
    pages = [title for offset in range(0, 45, 7) for title in repo.titles("warm cache", limit=7, offset=offset)]
    assert pages == repo.titles("warm cache", limit=100)
    assert len(pages) == repo.store.search("cache", limit=1).total == 45


def test_a_domain_covers_what_is_under_it_and_its_deep_end_finds_each_branch(repo):
    for domain in ("backend/auth", "backend/auth/jwt", "web/auth", "backend/authors"):
        repo.store.add(domain, domain=domain)
    assert set(repo.titles(domain="backend/auth")) == {"backend/auth", "backend/auth/jwt"}
    assert set(repo.titles(domain="auth")) == {"backend/auth", "backend/auth/jwt", "web/auth"}


def test_file_takes_a_path_a_name_or_a_folder_and_honours_globs(repo):
    for path in ("src/api/orders.py", "src/auth.py", "web/oauth.py"):
        repo.write(path, "x = 1\n")
    repo.commit()
    for tie in ("src/api/**", "src/auth.py", "web/oauth.py"):
        repo.store.add(tie, files=[tie])
    assert repo.titles(file="src/auth.py") == repo.titles(file="auth.py") == ["src/auth.py"]
    assert repo.titles(file=str(repo.root / "src/auth.py")) == ["src/auth.py"]
    assert repo.titles(file="src/api/new.py") == repo.titles(file="orders.py") == ["src/api/**"]
    assert set(repo.titles(file="src/")) == {"src/api/**", "src/auth.py"}
    assert [hit.memory.title for hit in Store.open(repo.root / "src").list(file="../web")] == ["web/oauth.py"]


def test_a_folder_has_the_globs_that_reach_into_it_and_not_its_namesakes_ties(repo):
    for path in ("src/api/orders.py", "web/src/app.ts"):
        repo.write(path, "x = 1\n")
    for tie in ("src/**/*.py", "*.ts", "web/src/app.ts"):
        repo.store.add(tie, files=[tie])
    assert repo.titles(file="src/api") == repo.titles(file="src/") == ["src/**/*.py"]
    assert set(repo.titles(file="web")) == {"*.ts", "web/src/app.ts"}


def test_a_memory_without_a_project_belongs_to_its_stores(repo):
    repo.store.init()
    repo.store.add("Ours")
    repo.store.add("Theirs", project="billing")
    assert repo.titles(project=".") == repo.titles(project="shop") == ["Ours"]
    assert repo.titles(project="billing") == ["Theirs"]
    assert [hit["title"] for hit in repo.json("list", "--project")["results"]] == ["Ours"]


def test_other_repositories_are_searched_too(repo, tmp_path):
    other = Repo.create(tmp_path / "billing")
    other.store.add("Invoice retries")
    repo.store.add("Orders", "A long text in which invoices and retries come up only in passing.")
    hits = repo.store.search("invoice retries", repo=["../billing", "."]).hits
    assert [(hit.memory.title, hit.project, hit.repo) for hit in hits] == [
        ("Invoice retries", "billing", "../billing"),
        ("Orders", "shop", ""),
    ]
    assert repo.titles("invoice", repo="../billing", project=".") == ["Orders"]
    with pytest.raises(InvalidInputError, match="has no memories"):
        repo.store.search("x", repo=str(Repo.create(tmp_path / "empty").root))


def test_time_filters_and_sorting(repo):
    for age in (0, 3, 40):
        repo.store.add(f"Cache {age}", created=days_ago(age))
    assert repo.titles() == ["Cache 0", "Cache 3", "Cache 40"]
    assert repo.titles("cache", sort="oldest") == ["Cache 40", "Cache 3", "Cache 0"]
    assert repo.titles(when="today") == ["Cache 0"]
    assert repo.titles(when="1 week ago") == ["Cache 0", "Cache 3"]
    assert repo.titles(since=days_ago(50).date(), until=days_ago(3).date()) == ["Cache 3", "Cache 40"]


def test_recent_first_stops_at_the_first_relevant_match(repo):
    repo.store.add("Redis eviction policy", created=days_ago(100))
    repo.store.add("Kafka consumer lag", created=days_ago(100))
    repo.store.add("Kafka consumer groups", created=days_ago(20))
    repo.store.add("Holidays", "The leave policy changed for everyone in the office this year.", created=days_ago(1))
    found = repo.store.search("kafka consumer", recent_first=True)
    assert (found.searched, found.total) == (("last 7 days", "last 30 days"), 1)
    assert "1 older match is left out" in found.warnings[0]
    assert repo.store.search("redis eviction policy", recent_first=True).searched[-1] == "all time"
    given = repo.store.search("redis", recent_first=True, when="today")
    assert (given.searched, given.total) == (("today",), 0)


@pytest.mark.parametrize(
    ("options", "valid"),
    [
        ({"type": "decison"}, "decision"),
        ({"when": "soon"}, "last week"),
        ({"sort": "best"}, "newest"),
        ({"tags": "a"}, "tag"),
    ],
)
def test_an_unknown_value_lists_the_valid_ones(repo, options, valid):
    with pytest.raises(InvalidInputError, match=valid):
        repo.store.search("x", **options)


def test_types_from_settings_and_from_files_are_valid(repo):
    repo.write(".mdmem.toml", "types = ['runbook']")
    repo.note("a", title="A", type="Feedback")
    assert (repo.titles(type="runbook"), repo.titles(type="feedback")) == ([], ["A"])


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"tag": "web"}, "--tag web. Values there: perf."),
        ({"type": "task"}, "--type task"),
        ({"when": "last month"}, "--when 'last month'"),
        ({"stale": True}, "--stale"),
    ],
)
def test_the_filter_that_emptied_the_list_is_named(repo, options, hint):
    repo.store.add("Cache", tags=["perf"])
    assert hint in repo.store.search("cache", **options).hints[0]


def test_an_empty_value_is_no_filter(repo):
    repo.store.add("Cache", tags=["db"])
    assert repo.titles(type="", file="", source=[""], domain="", tag=["", "db,"]) == ["Cache"]


def test_author_status_and_confidence(repo):
    old = repo.store.add("Old").memory
    repo.store.add("Idea", status="proposed", confidence="confirmed")
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Add", "--author", "Other Writer <ow@example.com>")
    repo.store.add("New", supersedes=[old.id])
    repo.store.add("Shelved", status="archived")
    assert {*repo.titles(author="other")} == {*repo.titles(author="OW@example.com")} == {"Old", "Idea"}
    assert repo.titles(author="Test Author") == ["New"]
    assert "Values there: Other Writer, Test Author." in repo.store.list(author="nobody").hints[0]
    by_status = {status: {*repo.titles(status=status)} for status in ("Proposed", "superseded", "archived", "current")}
    assert list(by_status.values()) == [{"Idea"}, {"Old"}, {"Shelved"}, {"Idea", "New"}]
    assert repo.titles(confidence="confirmed") == ["Idea"]
