"""The kept walk of history gives the dates that a new walk would."""

import shutil

import pytest

from mdmem.index import dates

TEXT = "# Tokens\n\n" + "They expire after a while.\n" * 10


def years(repo, **options):
    return {hit.memory.title: hit.memory.created.year for hit in repo.store.search("", **options)}


def commit_in(repo, year):
    return repo.commit(date=f"{year}-06-01T12:00:00+00:00")


@pytest.fixture
def first(repo):
    repo.note("tokens", TEXT)
    return commit_in(repo, 2019)


@pytest.mark.parametrize("options", [{}, {"at": "HEAD"}])
def test_new_commits_are_read_alone_and_a_renamed_note_keeps_its_date(repo, first, options, monkeypatch):
    assert years(repo, **options) == {"Tokens": 2019}
    repo.git("mv", "memories/tokens.md", "memories/expiry.md")
    commit_in(repo, 2020)
    repo.note("queues", "# Queues")
    last = commit_in(repo, 2021)
    walks, walk = [], dates.content_dates
    monkeypatch.setattr(dates, "content_dates", lambda *given: walks.append(given[1]) or walk(*given))
    assert years(repo, **options) == {"Tokens": 2019, "Queues": 2021}
    assert walks == [[last, f"^{first}"]]


def test_after_a_merge_the_dates_are_those_of_a_new_index(repo, first):
    repo.git("switch", "-qc", "side")
    repo.note("queues", "# Queues")
    commit_in(repo, 2020)
    repo.git("switch", "-q", "main")
    repo.note("queues", "# Queues")
    repo.write("other.txt", "x")
    commit_in(repo, 2021)
    assert years(repo, at="HEAD")["Queues"] == 2021
    repo.git("switch", "-q", "side")
    repo.git("merge", "-q", "--no-edit", "main")
    kept = years(repo, at="HEAD")
    shutil.rmtree(repo.root / ".git/mdmem-index")
    assert kept == years(repo, at="HEAD") == {"Tokens": 2019, "Queues": 2020}


def test_a_rewritten_history_is_walked_again_also_when_the_old_commit_is_gone(repo, first):
    assert years(repo) == {"Tokens": 2019}
    repo.git("commit", "-q", "--amend", "--no-edit", "--date=2017-06-01T12:00:00+00:00")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert years(repo) == {"Tokens": 2017}


def test_history_that_a_shallow_clone_fetches_later_counts(repo, first, tmp_path):
    commit_in(repo, 2020)
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert years(clone, at="HEAD") == {"Tokens": 2020}
    clone.git("fetch", "-q", "--unshallow")
    commit_in(clone, 2021)
    assert years(clone, at="HEAD") == {"Tokens": 2019}
