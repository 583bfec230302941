import pytest
from mcp import MCPError

from tests.agents.server.client import CLIENT_NAME, Process
from tests.agents.server.test_tools import AUTH, ISSUE
from tests.support import Repo


@pytest.fixture
def shop(repo):
    repo.write("src/auth.py", f"{AUTH}\n    def revoke(self):\n        return 0\n")
    repo.commit()
    return repo


def test_frontmatter_at_the_start_of_a_body_is_applied(agent, shop):
    header = f"title: Another\ntype: decision\n# checked\ntags: [auth]\npinned: true\nticket: A-1\nfiles: [{ISSUE}]"
    reply = agent("save", title="Tokens expire", body=f"---\n{header}\n---\n\nOne leaked.", tags=["jwt"])
    (hit,) = shop.store.list()
    memory = hit.memory
    assert (memory.title, memory.type, memory.tags) == ("Tokens expire", "decision", ("jwt", "auth"))
    assert memory.pinned and memory.extra == {"ticket": "A-1"} and memory.files[0].hash
    assert memory.body == "One leaked.\n\n<!-- # checked -->\n" and "`title` in the text's frontmatter" in reply
    agent("update", id=memory.id, body="---\ndomain: backend\n---\nTwo leaked.")
    memory = shop.store.get(memory.id).memory
    assert (memory.domain, memory.body) == ("backend", "Two leaked.\n")


def test_such_frontmatter_may_be_private_broken_or_just_text(agent, shop):
    assert shop.store.get(agent.save("Mine", body="---\nprivate: true\n---\nA habit.")).memory.private
    assert "cannot be read" in agent.error("save", title="Broken", body="---\ntype: note\ntags: [a\n---\nText")
    manifest = "---\nkind: Pod\n---\nis how a manifest starts.\n"
    assert shop.store.get(agent.save("Manifests", body=manifest)).memory.body == manifest


@pytest.mark.parametrize("is_absolute", [False, True])
def test_a_memory_goes_to_the_worktree_of_its_code(agent, shop, is_absolute):
    shop.write(".git/info/exclude", ".claude/\n")
    shop.git("worktree", "add", "-q", ".claude/worktrees/w1")
    worktree = Repo(shop.root / ".claude/worktrees/w1")
    tie = f"{worktree.root if is_absolute else '.claude/worktrees/w1'}/{ISSUE}"
    assert "saved in the worktree .claude/worktrees/w1" in agent("save", title="Tokens expire", files=[tie])
    (hit,) = worktree.store.list()
    assert [each.label for each in hit.memory.files] == [ISSUE] and shop.titles() == []
    assert "another worktree" in agent.error("update", id=agent.save("In main"), add_files=[tie])


def test_the_symbols_that_the_session_changed_are_proposed(shop):
    with Process(shop) as server:
        assert "symbols" not in server("save", title="Nothing has changed")
        shop.replace("src/auth.py", "15", "5")
        shop.commit()
        assert f'add_files=["{ISSUE}"]' in server("save", title="A leak was contained")
        assert "symbols" not in server("save", title="Audits are yearly", files=[ISSUE])
        shop.write("src/cart.py", "".join(f"def {name}():\n    pass\n" for name in ("load", "total_price", "clear")))
        assert 'add_files=["src/cart.py#total_price"]' in server("save", title="The total price includes VAT")
        assert "symbols" not in server("save", title="Deploys run on Fridays")


def test_changes_from_before_the_session_count_only_until_it_makes_its_own(shop):
    shop.write("settings.json", '{"token": {"issue": 1}}')
    with Process(shop) as server:
        assert "settings.json#token.issue" in server("save", title="We issue a token")
        shop.replace("src/auth.py", "15", "5")
        assert f'add_files=["{ISSUE}"]' in server("save", title="Tokens that we issue expire")


def test_a_duplicate_and_a_conflict_are_named_with_what_to_do(agent, shop):
    first = agent.save("Access tokens expire after 15 minutes")
    assert f"Possible conflict with mdmem://{first}" in agent("save", title="Access tokens expire after 5 minutes")
    again = agent("save", title="Access tokens expire after 15 minutes")
    assert f"Similar to mdmem://{first}" in again and "archive=true" in again


def test_an_agents_confirm_is_an_agents_in_review_until_a_person_confirms(agent, shop):
    saved = shop.store.add("Tokens expire", files=[ISSUE]).memory.id
    shop.commit()
    shop.git("switch", "-qc", "change")
    shop.replace("src/auth.py", "15", "5")
    agent("update", id=saved, confirm=True)
    shop.commit()
    (change,) = shop.store.review().to_dict()["changes"]
    assert (change["action"], change["confirmed_by"]) == ("confirmed", CLIENT_NAME)
    assert f"confirmed by an agent ({CLIENT_NAME}), committed by Test Author" in agent("review")
    shop.store.confirm(saved)
    assert agent("update", id=saved, confirm=True).startswith("Unchanged")
    (change,) = shop.store.review().changes
    assert (change.action, change.confirmed_by) == ("confirmed", None)


def test_a_confirm_in_an_agents_shell_is_the_agents(shop):
    saved = shop.store.add("Tokens expire", files=[ISSUE]).memory.id
    shop.run("confirm", saved, env={"CODEX_THREAD_ID": "t1"})
    assert "confirmed by an agent (codex)" in shop.run("review").stdout
    shop.run("confirm", saved)
    assert "by an agent" not in shop.run("review").stdout


def test_an_agent_that_sets_the_confidence_is_named_too(agent, shop):
    agent("update", id=agent.save("Tokens expire"), confidence="confirmed")
    assert f"added, and confirmed by an agent ({CLIENT_NAME}), not committed" in agent("review")


def test_the_prompts(either, shop):
    def prompt(name, **arguments):
        (message,) = either.portal.call(either.client.get_prompt, name, arguments).messages
        return message.content.text

    listed = either.portal.call(either.client.list_prompts).prompts
    assert [each.name for each in listed] == ["record-decision", "triage-alerts", "propose-rules", "audit-notes"]
    assert prompt("record-decision", decision="Use {SQS}").endswith("The decision: Use {SQS}")
    assert prompt("record-decision", decision="Use").endswith("the first word that I typed of it: Use")
    assert "no alerts" in prompt("triage-alerts")
    shop.store.add("Tokens last 15 minutes", files=[ISSUE])
    shop.commit()
    shop.replace("src/auth.py", "15", "5")
    assert all(text in prompt("triage-alerts") for text in ("Tokens last 15 minutes", "+        return 5", "confirm"))
    for name, arguments in (("nothing", {}), ("triage-alerts", {"severity": "worst"})):
        with pytest.raises(MCPError, match=r"prompts are|Use one of"):
            prompt(name, **arguments)


@pytest.mark.parametrize(("client", "name"), [("codex-mcp-client", "codex"), ("gemini-cli-mcp-client", "gemini")])
def test_a_clients_memories_are_found_by_the_agents_name(repo, client, name):
    repo.note("a", title="Its own", source=client)
    repo.note("b", title="Another's", source=f"{name}-fork")
    assert repo.titles(source=name) == repo.titles(f"source:{name}") == repo.titles(source=client) == ["Its own"]


def test_an_agent_is_told_that_its_dismissal_silences_nothing(agent):
    assert "silences nothing" in agent("update", id=agent.save("Tokens expire"), dismiss="dead-mention typo")


def test_undo_reverses_a_whole_update(agent, shop):
    memory = shop.store.add("Mine", "The only copy.", private=True).memory
    before = shop.read(memory.path)
    agent("update", id=memory.id, body="Another text.", confirm=True, archive=True)
    shop.store.undo()
    assert shop.read(memory.path) == before


def test_a_pattern_keeps_its_commas_and_the_reply_shows_its_matches(agent, shop):
    shop.write("src/a.py", "get(url, verify=False)\n")
    reply = agent("save", title="Verify certificates", forbid="get($U, verify=False)", files=["src"])
    assert "1 match" in reply and "src/a.py:1: get(url, verify=False)" in reply
    memory = shop.store.list().hits[0].memory
    assert "0 matches" in agent("update", id=memory.id, forbid_except=["src/a.py"])
    assert "not a valid regular expression" in agent.error("update", id=memory.id, forbid_text="[a, b")
