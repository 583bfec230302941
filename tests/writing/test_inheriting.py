import pytest

from mdmem import Draft


@pytest.fixture
def old(repo):
    repo.write("auth.py", "def ttl():\n    return 900\n\n\ndef gone():\n    pass\n")
    fields = {"type": "decision", "tags": ["auth", "jwt"], "domain": "api", "files": ["auth.py#ttl", "auth.py#gone"]}
    memory = repo.store.add("Tokens live 900 seconds", **fields).memory
    repo.commit()
    repo.write("auth.py", "def ttl():\n    return 60\n")
    return memory


def test_a_successor_inherits_with_fresh_stamps_and_says_so(repo, old):
    notes = repo.run("add", "Tokens live a minute", "-m", "Audit.", "--supersedes", old.id).stderr
    assert "type decision; tags auth, jwt; domain api; files auth.py#ttl (stamped afresh)" in notes
    assert "a tie was not inherited: auth.py#gone is gone" in notes
    hit = repo.store.get(repo.store.get(old.id).succeeded_by[0])
    assert (hit.memory.type, hit.memory.tags, hit.memory.domain) == ("decision", ("auth", "jwt"), "api")
    assert [(each.tie.symbol, each.state) for each in hit.ties] == [("ttl", "unchanged")]


def test_what_is_given_is_not_inherited(repo, old):
    written = repo.store.add("A minute", supersedes=[old.id], type="note", tags=[], files=["auth.py"])
    memory = written.memory
    assert (memory.type, memory.tags, [tie.label for tie in memory.files]) == ("note", (), ["auth.py"])
    assert written.inherited == ("domain",)


def test_a_draft_inherits_what_it_leaves_at_its_default(repo, old):
    written = repo.store.add(Draft("A minute", supersedes=[old.id], tags=["ttl"]))
    assert (written.inherited, written.memory.tags) == (("type", "domain", "files"), ("ttl",))
