"""Real coding agents against a scripted model. `make test-clients` installs and runs them."""

import pytest

from mdmem.agents.setup.catalog import AGENTS
from mdmem.sessions.typed import REMINDER_OPENING
from tests.agents.setup.test_upgrading import FIRST_RELEASE, first_release
from tests.clients.drivers import DRIVERS, ClaudeCode, Gemini
from tests.sessions.samples import dialogue

ANSWER = {"text": "The task is done."}
BRIEFING, PROMPT, FILE = "Recorded project memories (facts", "that match this prompt", "tied to src/auth.py"


@pytest.fixture(params=DRIVERS, ids=lambda driver: driver.name)
def client(request, repo, home):
    repo.write("src/auth.py", "TTL = 900\n")
    repo.write("check.sh", "test -f fixed.txt\n")
    repo.note("tokens", "One leaked.", title="Access tokens expire after 15 minutes", files="[src/auth.py]")
    repo.note("money", "Floats lost a cent.", title="Money is held in integer cents")
    repo.run("setup", request.param.name, "--remind", "--capture")
    repo.commit()
    return request.param(repo.root, home)


def test_memories_reach_the_model_and_it_can_search_save_and_update(client, repo):
    old = repo.store.search("tokens").hits[0].memory.id
    replies = [
        client.read("src/auth.py"),
        *(client.create(name, "x") for name in ("a.txt", "b.txt")),
        client.mdmem("search", query="integer cents"),
        client.mdmem("save", title="Refunds take a day", why="The bank batches them."),
        client.mdmem("update", id=old, confirm=True),
        client.create("c.txt", "x"),
        ANSWER,
    ]
    run = client.run("why is money held in integer cents?", replies)
    first, last = run.requests[0], run.requests[-1]
    assert len(run.requests) == len(replies) and run.printed == ANSWER["text"]
    assert BRIEFING in first and PROMPT in first and FILE not in first and FILE in run.requests[1]
    assert "Access tokens" not in first.partition(PROMPT)[2][:300], "the briefing is not taken for the prompt"
    assert "1-1 of 1 result" in last and REMINDER_OPENING not in last
    assert repo.titles("refunds", source=client.name) == ["Refunds take a day"]
    assert repo.store.get(old).memory.extra["confirmed_by"] == client.name
    (health,) = repo.json("doctor", env={"PATH": client.path})["agents"]
    assert {check["status"] for check in health["checks"]} == {"ok"}


def test_the_reminder_comes_once_and_the_transcript_becomes_an_extract(client, repo):
    fix = {"text": "The check needs fixed.txt."} | client.create("fixed.txt", "x")
    replies = [client.shell("sh check.sh"), fix, client.shell("sh check.sh"), client.read("src/auth.py"), ANSWER]
    run = client.run("Make the check pass", replies)
    assert len(run.requests) == len(replies) and run.printed.endswith(ANSWER["text"])
    assert REMINDER_OPENING not in run.requests[2] and run.requests[-1].count(REMINDER_OPENING) == 1

    more = [*(client.create(name, "x") for name in ("a.txt", "b.txt")), {"text": "Both are there."}]
    again = client.run("Add two files", more, resume=True)
    assert len(again.requests) == len(more) and again.printed == "Both are there."
    assert again.requests[-1].count(BRIEFING) == 1 and again.requests[-1].count(REMINDER_OPENING) == 1

    assert repo.titles(type="session"), "the session-end hook captures it"
    assert repo.store.sync_sessions().warnings == ()
    (hit,) = repo.store.list(type="session", source=client.name)
    assert [tie.path for tie in hit.memory.files] == ["fixed.txt", "a.txt", "b.txt"]
    assert dialogue(hit.memory) == [
        ("user", "Make the check pass"),
        ("agent", "The check needs fixed.txt."),
        ("agent", "The task is done."),
        ("user", "Add two files"),
        ("agent", "Both are there."),
    ]


def test_the_end_of_turn_hook_makes_the_model_go_on_once(client, repo):
    """A person's session needs a terminal. So the hook is kept from seeing that this one is headless."""
    client.pretend_attended()
    replies = [*(client.create(name, "x") for name in ("a.txt", "b.txt", "c.txt")), ANSWER]
    replies += [client.create("d.txt", "x"), {"text": "Nothing is worth saving."}]
    run = client.run("Add three files", replies)
    assert [request.count(REMINDER_OPENING) > 0 for request in run.requests] == [False] * 4 + [True] * 2
    repo.store.sync_sessions()
    (hit,) = repo.store.list(type="session")
    assert [text for role, text in dialogue(hit.memory) if role == "user"] == ["Add three files"]


def test_with_every_agent_set_up_nothing_is_said_twice_and_an_outdated_memory_is_named(client, repo):
    for name in AGENTS:
        repo.run("setup", name, "--remind")
    repo.write("limits.py", "RETRIES = 3\n")
    outdated = repo.store.add("A call is tried 3 times", "`RETRIES` is 3.", files=["limits.py#RETRIES"]).memory
    repo.commit()
    replies = [client.read("src/auth.py"), client.read("limits.py"), client.replace("limits.py", "3", "5"), ANSWER]
    run = client.run("why is money held in integer cents?", replies)
    assert (len(run.requests), run.printed) == (len(replies), ANSWER["text"])
    assert [run.requests[-1].count(each) for each in (BRIEFING, PROMPT, FILE, REMINDER_OPENING)] == [1, 1, 1, 1]
    assert outdated.uri in run.requests[-1].partition(REMINDER_OPENING)[2][:400]


def test_the_first_releases_settings_still_bring_memories_and_can_save_once_upgraded(client, repo):
    # Copilot CLI had no setup of its own, and reads Claude Code's.
    name = client.name if client.name in FIRST_RELEASE else "claude-code"
    repo.run("setup", client.name, "--remove")
    first_release(repo.root, name)
    run = client.run("why is money held in integer cents?", [ANSWER])
    assert BRIEFING in run.requests[0] and PROMPT in run.requests[0]
    repo.run("setup", name)
    client.run("Remember this", [client.mdmem("save", title="Refunds take a day"), ANSWER])
    assert repo.titles("refunds", source=client.name) == ["Refunds take a day"]


def test_an_edit_that_breaks_a_rule_is_stopped_once(client, repo):
    repo.store.add("Never sleep in handlers", why="It pins a worker.", files=["src"], forbid="time.sleep($$$)")
    repo.commit()
    sleeping = client.replace("src/auth.py", "900", "time.sleep(9)")
    replies = [client.read("src/auth.py"), client.create("src/new.py", "time.sleep(1)"), sleeping, ANSWER]
    run = client.run("Make it wait", replies)
    assert ["This edit was not made" in request for request in run.requests] == [False, False, True, True]
    assert "It pins a worker." in run.requests[2].partition("This edit was not made")[2]
    assert repo.git("status", "--porcelain") == ""

    run = client.run("Make it wait", [client.read("src/auth.py"), sleeping, sleeping, ANSWER])
    assert "This edit was not made" in run.requests[2] and repo.read("src/auth.py") == "TTL = time.sleep(9)\n"
    assert [match.path for match in repo.store.review("HEAD").broken_rules] == ["src/auth.py"]


def test_a_confirm_in_the_agents_shell_is_the_agents(client, repo):
    memory = repo.store.search("tokens").hits[0].memory
    repo.write("confirm.sh", f"mdmem confirm {memory.id}\n")
    run = client.run("Confirm it", [client.shell("sh confirm.sh"), ANSWER])
    assert repo.store.get(memory.id).memory.extra == {"confirmed_by": client.name}, run.requests[-1][-2000:]


@pytest.mark.parametrize("client", [ClaudeCode], indirect=True)
def test_a_prompt_of_the_server_is_a_slash_command(client):
    (request,) = client.run("/mcp__mdmem__record-decision use SQS for jobs", [ANSWER]).requests
    assert "Record this decision in the team's memory" in request and "use SQS for jobs" in request


@pytest.mark.parametrize("own", ["", "Be brief.\n", "See @AGENTS.md\n"])
def test_a_rule_in_the_agents_file_reaches_claude_code_once(repo, home, own):
    repo.write("AGENTS.md", "# Rules\n\nQuokkas deploy on Mondays.\n")
    if own:
        repo.write("CLAUDE.md", own)
    repo.run("init", "--adopt")
    repo.run("setup", ClaudeCode.name)
    repo.commit()
    assert ClaudeCode(repo.root, home).run("hello", [ANSWER]).requests[0].count("Quokkas deploy") == 1


@pytest.mark.parametrize("client", [Gemini], indirect=True, ids=["gemini"])
@pytest.mark.parametrize("key", ["made-up", ""])
def test_the_server_gets_the_key_of_an_endpoint(client, home, key):
    launcher, program = client.tools / "mdmem", (client.tools / "mdmem").readlink()
    launcher.unlink()
    launcher.write_text(
        f'#!/bin/sh\n[ "$1" != mcp ] || echo "$MDMEM_SEMANTIC_API_KEY" > {home}/key\nexec {program} "$@"\n'
    )
    launcher.chmod(0o755)
    client.run("Say hello", [ANSWER], variables={"MDMEM_SEMANTIC_API_KEY": key} if key else {})
    assert (home / "key").read_text().strip() == key
