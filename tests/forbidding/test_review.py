"""Rules in a review."""

import pytest

JOBS, RULE = "app/jobs.py", "memories/sleep.md"


def broken(repo, **options):
    return [(each.path, each.line) for each in repo.store.review(**options).broken_rules]


def weakened(repo):
    return [(each.cause, each.places) for each in repo.store.review().weakened_rules]


def test_a_new_match_is_reported_in_every_format(shop, tmp_path, monkeypatch):
    shop.write("app/api.py", "# time.sleep(1)\ntime.sleep(2)\n")
    shop.replace("tools/wait.py", "60", "61")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    for form, place in [("terminal", "app/api.py:2"), ("markdown", "app/api.py:2"), ("github", "app/api.py,line=2")]:
        printed = shop.run("review", "--strict", "--format", form, status=1).stdout
        assert all(text in printed for text in ("broken-rule", place, "Never sleep in handlers", "It pins a worker."))
    (match,) = shop.json("review", "--severity", "high")["broken_rules"]
    assert (match["rule"], match["severity"], match["path"], match["line"]) == ("broken-rule", "high", "app/api.py", 2)
    assert (match["memory"]["id"], match["text"]) == ("nosleep", "time.sleep(2)")


@pytest.mark.parametrize("forbid", ["time.sleep($$$)", "text: time\\.sleep"])
@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("\n\n\nimport time\ndef poll(delay):\n    time.sleep(delay)\n", []),
        ("import time\ndef poll(delay):\n    if delay:\n        time.sleep(delay)\n", []),
        ("import time\n\n\ndef poll(delay):\n    time.sleep(\n        delay,\n    )\n    return 1\n", []),
        ("import time\n\n\ndef poll(pause):\n    time.sleep(pause)\n    return 1\n", []),
        ("import time\n\n\ndef poll(delay):\n    time.sleep(delay)\n    return 1\ntime.sleep(delay)\n", [7]),
        ("time.sleep(delay)\nimport time\n\n\ndef poll(delay):\n    time.sleep(delay)\n    return 1\n", [1]),
        ("time.sleep(9)\nimport time\n\n\ndef poll(delay):\n    return 1\n", [1]),
    ],
)
def test_old_matches_pass_and_only_the_added_one_is_named(shop, forbid, code, lines):
    shop.replace(RULE, "time.sleep($$$)", forbid)
    shop.write(JOBS, code)
    assert broken(shop) == [(JOBS, line) for line in lines]


def test_old_matches_may_move_between_files_but_not_into_the_scope_or_be_copied(shop):
    shop.git("mv", JOBS, "app/polling.py")
    assert broken(shop) == []
    shop.write("app/copy.py", shop.read("app/polling.py"))
    assert len(broken(shop)) == 1
    (shop.root / "app/copy.py").unlink()
    shop.git("mv", "tools/wait.py", "app")
    assert broken(shop) == [("app/wait.py", 3)]


def test_a_rule_may_follow_its_renamed_folder(shop):
    shop.git("mv", "app", "service")
    shop.replace(RULE, "[app]", "[service]")
    assert (broken(shop), weakened(shop)) == ([], [])


@pytest.mark.parametrize(
    "key", ["status: proposed", "status: archived", "status: deprecated", "confidence: contradicted"]
)
def test_only_a_memory_that_holds_enforces_and_its_end_is_shown(shop, key):
    shop.write("app/api.py", "time.sleep(2)\n")
    shop.replace(RULE, "files:", f"{key}\nfiles:")
    assert (broken(shop), weakened(shop)) == ([], [(key.split()[1], ())])
    assert shop.store.check().rules == () and shop.store.rule_matches("nosleep").state == key.split()[1]


def test_a_successor_ends_a_rule_unless_it_takes_the_pattern_over(shop):
    shop.write("app/api.py", "time.sleep(2)\n")
    new = shop.store.add("Sleep rarely", supersedes="nosleep", status="proposed").memory
    assert (len(broken(shop)), weakened(shop)) == (1, [])
    shop.store.edit(new.id, status="")
    assert (broken(shop), weakened(shop)) == ([], [("superseded", ())])
    shop.store.edit(new.id, forbid="time.sleep($$$)")
    assert (len(broken(shop)), weakened(shop)) == (1, [])


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"forbid": "time.sleep(1)"}, [("edited", ())]),
        ({"forbid_except": JOBS}, [("edited", (JOBS,))]),
        ({"forbid_except": "*.py"}, [("edited", ("*.py",))]),
        ({"files": JOBS}, [("edited", ("app",))]),
        ({"files": []}, []),
        ({"add_files": "tools", "forbid_text": "nap", "why": "It is slow."}, []),
    ],
)
def test_a_weakened_rule_is_shown(shop, edit, expected):
    shop.store.edit("nosleep", **edit)
    assert weakened(shop) == expected
    for form in ("terminal", "markdown"):
        assert ("is no longer forbidden" in shop.run("review", "--format", form).stdout) == bool(expected)


def test_a_deleted_rule_is_shown(shop):
    shop.store.remove("nosleep")
    assert [each["cause"] for each in shop.json("review")["weakened_rules"]] == ["deleted"]


def test_a_private_rule_binds_its_owner_and_stays_out_of_what_is_posted(shop):
    shop.store.add("I never print", private=True, forbid="print($$$)")
    shop.write("app/api.py", "print(1)\n")
    assert "I never print" in shop.run("review", "--strict").stdout
    assert "never print" not in shop.run("review", "--strict", "--format", "markdown").stdout
    assert broken(shop) == [] and "never print" not in shop.run("check").stdout


def test_a_file_that_cannot_be_checked_is_named(shop):
    shop.write("app/harmless.zig", "const a = 1;\n")
    review = shop.store.review()
    assert review.ok and "app/harmless.zig" in review.warnings[0]
    shop.write("app/main.zig", "time.sleep(1);\n")
    shop.write("app/big.py", "time.sleep(1)\n" + "#" * 2**20)
    shop.write("app/min.js", "time.sleep(1);" * 10_000)
    shop.write("app/huge.py", "#" * (10 * 2**20 + 1))
    shop.write("app/model.bin", b"\0" * (10 * 2**20 + 1))
    review = shop.store.review()
    assert not review.ok
    assert [each.partition(":")[0] for each in review.not_checked] == [
        "app/big.py",
        "app/huge.py",
        "app/main.zig",
        "app/min.js",
    ]
    assert "not checked: app/main.zig, app/harmless.zig: its language has no grammar" in shop.run("check").stdout


def test_a_quoted_line_has_no_secret(shop):
    secret = "ghp_" + "a1B2" * 9
    shop.write("app/api.py", f'time.sleep(wait("{secret}"))\n')
    assert shop.store.review().broken_rules[0].text == 'time.sleep(wait("[REDACTED]"))'


def test_an_empty_file_is_not_named_as_unchecked(shop):
    shop.write("app/py.typed", "")
    assert "py.typed" not in shop.run("check").stdout and not shop.store.review().warnings


def test_a_strict_review_names_every_cause_of_its_failure(shop):
    shop.store.add("Tools wait 60 seconds", files=["tools/wait.py:3"])
    base = shop.commit()
    shop.replace("tools/wait.py", "60", "61")
    shop.write("app/api.py", "time.sleep(2)\n")
    shop.write("app/main.zig", "time.sleep(1);\n")
    failure = shop.run("review", base, "--strict", status=1).stderr
    assert all(cause in failure for cause in ("breaks a rule", "does not update", "could not be checked"))
