import shutil

import pytest

import mdmem.search.find
from mdmem import InvalidInputError, NotFoundError, Store
from tests.support import Repo

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def change(repo, message, path="src/pool.py", **options):
    repo.write(path, message)
    return repo.commit(message, **options)


def found(repo, query="", **options):
    return [hit.commit for hit in repo.store.search(query, type="commit", **options)]


def test_commits_are_found_by_message_and_path_and_filtered(repo):
    pool = change(repo, "Cap the pool\n\nPostgres refuses more connections.", date="2020-01-05T10:00:00Z")
    repo.git("config", "user.name", "Robin Other")
    mail = change(repo, "Cap the queue\n\nSigned-off-by: Kim <kim@example.com>", "mailer/send.py")
    assert found(repo, "postgres connection") == [pool]
    assert found(repo, "mailer") == found(repo, "kim") == [mail]
    assert found(repo, "cap", file="pool.py") == found(repo, "cap", until="2020-02-01") == [pool]
    assert found(repo, "cap", author="robin") == found(repo, "cap", path="mailer") == [mail]
    assert found(repo, "cap NOT queue") == found(repo, "cap", at=pool) == found(repo, pool[:8]) == [pool]
    assert found(repo) == [mail, pool]
    assert repo.titles("cap") == []
    assert repo.titles("type:commit postgres") == ["Cap the pool"]
    (hit,) = repo.json("search", "--type", "commit", "postgres")["results"]
    assert (hit["commit"], hit["type"], hit["author"], hit["stale"]) == (pool, "commit", "Test Author", False)
    assert repo.run("search", "-t", "commit", "postgres", "--format", "paths").stdout == f"{pool}\n"
    assert repo.run("search", "-t", "commit", "postgres", "--format", "vimgrep").stdout.startswith("src/pool.py:1:1:")


def test_memories_of_a_type_called_commit_are_still_found(repo):
    repo.note("a", "Cap it.", title="Pool", type="commit")
    repo.commit("Cap the pool")
    assert sorted(repo.titles("pool", type="commit")) == ["Cap the pool", "Pool"]


def test_the_index_follows_head_and_reads_only_new_commits(repo):
    assert repo.store.search("pool", type="commit").hints == ("There are no commits yet.",)
    base = change(repo, "Add the pool")
    repo.git("switch", "-qc", "side")
    side = change(repo, "Drain the pool", "drain.py")
    assert set(found(repo, "pool")) == {base, side}
    repo.git("switch", "-q", "main")
    assert found(repo, "pool") == [base]
    other = change(repo, "Grow the pool", "grow.py")
    steps = []
    Store.open(repo.root, progress=lambda _, done, total: steps.append(total)).search("pool", type="commit")
    assert max(steps) == 1
    repo.git("rebase", "-q", "main", "side")
    assert set(found(repo, "pool")) == {base, other, repo.git("rev-parse", "HEAD")}
    repo.git("reset", "-q", "--hard", base)
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert found(repo, "pool") == [base]
    for segment in (repo.root / ".git/mdmem-index/commits").glob("segment-*"):
        shutil.rmtree(segment)
    assert found(repo, "pool") == [base]


def test_a_shallow_clone_says_so_and_takes_in_what_is_fetched(repo, tmp_path):
    old, new = change(repo, "Add the pool"), change(repo, "Add the mailer", "mail.py")
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert found(clone, "pool") == []
    assert "shallow" in clone.store.search("add", type="commit").warnings[0]
    clone.git("fetch", "-q", "--unshallow")
    assert (found(clone, "pool"), found(clone, file="mail.py")) == ([old], [new])


@pytest.mark.parametrize(("kind", "has_paths"), [("blob:none", True), ("tree:0", False)])
def test_a_partial_clone_is_searched_without_fetching(repo, tmp_path, kind, has_paths):
    repo.git("config", "uploadpack.allowFilter", "true")
    old = change(repo, "Cap connections")
    change(repo, "Tidy")
    clone = repo.clone(tmp_path / "clone", f"--filter={kind}")
    packs = sorted((clone.root / ".git/objects/pack").iterdir())
    results = clone.store.search("connections", type="commit")
    assert [(hit.commit, bool(hit.ties)) for hit in results] == [(old, has_paths)]
    assert bool(results.warnings) != has_paths
    assert clone.store.get(old).memory.title == "Cap connections"
    assert clone.store.why("src/pool.py:1").warnings
    assert sorted((clone.root / ".git/objects/pack").iterdir()) == packs


def test_merges_bots_and_bumps_rank_low(repo):
    real = change(repo, "Stop the leak of sockets in urllib when a redirect is followed\n\nIt held them all open.")
    change(repo, "Bump urllib from 1.2 to 1.3", "a")
    repo.git("switch", "-qc", "side")
    repo.git("commit", "-q", "--allow-empty", "-m", "Update urllib", "--author=renovate[bot] <r@example.com>")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge branch 'urllib'", "side")
    first, *others = repo.store.search("urllib", type="commit")
    assert first.commit == real
    assert sorted(hit.memory.source for hit in others) == ["bot", "bump", "merge"]


def test_a_reverted_commit_is_marked_until_the_revert_is_reverted(repo):
    change(repo, "Start")
    cached = change(repo, "Cache the prices")
    repo.git("revert", "--no-edit", cached)
    revert = repo.git("rev-parse", "HEAD")
    hits = {hit["commit"]: hit["reverted_by"] for hit in repo.json("search", "-t", "commit", "prices")["results"]}
    assert hits == {cached: revert, revert: None}
    assert f"Cache the prices [reverted by {revert[:10]}]" in repo.run("show", cached[:7]).stdout
    repo.git("revert", "--no-edit", revert)
    assert [hit.commit for hit in repo.store.search("prices", type="commit") if hit.superseded] == [revert]
    assert not repo.store.get(cached).superseded


def test_a_revert_whose_id_a_rebase_left_behind_is_known_by_its_subject(repo):
    cached = change(repo, "Cache the prices (#4)")
    revert = change(repo, f'Revert "Cache the prices" (#5)\n\nThis reverts commit {"1" * 40}.')
    again = change(repo, "Cache the prices (#6)")
    reverts = {hit.commit: hit.succeeded_by for hit in repo.store.search("prices", type="commit")}
    assert reverts == {cached: (revert,), revert: (), again: ()}
    assert repo.store.get(cached).succeeded_by == (revert,)


def test_secrets_and_escapes_reach_no_output_and_no_index(repo):
    commit = change(repo, f"Rotate {TOKEN} \x1b[2J\n\nThe old key was {TOKEN}, of acme-4711.", "a.txt")
    repo.write("a.txt", "clean\n")
    assert "acme-4711" in repo.run("search", "-t", "commit", "key").stdout
    repo.write(".mdmem.toml", '[redact]\npatterns = ["acme-[0-9]+"]\n')
    for arguments in (["search", "key"], ["show", commit], ["why", "a.txt"], ["promote", commit, "--json"]):
        printed = repo.run(*arguments).stdout
        assert "[REDACTED]" in printed
        assert not any(text in printed for text in (TOKEN, "acme-4711", "\x1b"))
    assert found(repo, TOKEN) == []


def test_commits_follow_empty_or_weak_results_in_text_only(repo):
    repo.note("dns", "The resolver has a timeout of its own.", title="Resolver")
    repo.commit("Retry uploads after a gateway timeout\n\nThe proxy drops idle streams.")
    good = repo.run("search", "resolver").stdout
    assert "weak" not in good and "Commits" not in good
    assert not (repo.root / ".git/mdmem-index/commits").exists()
    empty = repo.run("search", "idle proxy").stdout
    assert empty.startswith("No results found.") and "Commits that match\n\n1. Retry uploads" in empty
    weak = repo.run("search", "retry uploads gateway timeout proxy").stdout
    assert weak.index("Resolver") < weak.index("Every match is weak") < weak.index("Commits that match")
    as_json = repo.json("search", "retry uploads gateway timeout proxy")
    assert ([hit["title"] for hit in as_json["results"]], as_json["weak"]) == (["Resolver"], True)
    assert "Commits" not in repo.run("search", "idle proxy", "--type", "decision").stdout
    assert repo.run("search", "idle proxy", "--format", "paths").stdout == ""


def test_an_ordinary_search_does_not_index_a_long_history(repo, monkeypatch):
    monkeypatch.setattr(mdmem.search.find, "_MOST_NEW_COMMITS", 2)
    for number in range(3):
        change(repo, f"Tune the pool {number}")

    def offered():
        return repo.store.fallback_commits(repo.store.search("pool"), "pool")

    assert not offered().hits and "--type commit" in offered().hints[0]
    found(repo, "pool")
    change(repo, "Drain the pool")
    assert offered().total == 4


def test_hits_that_score_nothing_stay_out_of_the_text(repo):
    repo.note("asked", "Zebras and quokkas migrate when the service stops.", title="Zebras")
    for number in range(12):
        repo.note(f"n{number}", f"The service has part {number}.", title=f"Part {number}")
    query = "zebras quokkas service"
    assert repo.json("search", query)["total"] == 13
    printed = repo.run("search", query).stdout
    assert "Part" not in printed and printed.endswith("1 result, and 12 more with a score of nothing.\n")
    assert "Part" in repo.run("search", query, "--explain").stdout


def test_what_names_no_commit_is_refused(repo, tmp_path):
    change(repo, "Start")
    for reference in ("0123abc", "--all", "HEAD:src"):
        with pytest.raises(NotFoundError):
            repo.store.show(reference)
    (tmp_path / "plain").mkdir()
    with pytest.raises(InvalidInputError, match="needs a git repository"):
        Repo(tmp_path / "plain").store.search("x", type="commit")
    assert Repo(tmp_path / "plain").run("search", "x").stdout.startswith("No results found.")


def test_promote_ties_a_memory_to_the_symbols_that_the_commit_changed(repo):
    code = "class Pool:\n    def size(self):\n        return 5\n\n    def name(self):\n        return 'a'\n"
    repo.write("src/pool.py", code)
    repo.commit("Start")
    repo.write("src/pool.py", code.replace("5", "20").replace("'a'", '"a"'))
    repo.write("tests/test_pool.py", "def test_size():\n    pass\n")
    commit = repo.commit(
        "Fix the pool's size\n\nFive ran dry.\n\nSigned-off-by: A <a@example.com>", "2021-03-04T10:00Z"
    )
    repo.git("mv", "src/pool.py", "src/db.py")
    repo.commit("Rename")
    memory = repo.store.promote(commit[:8]).memory
    assert (memory.title, memory.type, memory.body.strip()) == ("Fix the pool's size", "bugfix", "Five ran dry.")
    assert [tie.label for tie in memory.files] == ["src/db.py#Pool.size"]
    assert memory.created.year == 2021 and not repo.store.get(memory.id).stale
    assert repo.git("status", "--porcelain") == "?? memories/"
    with pytest.raises(InvalidInputError, match="is from this commit"):
        repo.store.promote(commit)
    assert [tie.label for tie in repo.store.promote("HEAD~2").memory.files] == ["src/db.py#Pool"]
