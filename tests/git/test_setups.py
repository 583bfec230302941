"""Checkouts in which some of the memories or of the code are not where they usually are."""

import pytest

from mdmem import ConfigError, InvalidInputError
from tests.support import Repo

CODE = "def ttl():\n    return 900\n"
FILES = ("-c", "protocol.file.allow=always")


def tied(repo, path="src/auth.py"):
    memory = repo.store.add("Tokens live for 900 seconds", type="decision", files=[f"{path}#ttl"]).memory
    repo.commit("Record")
    return memory


def states(repo, memory):
    return [status.state for status in repo.store.get(memory.id).ties]


@pytest.fixture
def origin(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.write("src/auth.py", CODE)
    repo.write("app/copy.py", CODE)
    repo.store.init()
    return repo


@pytest.fixture
def library(tmp_path, repo):
    inner = Repo.create(tmp_path / "library")
    inner.write("auth.py", CODE)
    inner.note("rule", "Caches are per tenant.", id="tenantcaches")
    inner.commit()
    repo.git(*FILES, "submodule", "add", "-q", inner.root.as_uri(), "lib")
    return Repo(repo.root / "lib")


def test_a_linked_store_reads_like_any_other(repo):
    repo.write("src/auth.py", CODE)
    repo.write("docs/notes/.keep", "")
    (repo.root / "memories").symlink_to("docs/notes")
    repo.write(".mdmem.toml", '[store]\npath = "memories"\n')
    memory = tied(repo)
    assert repo.titles(at="HEAD") == [memory.title]
    repo.git("switch", "-qc", "change")
    repo.replace("src/auth.py", "900", "60")
    assert memory.title in repo.run("review", "--strict", status=1).stdout


@pytest.mark.parametrize("store", ["lib", "lib/memories"])
def test_a_store_in_a_submodule_has_its_states_and_its_past(repo, library, store):
    repo.write(".mdmem.toml", f'[store]\npath = "{store}"\n')
    repo.commit()
    assert repo.store.get("tenantcaches").review == "merged"
    assert [hit.memory.id for hit in repo.store.list(at="HEAD")] == ["tenantcaches"]
    library.note("rule", "Caches are per user.", id="tenantcaches")
    assert repo.store.get("tenantcaches").review == "uncommitted"
    library.commit()
    assert repo.store.get("tenantcaches").review == "branch"
    assert "submodule lib" in repo.store.log("tenantcaches").warnings[0]
    repo.git("submodule", "deinit", "-q", "-f", "lib")
    with pytest.raises(ConfigError, match="git submodule update --init"):
        repo.store.list()


def test_code_in_a_submodule_is_reviewed_or_said_to_be_unseen(repo, library):
    repo.write("app/copy.py", CODE)
    memory = tied(repo, "lib/auth.py")
    repo.git("switch", "-qc", "change")
    library.replace("auth.py", "900", "60")
    library.commit()
    repo.commit("Raise the library")
    assert "+    return 60" in repo.run("review", "--strict", status=1).stdout
    repo.git("submodule", "deinit", "-q", "-f", "lib")
    assert states(repo, memory) == ["not checked"]
    assert not repo.store.get(memory.id).stale
    report = repo.store.check(fix=True)
    assert (report.fixed, report.findings) == ((), ())
    assert "git submodule update --init" in report.warnings[0]
    assert "not checked" in repo.run("review", "--strict", status=1).stdout.lower()
    with pytest.raises(InvalidInputError, match="not checked out"):
        repo.store.confirm(memory.id)


@pytest.mark.parametrize(("options", "state"), [((), "unchanged"), (("--filter=blob:none",), "not checked")])
def test_code_outside_a_sparse_checkout_is_read_from_git(origin, tmp_path, options, state):
    origin.write("app/copy.py", CODE + "\n")
    memory = tied(origin)
    clone = origin.clone(tmp_path / "clone", "--sparse", *options)
    clone.git("sparse-checkout", "set", "memories", "app")
    assert states(clone, memory) == [state]
    assert clone.store.check(fix=True).fixed == ()
    assert clone.git("status", "--porcelain") == ""


def test_a_store_outside_a_sparse_checkout_is_an_error(origin, tmp_path):
    memory = tied(origin)
    clone = origin.clone(tmp_path / "clone", "--sparse")
    for command in (["search", "tokens"], ["review", "--strict"], ["check"]):
        assert "git sparse-checkout add memories" in clone.run(*command, status=1).stderr
    clone.git("sparse-checkout", "add", "memories")
    assert clone.titles() == [memory.title]


@pytest.mark.parametrize("remote", ["upstream", "company"])
def test_the_remote_may_have_any_name(origin, tmp_path, remote):
    pushed = tied(origin)
    clone = origin.clone(tmp_path / "clone", "--origin", remote)
    unpushed = clone.store.add("Only here").memory
    clone.commit()
    assert [clone.store.get(each.id).review for each in (pushed, unpushed)] == ["merged", "branch"]


def test_a_partial_clone_answers_with_what_it_has(origin, tmp_path):
    origin.write("app/copy.py", CODE + "\n")
    memory = tied(origin)
    origin.store.edit(memory.id, add_tags=["auth"])
    origin.git("mv", memory.path, "memories/tokens.md")
    origin.commit("Tag and rename it")
    origin.git("switch", "-qc", "change")
    origin.replace("src/auth.py", "900", "60")
    origin.commit("Shorten")
    clone = origin.clone(tmp_path / "clone", "--filter=blob:none")
    log = clone.run("log", memory.id)
    assert "Tag and rename it" in log.stdout
    review = clone.run("review", "main", "--strict", status=1)
    assert memory.title in review.stdout
    for done in (log, review):
        assert "promisor" not in done.stderr
        assert "git fetch --refetch --no-filter origin" in done.stdout + done.stderr
    clone.git("fetch", "-q", "--refetch", "--no-filter", "origin")
    assert "+    return 60" in clone.run("review", "main").stdout


def test_a_bare_repository_does_not_pass_for_one_without_memories(origin, tmp_path):
    tied(origin)
    assert "bare git repository" in origin.clone(tmp_path / "bare.git", "--bare").run("list").stderr


def test_an_included_submodule_that_also_holds_the_store_is_read_whole(repo, library):
    repo.write(".mdmem.toml", '[store]\npath = "lib/ours"\ninclude = ["lib"]\n')
    repo.commit(date="2026-03-02T12:00:00")
    assert repo.store.get("tenantcaches").review == "merged"
    (hit,) = repo.store.list(at="HEAD")
    assert (hit.memory.id, str(hit.memory.created.date())) == ("tenantcaches", "2026-03-02")
