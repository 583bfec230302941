import os

import pytest

TOKEN = "ghp" + "_" + "q7Zk2Lw9Xb4Nc8Vd1Rf6Tg3Yh5Uj0Pm4Ae8Bc"[:36]
CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> feature"


def found(repo):
    return [(each.path.rpartition("/")[2], each.line, each.level, each.rule) for each in repo.store.check().findings]


def test_a_sound_store_passes_and_is_left_alone(shop, rule):
    shop.store.add("Tokens last an hour", f"Replaces {rule.uri}.", supersedes=rule.id, files=["app.yaml:2-4", "src"])
    shop.note("plain", "Heading\n=======\n\nNo frontmatter at all.")
    shop.commit()
    report = shop.store.check(strict=True, fix=True)
    assert (report.ok, report.checked, report.findings, report.fixed) == (True, 3, (), ())
    assert shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("text", "line", "rule"),
    [
        ("---\ntype: note\ntitle: Cache: eviction rules\n---\nText\n", 3, "frontmatter"),
        ("---\ntitle: Never closed\ntags: [a]\n\nText\n", 1, "frontmatter"),
        (f"# Rule\n\n{CONFLICT}\n", 3, "conflict"),
        (f"# Rule\n\n{CONFLICT}\n".replace("\n", "\r\n"), 3, "conflict"),
        (f"# Rule\n\n```python\n{CONFLICT}\n```\n", 4, "conflict"),
        ("# Rule\n\nhalf resolved\n>>>>>>> feature\n", 4, "conflict"),
        ("---\ntitle: A\n<<<<<<< HEAD\ntype: a\n=======\ntype: b\n>>>>>>> x\n---\n", 3, "conflict"),
        (f"---\ntitle: Use {TOKEN}\n---\n", 2, "secret"),
        (f"---\ntitle: A\ntags: [{TOKEN}]\n---\n", 3, "secret"),
        (f"# Rule\n\nUse\n{TOKEN}\n".encode("utf-16"), 4, "secret"),
        ("---\ntitle: A\nsupersedes:\n  - k7m2q9xw4bte\n---\n", 4, "dangling-supersedes"),
        ("---\nid: aaaaaaaaaaaa\nsupersedes: aaaaaaaaaaaa\n---\n", 3, "cyclic-supersedes"),
        pytest.param("x" * (1024 * 1024 + 1), 1, "unreadable", id="too large"),
    ],
)
def test_an_error_is_reported_once_with_its_line(repo, text, line, rule):
    repo.write("memories/a.md", text)
    assert found(repo) == [("a.md", line, "error", rule)]
    report = repo.store.check()
    assert not report.ok
    assert TOKEN not in str(report.to_dict())


def test_a_quoted_conflict_is_no_conflict(repo):
    repo.note("merging", f"# How to merge\n\n```text\n{CONFLICT}\n```")
    assert found(repo) == []


def test_a_copied_file_is_a_duplicate_id(repo):
    repo.note("a", "Queues", title="One", id="k7m2q9xw4bte")
    repo.note("b", "Caches", id="K7M2Q9XW4BTE")
    assert found(repo) == [("a.md", 3, "error", "duplicate-id"), ("b.md", 2, "error", "duplicate-id")]


def test_each_member_of_a_cycle_is_named(repo):
    for name, old in zip("abc", "bca", strict=True):
        repo.note(name, name, id=name * 12, supersedes=old * 12)
    assert found(repo) == [(f"{name}.md", 3, "error", "cyclic-supersedes") for name in "abc"]


@pytest.mark.parametrize("remedy", ["archive", "supersede"])
def test_two_branches_that_replace_one_memory_merge_cleanly_and_are_reported(shop, rule, remedy):
    ours = shop.store.add("Tokens last an hour", supersedes=rule.id).memory
    shop.commit()
    shop.git("switch", "-q", "main")
    theirs = shop.store.add("Sessions live in cookies", supersedes=rule.id).memory
    shop.commit()
    shop.git("merge", "-q", "--no-edit", "feature")
    findings = shop.store.check().findings
    assert {(each.path, each.level, each.rule) for each in findings} == {
        (memory.path, "error", "forked-supersedes") for memory in (ours, theirs)
    }
    if remedy == "archive":
        shop.store.archive(theirs.id)
    else:
        shop.store.edit(ours.id, supersedes=[rule.id, theirs.id])
    assert shop.store.check(strict=True).ok


@pytest.mark.skipif(os.name == "nt", reason="these names cannot be made there")
@pytest.mark.parametrize(
    "name", ['Why "v2"?', "a:b", "nul", "COM1.notes", "dot./a", "a\\b", f"{'d' * 120}/{'n' * 120}"]
)
def test_names_that_break_on_windows(repo, name):
    repo.note(name, "Text")
    repo.note("console", "Fine")
    repo.store.add('Why "v2"? A/B: results')
    assert [(each.path, each.rule) for each in repo.store.check().findings] == [(f"memories/{name}.md", "name")]


def test_names_that_differ_only_in_case(repo):
    if repo.note("Rule", "Queues").with_name("rule.md").exists():
        pytest.skip("this file system ignores case")
    repo.note("rule", "Caches")
    assert found(repo) == [("rule.md", 1, "error", "name")]


def test_warnings_fail_only_when_strict(shop, rule):
    shop.replace("src/auth.py", "900", "3600")
    (finding,) = shop.store.check().findings
    assert (finding.level, finding.rule) == ("warning", "changed-value")
    assert "15 minutes" in shop.read(rule.path).split("\n")[finding.line - 1]
    assert f"mdmem confirm {rule.id}" in finding.message
    assert (shop.store.check().ok, shop.store.check(strict=True).ok) == (True, False)


@pytest.mark.parametrize("retire", ["archive", "supersede"])
def test_a_retired_memory_may_be_stale(shop, rule, retire):
    shop.replace("src/auth.py", "900", "3600")
    shop.store.archive(rule.id) if retire == "archive" else shop.store.add("An hour", supersedes=rule.id)
    assert found(shop) == []


def test_an_expired_memory_and_a_tie_with_no_hash_are_warnings(shop):
    shop.note("old", "Freeze", stale_after="2001-01-01")
    shop.note("later", "Thaw", stale_after="2999-01-01")
    shop.note("unstamped", "Issue", files="[{path: src/auth.py, symbol: Tokens.issue}]")
    assert found(shop) == [("old.md", 2, "warning", "expired"), ("unstamped.md", 2, "warning", "stale-tie")]


def test_each_repeat_of_a_rule_is_a_near_duplicate(repo):
    body = "Jobs go through the SQS queue, because workers restart during deploys and lose work held in memory."
    for day in (1, 2, 3):
        repo.note(f"copy{day}", body + " Really." * (day == 3), title="Use the queue", created=f"2026-01-0{day}")
    repo.note("other", "Invoices are rendered by a worker that reads the queue.", title="Invoices")
    assert found(repo) == [(f"copy{day}.md", 1, "warning", "near-duplicate") for day in (2, 3)]


def test_links_between_memories(repo):
    repo.note("target", "Here", id="k7m2q9xw4bte", title="The target")
    sound = "[a](target.md#why) mdmem://k7m2q9 [[The target]] [b](https://example.com/x.md) `[c](code.md)` [d](../x.py)"
    repo.note("sub/source", "[a](../target.md)\n[gone](gone.md)\nmdmem://zzzzzzzzzzzz\n[[Nowhere]]\n```\n[[x]]\n```")
    repo.note("sound", sound)
    assert found(repo) == [("source.md", line, "warning", "broken-link") for line in (2, 3, 4)]


def test_private_memories_change_no_verdict(shop, rule):
    private = shop.store.add("Mine", files=["src/auth.py#revoke"], private=True).memory
    shop.replace("src/auth.py", "delete", "drop")
    assert found(shop) == []
    shop.note("shared", "Text", supersedes=private.id)
    assert found(shop) == [("shared.md", 2, "error", "dangling-supersedes")]


def test_included_files_are_held_only_to_what_applies(shop):
    shop.write(".mdmem.toml", '[store]\ninclude = ["docs"]\n')
    same = "---\nid: intro\nfiles: [logo.png]\n---\n# Introduction\n\nThe shop sells tea. See [[the rest]].\n"
    for name in ("one", "aux"):
        shop.write(f"docs/{name}.md", same)
    shop.write("docs/unstamped.md", "---\nfiles: [{path: src/auth.py, symbol: Tokens.issue}]\n---\n")
    assert found(shop) == []
    shop.write("docs/broken.md", "---\ntitle: a: b\n---\n")
    shop.write("docs/leak.md", TOKEN)
    shop.write("docs/tied.md", "---\nfiles: [{path: src/auth.py, symbol: Tokens.issue, hash: abc}]\n---\n")
    assert found(shop) == [
        ("broken.md", 2, "warning", "frontmatter"),
        ("leak.md", 1, "error", "secret"),
        ("tied.md", 2, "warning", "stale-tie"),
    ]
    assert "confirm" not in shop.store.check().findings[-1].message


def test_fix_rewrites_the_paths_of_moved_code_and_nothing_else(shop, rule):
    place = shop.store.add("Handlers", files=["src/api/**", "app.yaml"]).memory
    shop.commit()
    before = {memory.path: shop.read(memory.path) for memory in (rule, place)}
    shop.git("mv", "src", "lib")
    shop.replace("lib/auth.py", "900", "3600")
    assert len(shop.store.check().findings) == 2
    report = shop.store.check(fix=True)
    assert {(fix.old, fix.new) for fix in report.fixed} == {
        ("src/auth.py", "lib/auth.py"),
        ("src/api/**", "lib/api/**"),
    }
    assert {path: shop.read(path) for path in before} == {
        path: text.replace("src/", "lib/") for path, text in before.items()
    }
    assert [(each.path, "has changed" in each.message) for each in report.findings] == [(rule.path, True)]


def test_fix_leaves_a_broken_file_untouched(shop):
    file = shop.note("a", "Text", files="[app.yaml]", title="a: b")
    before = file.read_bytes()
    shop.git("mv", "app.yaml", "shop.yaml")
    report = shop.store.check(fix=True)
    assert (report.fixed, file.read_bytes()) == ((), before)
    assert "memories/a.md was not fixed" in report.warnings[0]


def test_a_problem_is_judged_by_its_kind_whatever_its_message_quotes(repo):
    repo.write("memories/a.md", "---\ncreated: it holds a merge conflict\n---\nText\n")
    assert found(repo) == [("a.md", 2, "warning", "frontmatter")]
    assert list(repo.store.status().to_dict()["problems"][0]) == ["path", "line", "message"]


@pytest.mark.parametrize(("symbol", "rules"), [("revoke", []), ("issue", ["near-duplicate"])])
def test_findings_of_one_form_about_other_code_are_no_duplicates(shop, symbol, rules):
    body = "It reads the shared token table without a lock, so call it from the main worker thread."
    shop.store.add("Issuing is not thread safe", body, files=["src/auth.py#issue"])
    shop.store.add("Revoking is not thread safe", body, files=[f"src/auth.py#{symbol}"])
    assert [finding.rule for finding in shop.store.check().findings] == rules


def test_a_run_outside_the_folder_of_the_store_says_so(repo):
    repo.write("service/.mdmem.toml", "format = 1\n")
    repo.write("service/memories/a.md", "# Rule\n")
    repo.commit()
    for command in ("check", "review"):
        assert "in the folder of service/.mdmem.toml" in repo.run(command).stderr
        assert "no store" not in repo.run("-C", "service", command).stderr
