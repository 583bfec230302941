"""The alerts of stored ties, as searches and checks give them."""

import subprocess
import sys

import pytest

from mdmem.git.repo import Repo
from mdmem.render.hits import tie_text

AUTH = "def ttl():\n    return 900\n\n\ndef issue(user):\n    return sign(user, ttl())\n"


@pytest.fixture
def code(repo):
    repo.write("auth.py", AUTH)
    repo.write("app.json", '{"server": {"timeout": 30, "port": 8080}}\n')
    repo.commit()
    return repo


def remember(repo, tie, title="Tokens live 900 seconds", **options):
    memory = repo.store.add(title, files=[tie], **options).memory
    repo.commit("Remember")
    return memory


def hit(repo):
    """Which must be the same from a warm cache."""
    (cold,), (warm,) = repo.store.search("tokens").hits, repo.store.search("tokens").hits
    assert (cold.ties, cold.alerts) == (warm.ties, warm.alerts)
    return cold


def outcome(repo):
    found = hit(repo)
    alerts = [alert for alert in found.alerts if alert.rule != "dead-mention"]
    return found.ties[0].state, *((alert.severity, alert.commit) for alert in alerts)


def test_a_changed_value_names_its_claim_and_its_commit(code):
    memory = remember(code, "auth.py#ttl")
    code.replace("auth.py", "ttl():", "ttl(now=None):")
    first = code.commit()
    assert outcome(code) == ("changed", ("low", first))
    code.replace("auth.py", "900", "24 * 60 * 60")
    assert outcome(code) == ("changed", ("high", None))
    cause = code.commit()
    code.replace("auth.py", "now=None", "now=None, leeway=None")
    code.commit()
    (alert,) = hit(code).alerts
    assert (alert.rule, alert.commit) == ("changed-value", cause)
    assert alert.message == "says 900 seconds; `ttl` now returns 86400"
    assert code.read(memory.path).split("\n")[alert.line - 1][alert.column - 1 :].startswith("900")
    assert [(each.rule, each.line) for each in code.store.check().findings] == [("changed-value", alert.line)]


def test_a_cosmetic_change_is_calm(code):
    remember(code, "auth.py#ttl")
    code.replace("auth.py", "ttl():", "ttl() -> int:  # seconds")
    found = hit(code)
    assert not found.stale
    assert found.to_dict()["files"][0].items() >= {"state": "changed", "cosmetic": True}.items()
    assert tie_text(found.ties[0]) == "auth.py#ttl (cosmetic change)"
    assert not code.store.check().findings


def test_gone_is_high_and_renamed_or_moved_is_low(code):
    remember(code, "auth.py#ttl")
    code.git("mv", "auth.py", "tokens.py")
    moved = code.commit()
    assert outcome(code) == ("moved", ("low", moved))
    code.replace("tokens.py", "900", "60")
    edited = code.commit()
    assert outcome(code) == ("changed", ("high", edited))
    code.git("reset", "--hard", f"{moved}~")
    code.replace("auth.py", "ttl", "lifetime")
    renamed = code.commit()
    assert outcome(code) == ("missing", ("low", renamed))
    assert hit(code).alerts[0].replacement == "auth.py#lifetime"
    code.replace("auth.py", "return 900", "return settings.life")
    assert outcome(code) == ("missing", ("high", renamed))


def test_the_old_code_is_found_under_an_earlier_name(code):
    memory = remember(code, "auth.py#ttl")
    code.git("mv", "auth.py", "tokens.py")
    code.replace("tokens.py", "900", "901")
    code.replace(memory.path, "auth.py", "tokens.py")
    cause = code.commit()
    assert outcome(code) == ("changed", ("high", cause))


def test_without_the_old_code_the_alert_is_low_and_says_so(code, tmp_path):
    remember(code, "auth.py#ttl")
    code.replace("auth.py", "900", "60")
    code.commit()
    shallow = code.clone(tmp_path / "shallow", "--depth=1")
    (alert,) = hit(shallow).alerts
    assert alert.severity == "low"
    assert "could not be compared" in alert.message
    shallow.git("fetch", "--unshallow")
    assert hit(shallow).alerts[0].severity == "high"


def test_a_key_is_apart_from_its_line_and_from_its_twins(code):
    code.write("prod.json", code.read("app.json"))
    remember(code, "app.json#server.timeout", "Tokens are fetched within 30 s")
    code.replace("app.json", "8080", "30")
    assert outcome(code) == ("unchanged",)
    code.replace("app.json", '"timeout": 30, ', "")
    gone = code.commit()
    assert outcome(code) == ("missing", ("high", gone))
    code.write("server.json", '{"server": {"timeout": 30}}')
    code.git("add", "-A")
    code.git("commit", "-q", "--amend", "--no-edit")
    assert hit(code).ties[0].moved_to == "server.json"


def test_a_whole_file_dates_from_the_memory_until_it_is_confirmed(code):
    memory = remember(code, "auth.py", "Tokens come from `issue`", confidence="confirmed")
    assert outcome(code) == ("unchanged",)
    code.replace("auth.py", "900", "60")
    code.commit()
    assert outcome(code) == ("changed",)
    code.replace("auth.py", "issue", "grant")
    cause = code.commit()
    assert outcome(code) == ("changed", ("high", cause))
    assert code.store.confirm(memory.id).results[0].changed
    assert outcome(code) == ("unchanged",)
    code.commit()
    code.write("auth.py", "class Vault:\n    key = load()\n")
    assert outcome(code) == ("changed", ("low", None))


def test_a_private_memory_dates_from_its_file(code):
    code.store.add("Tokens live 900 seconds", files=["auth.py"], private=True)
    assert outcome(code) == ("unchanged",)
    code.replace("auth.py", "900", "60")
    assert outcome(code) == ("changed", ("high", None))


def test_a_symbol_without_a_hash_is_compared_too(code):
    code.note("ttl", title="Tokens live 15 minutes", files="[auth.py#ttl]")
    code.commit()
    code.replace("auth.py", "900", "60")
    cause = code.commit()
    assert outcome(code) == ("changed", ("high", cause))


def test_what_time_did_not_reach_is_pending(code, monkeypatch):
    remember(code, "auth.py#ttl")
    code.replace("auth.py", "900", "60")
    monkeypatch.setattr("mdmem.alerts.engine.QUICK_SECONDS", 0)
    results = code.store.search("tokens")
    assert results.hits[0].alerts[0].severity == "low"
    assert "pending" in results.warnings[0]
    code.store.check()
    assert hit(code).alerts[0].severity == "high"


def test_a_warm_search_starts_no_process_and_imports_no_parser(code):
    code.store.add("Tokens live 900 seconds", files=["auth.py#ttl", "app.json"])
    code.commit()
    code.replace("auth.py", "900", "60")
    code.replace("app.json", "30", "31")
    script = (
        "import sys, mdmem; mdmem.Store.open().search('tokens'); print({'tree_sitter', 'subprocess'} & {*sys.modules})"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script], cwd=code.root, text=True) for _ in range(3)]
    assert runs[0] != runs[-1] == "set()\n"


def test_git_is_asked_about_all_ties_at_once(code, monkeypatch):
    for n in range(60):
        code.write(f"src/m{n}.py", f"def a{n}():\n    return {n + 100}\n\ndef b{n}():\n    return {n}, {n}, {n}\n")
    code.store.add("Tokens", files=[f"src/m{n}.py#{name}{n}" for n in range(60) for name in "ab"])
    code.commit()
    for n in range(60):
        code.replace(f"src/m{n}.py", f"{n + 100}\n\ndef b", f"{n + 200}\n\ndef c")
    code.commit()
    calls, run = [], Repo.run
    monkeypatch.setattr(Repo, "run", lambda *arguments, **options: calls.append(1) or run(*arguments, **options))
    assert len(code.store.check().findings) == 120
    assert len(calls) < 20


def test_a_whole_file_that_time_did_not_reach_is_not_called_unchanged(code, monkeypatch):
    remember(code, "auth.py")
    code.replace("auth.py", "900", "60")
    monkeypatch.setattr("mdmem.alerts.engine.QUICK_SECONDS", 0)
    found = code.store.search("tokens")
    assert "pending" in found.warnings[0]
    assert [tie["state"] for tie in found.hits[0].to_dict()["files"]] == ["not checked"]


def test_a_large_file_that_is_tied_whole_is_not_parsed(code, monkeypatch):
    code.write("auth.py", AUTH + "".join(f"RATE_{number} = {number}\n" for number in range(30_000)))
    remember(code, "auth.py")
    code.replace("auth.py", "RATE_7 = 7", "RATE_7 = 8")
    monkeypatch.setattr("mdmem.code.syntax.parse", lambda *_: pytest.fail("the file was parsed"))
    assert code.store.check().findings == ()
    assert [tie["state"] for tie in code.json("list")["results"][0]["files"]] == ["changed"]


def test_a_large_file_is_left_to_check_whose_comparison_outlasts_other_commits(code):
    code.write("auth.py", AUTH + "".join(f"RATE_{number} = {number}\n" for number in range(30_000)))
    remember(code, "auth.py")
    code.replace("auth.py", "RATE_7 = 7", "RATE_7 = 8")
    code.commit()
    assert code.store.list().hits[0].ties[0].state == "not checked"
    code.store.check()
    code.write("other.py", "LIMIT = 3\n")
    code.commit()
    found = code.store.list()
    assert (found.hits[0].ties[0].state, found.warnings) == ("changed", ())
