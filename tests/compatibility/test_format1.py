"""A store that format 1 wrote opens whole. The expectations here never change."""

import pytest

from tests.compatibility.stores import lay_out


@pytest.fixture
def store(repo):
    return lay_out(repo).store


def test_every_memory_is_read_with_no_warning_and_no_change(repo, store):
    found = store.list(all=True, sort="oldest")
    assert [(hit.memory.title, hit.memory.type, hit.review) for hit in found] == [
        ("1. Use one queue", "decision", "merged"),
        ("Access tokens last a day", "decision", "merged"),
        ("Deploy on Fridays", "note", "merged"),
        ("Access tokens expire after 15 minutes", "decision", "merged"),
        ("Größe des Pools 连接池", "runbook", "merged"),
        ("Small commits", "note", "private"),
    ]
    assert (found.warnings, repo.run("check", "--strict").returncode, repo.git("status", "--porcelain")) == ((), 0, "")


def test_every_key_keeps_its_meaning(store):
    expected = {
        "created": "2026-03-02T14:05:12+01:00",
        "description": "Short tokens: see #12",
        "tags": ["auth", "jwt"],
        "domain": "backend/auth",
        "project": "accounts",
        "source": "claude-code",
        "session": "s-17",
        "confidence": "confirmed",
        "pinned": True,
        "stale_after": "2099-01-01",
        "supersedes": ["tokensforday"],
        "why": "A leaked token stayed usable.",
        "impact": "Clients refresh on a 401.",
        "extra": {"owner": "platform"},
    }
    read = store.get("tokens15mins").to_dict(full=True)
    assert {key: read[key] for key in expected} == expected
    assert store.get("tokensforday").succeeded_by == ("tokens15mins",)
    assert store.restore("fridaydeploy").memory.status == "accepted"


def test_an_id_made_from_a_path_stays_the_same(store):
    assert store.get("docs/adr/0001-use-one-queue.md").memory.id == "szjsf8n08v5c"


def test_stored_fingerprints_still_tell_unchanged_code_from_changed(repo, store):
    def states():
        return [tie.state for hit in store.show("tokens15mins", "poolsizerule", "privatehabit") for tie in hit.ties]

    assert states() == ["unchanged"] * 5
    repo.write("src/auth.py", repo.read("src/auth.py").replace("15", "30"))
    repo.write("deploy/app.yaml", repo.read("deploy/app.yaml").replace("20", "40"))
    assert states() == ["changed", "unchanged", "changed", "changed", "changed"]


def test_a_session_extract_is_found_with_its_prompts(store):
    (session,) = store.deep("cursor")
    assert (session.memory.session, session.memory.source) == ("0b9c1d2e", "claude-code")
    assert [hit.memory.title for hit in store.search("dry", type="prompt")] == ["Why does the pool run dry?"]
