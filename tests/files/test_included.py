import subprocess

import pytest

from mdmem.model.errors import ConfigError


def settings(repo, include, exclude=()):
    repo.write(".mdmem.toml", f"[store]\ninclude = {list(include)}\nexclude = {list(exclude)}\n")


def paths(repo, query="", **options):
    return sorted(hit.memory.path for hit in repo.store.search(query, limit=100, **options))


def notes(repo, *names):
    for name in names:
        repo.write(name, f"Words about queues in {name}.\n")


@pytest.mark.parametrize(
    ("include", "exclude", "expected"),
    [
        (["**/adr-*.md"], [], ["a/b/adr-2.md", "adr-1.md"]),
        (["adr-*.md"], ["/adr-1.md"], ["a/b/adr-2.md"]),
        (["./*.md"], [], ["adr-1.md"]),
        (["pkg/*/docs"], ["drafts"], ["pkg/x/docs/a.md", "pkg/y/docs/b.md"]),
        (["pkg/{x,z}/docs/*.md"], [], ["pkg/x/docs/a.md"]),
        (["pkg"], ["**/y/**", "c.*"], ["pkg/x/docs/a.md"]),
    ],
)
def test_globs_choose_the_same_files_on_disk_and_in_a_commit(repo, include, exclude, expected):
    notes(repo, "adr-1.md", "a/b/adr-2.md", "a/x.md", "pkg/x/docs/a.md", "pkg/x/docs/drafts/c.md", "pkg/y/docs/b.md")
    settings(repo, include, exclude)
    repo.commit(date="2020-03-04T12:00:00Z")
    assert paths(repo) == paths(repo, at="HEAD") == expected
    assert {(hit.review, hit.memory.created.year) for hit in repo.store.list()} == {("merged", 2020)}


def test_history_and_review_follow_globs(repo):
    settings(repo, ["**/adr-*.md"], ["adr-0.md"])
    notes(repo, "a/adr-1.md", "a/adr-0.md", "a/other.md")
    repo.commit()
    assert paths(repo) == ["a/adr-1.md"]
    repo.git("switch", "-c", "work")
    repo.git("rm", "-r", "a")
    repo.write("b/adr-2.md", "# Something else altogether\n")
    repo.commit()
    assert [hit.memory.path for hit in repo.store.deep("queues", history=True)] == ["a/adr-1.md"]
    report = repo.run("review", "--json").stdout
    assert ("b/adr-2.md" in report, "a/adr-1.md" in report, "adr-0.md" in report) == (True, True, False)


def test_a_sparse_checkout_names_what_a_glob_cannot_see(repo):
    settings(repo, ["**/adr-*.md"])
    notes(repo, "a/adr-1.md", "b/adr-2.md")
    repo.commit()
    repo.git("sparse-checkout", "set", "a")
    assert paths(repo) == ["a/adr-1.md"]
    assert "git sparse-checkout add b" in repo.store.list().warnings[0]


@pytest.mark.parametrize("glob", ["../*.md", "*/../../*.md", "/etc/*.md", "{..,a}/*.md", ".git/*"])
def test_a_glob_cannot_leave_the_repository(repo, glob):
    settings(repo, [glob])
    with pytest.raises(ConfigError, match=r"store\.include"):
        repo.store.list()


def test_clutter_and_ignored_files_are_left_out_unless_named(repo):
    notes(repo, "v/a.md", "v/.trash/b.md", "v/node_modules/p/c.md", "v/out/d.md", "v/e.md", "memories/.trash/f.md")
    repo.write(".gitignore", "out/\ne.md\n")
    settings(repo, ["v"])
    assert paths(repo) == ["v/a.md"]
    repo.write(".gitignore", "out/\n")
    assert paths(repo) == ["v/a.md", "v/e.md"]
    settings(repo, ["v", "v/.trash", "v/out"])
    assert paths(repo) == ["v/.trash/b.md", "v/a.md", "v/e.md", "v/out/d.md"]
    repo.write(".gitignore", "v/*\n")
    settings(repo, ["v"])
    assert paths(repo) == ["v/a.md", "v/e.md"]


def test_a_glob_sees_new_files_and_starts_no_process_otherwise(repo, monkeypatch):
    settings(repo, ["**/adr-*.md"])
    notes(repo, "src/adr-1.md")
    repo.commit()
    repo.git("worktree", "add", "trees/one")
    assert paths(repo) == ["src/adr-1.md"]
    repo.write("src/deep/er/adr-2.md", "---\ndate: 2020-01-01\n---\nNew")
    repo.write("src/adr-1.md", "---\ndate: 2020-01-01\n---\nChanged")
    assert paths(repo) == ["src/adr-1.md", "src/deep/er/adr-2.md"]
    repo.write("src/code.py", "")
    monkeypatch.setattr(subprocess, "Popen", None)
    assert repo.store.index().unchanged == 2


def test_path_limits_a_search_to_where_memories_are_kept(repo):
    notes(repo, "memories/product/a.md", "memories/product-old/b.md", "memories/ops/deep/c.md")
    for typed in (
        "memories/product/",
        "product",
        "memories/product/a.md",
        "**/a.md",
        str(repo.root / "memories/product"),
    ):
        assert paths(repo, "queues", path=typed) == ["memories/product/a.md"]
    assert paths(repo, "queues path:deep") == ["memories/ops/deep/c.md"]
    assert paths(repo, "queues NOT path:memories/product*") == ["memories/ops/deep/c.md"]
