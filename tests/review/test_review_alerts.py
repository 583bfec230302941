"""What a reviewer is shown of alerts, confirmations and conflicts."""

import pytest

from tests.review.test_review import counts, on_main


def test_high_alerts_come_first_grouped_by_cause_and_can_be_asked_for_alone(shop, rule):
    on_main(shop, "A deletion is final", files=["src/auth.py#revoke"])
    on_main(shop, "Lifetimes", "Phones sleep. A token lasts 900 seconds. That is enough.", files=["src/auth.py#issue"])
    shop.replace("src/auth.py", "store.delete(token)", "store.delete(token)\n        audit(token)")
    assert shop.run("review", "--strict", "--severity", "high").returncode == 0
    shop.replace("src/auth.py", "900", "3600")
    commit = shop.commit("Longer tokens")
    stale = shop.json("review")["stale"]
    assert [each["severity"] for each in stale] == ["high", "high", "low"]
    (alert,) = next(each for each in stale if each["title"] == "Lifetimes")["alerts"]
    assert (alert["rule"], alert["commit"]) == ("changed-value", commit)
    assert alert["claim"] == "A token lasts 900 seconds."
    text = shop.run("review", "--strict", "--severity", "high", status=1).stdout
    assert text.count(f'src/auth.py#Tokens.issue (changed), by {commit[:7]} "Longer tokens"') == 1
    assert (text.count("+ 3600"), "A deletion" in text) == (1, False)


def test_a_cosmetic_change_passes(shop, rule):
    shop.replace("src/auth.py", "def issue(self, user):", "def issue(self, user: str) -> str:  # signs")
    assert counts(shop) == {"standing": 1}
    assert shop.store.review().standing[0].alerts == ()


@pytest.mark.parametrize("length", [30, 400])
def test_a_long_diff_is_cut_around_the_lines_that_matter(shop, rule, length):
    def code(verb, seconds):
        return "def run():\n" + "".join(f"    {verb}_{n}()\n" for n in range(length)) + f"    sleep({seconds})\n"

    shop.write("job.py", code("start", 900))
    on_main(shop, "The job waits 900 seconds", files=["job.py#run"])
    shop.write("job.py", code("begin", 60))
    for form in ("terminal", "markdown"):
        text = shop.run("review", "--format", form).stdout
        assert ("-    sleep(900)" in text, "+    sleep(60)" in text, "start_3()" in text) == (True, True, False)


def test_a_name_that_the_change_removes_is_an_alert_with_no_tie(shop, rule):
    on_main(shop, "Logging out", "Call `Tokens.revoke` first. Then clear the cookie.")
    shop.replace("src/auth.py", "def revoke(", "def withdraw(")
    (explained,) = shop.store.review().alerts
    assert (explained.alert.rule, explained.claim) == ("dead-mention", "Call `Tokens.revoke` first.")
    assert "-    def revoke(self, token):" in explained.diff
    assert counts(shop) == {"stale": 1, "standing": 1}


def test_correcting_the_text_with_the_code_passes_and_fixing_a_typo_does_not(shop, rule):
    shop.replace("src/auth.py", "900", "3600")
    shop.store.edit(rule.id, body="Refresh tokens hold the session.")
    assert counts(shop) == {"stale": 1, "changes": 1}
    shop.store.edit(rule.id, title="Tokens expire after an hour")
    assert counts(shop) == {"changes": 1}


def test_a_confirmation_shows_the_claim_beside_the_diff_that_it_accepts(shop, rule):
    shop.replace("src/auth.py", "900", "3600")
    shop.store.confirm(rule.id)
    for form in ("terminal", "markdown"):
        text = shop.run("review", "--strict", "--format", form).stdout
        assert "Refresh tokens carry the session." in text
        assert "+        expires = time.time() + 3600" in text


def test_a_standing_decision_that_was_stale_before_is_marked(shop, rule):
    shop.replace("src/auth.py", "900", "3600")
    shop.git("branch", "-f", "main", shop.commit())
    shop.replace("src/auth.py", "delete", "drop")
    assert f"{rule.title} (decision, {rule.id}) [stale]" in shop.run("review", "--strict").stdout
    assert shop.json("review")["standing"][0]["stale"]


def test_an_edit_to_a_superseded_memory_is_pointed_out(shop, rule):
    successor = on_main(shop, "An hour", supersedes=rule.id)
    shop.store.edit(rule.id, append="Phones too.")
    assert [each.id for each in shop.store.review().changes[0].superseded_by] == [successor.id]
    assert "already superseded, so readers are sent to An hour" in shop.run("review").stdout


def test_a_conflict_is_shown_and_fails_nothing(shop, rule):
    old = on_main(shop, "Retry payment calls three times", "The gateway drops requests.")
    new = shop.store.add("Never retry payment calls", "Customers were billed twice.").memory
    assert f"possible conflict with {old.title}" in shop.run("review", "--strict").stdout
    report = shop.store.check(strict=True)
    assert (report.ok, [each.rule for each in report.findings]) == (True, ["possible-conflict"])
    hit = shop.store.get(new.id)
    assert (hit.stale, [(each.rule, each.subject) for each in hit.alerts]) == (False, [("possible-conflict", old.id)])
    shop.store.dismiss(old.id, "possible-conflict", new.id)
    assert shop.store.get(new.id).alerts == ()
