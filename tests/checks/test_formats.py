import json

import pytest


@pytest.fixture
def alerts(shop, rule):
    written = shop.store.add("Revoking is final", files=["src/auth.py#revoke"])
    (shop.root / written.memory.path).rename(shop.root / "memories/odd, name.md")
    shop.commit()
    shop.replace("src/auth.py", "store.delete(token)", "store.delete(token)\n        audit(token)")
    return shop


def test_only_a_strict_check_fails_on_alerts_and_severity_narrows_it(alerts):
    assert [alerts.run("check", *more, status=None).returncode for more in ([], ["--strict"])] == [0, 1]
    assert alerts.json("check", "--strict", "--severity", "high")["findings"] == []
    alerts.replace("src/auth.py", "900", "3600")
    (finding,) = alerts.json("check", "--strict", "--severity", "high", status=1)["findings"]
    assert (finding["rule"], finding["severity"], finding["commit"]) == ("changed-value", "high", None)


def test_github_annotations(alerts):
    (line,) = alerts.run("check", "--format", "github").stdout.splitlines()
    assert line.startswith("::warning file=memories/odd%2C name.md,line=8,title=mdmem check%3A stale-tie::")


def test_sarif(alerts):
    log = json.loads(alerts.run("check", "--format", "sarif").stdout)
    (run,) = log["runs"]
    (result,) = run["results"]
    assert (log["version"], result["ruleId"], result["level"]) == ("2.1.0", "stale-tie", "note")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "stale-tie"
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("memories/odd%2C%20name.md", 8)


def test_sarif_has_what_code_scanning_needs_to_follow_a_finding(alerts):
    def run():
        return json.loads(alerts.run("check", "--format", "sarif").stdout)["runs"][0]

    before = run()
    assert all(rule["fullDescription"]["text"] and rule["help"]["text"] for rule in before["tool"]["driver"]["rules"])
    alerts.replace("memories/odd, name.md", "files:", "tags: [auth]\nfiles:")
    (old,), (new,) = before["results"], run()["results"]
    assert old["locations"] != new["locations"]
    assert old["partialFingerprints"] == new["partialFingerprints"] != {}


@pytest.mark.parametrize(("count", "shown", "more"), [(10, 10, False), (13, 9, True)])
def test_annotations_past_githubs_ten_are_counted_and_logged(repo, count, shown, more):
    for number in range(count):
        repo.note(f"n{number}", "Text", title="a: b")
    lines = repo.run("check", "--format", "github", status=1).stdout.splitlines()
    assert sum(line.startswith("::error file=") for line in lines) == shown
    assert any(line.startswith("::error title=mdmem::4 more errors") for line in lines) == more
    assert sum("frontmatter" in line and "memories/n" in line for line in lines) == count
