import pytest

from mdmem import InvalidInputError


def test_review_follows_a_memory_from_private_to_merged(repo):
    repo.commit()
    repo.git("switch", "-qc", "feature")
    memory_id = repo.store.add("Rule", private=True).memory.id
    states = [repo.store.get(memory_id).review]
    for step in (
        lambda: repo.store.promote(memory_id),
        repo.commit,
        lambda: (repo.git("switch", "-q", "main"), repo.git("merge", "--squash", "feature"), repo.commit()),
        lambda: repo.store.edit(memory_id, append="More."),
    ):
        step()
        states.append(repo.store.get(memory_id).review)
    assert states == ["private", "uncommitted", "branch", "merged", "uncommitted"]


def test_an_unpushed_commit_is_not_merged_and_line_endings_do_not_matter(repo, tmp_path):
    repo.store.add("Pushed")
    repo.commit()
    clone = repo.clone(tmp_path / "clone", "-c", "core.autocrlf=true")
    clone.store.add("Unpushed")
    clone.commit()
    clone.git("pack-refs", "--all")
    assert {hit.memory.title: hit.review for hit in clone.store.list()} == {"Pushed": "merged", "Unpushed": "branch"}


def test_a_branchs_memories_stay_there_unless_asked_for(repo):
    repo.commit()
    repo.git("switch", "-qc", "feature")
    repo.store.add("Cache idea")
    commit = repo.commit()
    assert repo.titles("cache") == ["Cache idea"]
    repo.git("switch", "-q", "main")
    assert repo.store.search("cache").total == repo.store.deep("cache").total == 0
    (hit,) = repo.store.deep("cache", branches=True)
    assert (hit.origin, hit.commit, hit.review) == ("branch feature", commit, "branch")


def test_at_answers_as_of_a_commit_without_touching_the_work_tree(repo):
    repo.write("a.py", "def f():\n    return 1\n")
    old = repo.store.add("Tokens last a day", files=["a.py#f"]).memory
    repo.commit()
    repo.git("tag", "-am", "First", "v1")
    repo.write("a.py", "def f():\n    return 2\n")
    repo.store.add("Tokens last an hour", supersedes=old.id)
    repo.commit()
    repo.store.add("Tokens, privately", private=True)
    (hit,) = repo.store.search("tokens", at="v1")
    assert (hit.memory.id, hit.superseded, hit.ties[0].state, hit.review) == (old.id, False, "unchanged", "merged")
    assert repo.store.search("tokens", at="HEAD").total == 2
    assert repo.git("status", "--porcelain") == ""
    with pytest.raises(InvalidInputError, match="unknown revision"):
        repo.store.search("tokens", at="v9")


def test_history_finds_deleted_memories_and_earlier_wordings(repo):
    gone = repo.store.add("Gone", "We tried memcached.").memory
    kept = repo.store.add("Kept", "It uses memcached.").memory
    first = repo.commit()
    repo.store.remove(gone.id)
    repo.store.edit(kept.id, body="It uses Redis.")
    repo.commit()
    assert repo.store.deep("memcached").total == 0
    found = {(hit.memory.title, hit.origin, hit.commit) for hit in repo.store.deep("memcached", history=True)}
    assert found == {("Gone", "deleted", first), ("Kept", "earlier wording", first)}


def test_the_past_is_searched_where_the_store_was_then(repo):
    repo.store.init()
    gone = repo.store.add("Cache in Redis").memory
    repo.store.add("Cache for a minute")
    before = repo.commit()
    repo.store.remove(gone.id)
    (repo.root / "memories").rename(repo.root / "notes")
    repo.write(".mdmem.toml", "[store]\npath = 'notes'\n")
    repo.commit()
    assert sorted(repo.titles(at=before)) == ["Cache for a minute", "Cache in Redis"]
    found = repo.store.deep("cache memories", history=True)
    assert {hit.memory.title: hit.origin for hit in found} == {"Cache for a minute": "", "Cache in Redis": "deleted"}


def test_a_deleted_memory_is_not_an_earlier_wording_of_one_that_resembles_it(repo):
    shared = "\n".join(f"Line {number} of the template." for number in range(20))
    gone = repo.store.add("Mail", shared).memory
    repo.commit()
    repo.store.remove(gone.id)
    repo.store.add("Logs", shared)
    repo.commit()
    assert [hit.origin for hit in repo.store.deep("mail", history=True)] == ["deleted"]


def test_problems_of_the_past_are_not_said_to_be_in_status(repo):
    for number in range(6):
        repo.note(f"broken-{number}", "Text", tags="[a")
    repo.commit()
    assert repo.store.list().warnings[-1].endswith("more file problems; `mdmem status` lists all.")
    assert repo.store.list(at="HEAD").warnings[-1].endswith("more file problems.")
