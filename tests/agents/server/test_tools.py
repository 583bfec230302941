import json
import re

import pytest
from mcp import MCPError

from mdmem.model.query import OPTIONS
from tests.agents.server.client import CLIENT_NAME, connected
from tests.sessions.samples import TOKEN, claude, claude_says, write_lines

AUTH = "class TokenService:\n    def issue(self):\n        return 15\n"
ISSUE = "src/auth.py#TokenService.issue"


def test_the_two_handshakes_are_really_different(modern, legacy):
    assert legacy.client.protocol_version < "2026" < modern.client.protocol_version


def test_nine_small_flat_tools(either):
    tools = either.tools()
    assert [tool.name for tool in tools] == [
        "search",
        "get",
        "save",
        "update",
        "context",
        "timeline",
        "review",
        "why",
        "audit",
    ]
    listing = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps({"tools": listing})) < 8600
    assert "supersede" in either.client.instructions and len(either.client.instructions.encode()) < 2000
    assert OPTIONS.keys() < tools[0].input_schema["properties"].keys()
    for tool in tools:
        assert len(tool.description) < 1024 and tool.output_schema is None
        assert tool.input_schema.keys() <= {"type", "properties", "required"}
        assert bool(tool.annotations and tool.annotations.read_only_hint) == (
            tool.name not in ("save", "update", "audit")
        )
        for schema in tool.input_schema["properties"].values():
            assert schema.keys() <= {"type", "items", "enum", "description"}
            assert schema["type"] in ("string", "integer", "number", "boolean") or schema["items"] == {"type": "string"}


def test_every_tool_in_the_life_of_a_memory(either, repo):
    repo.write("src/auth.py", AUTH)
    first = either.save("Access tokens expire after 15 minutes", type="decision", why="One leaked.", files=[ISSUE])
    assert repo.store.get(first).memory.source == CLIENT_NAME
    repo.commit("Shorten tokens")

    found = either("search", query="when do jwt tokens expire")
    assert f"merged · mdmem://{first}" in found and f"{ISSUE} (unchanged)" in found
    assert int(re.search(r"\nest_tokens: (\d+)$", found)[1]) == pytest.approx(len(found.encode()) / 4, abs=4)
    assert "commit   Shorten tokens" in either("timeline", anchor=f"mdmem://{first}")

    repo.git("switch", "-qc", "longer")
    repo.write("src/auth.py", AUTH.replace("15", "20"))
    assert f"[stale: {ISSUE} changed]" in either("context")
    assert "Code changed, memory not updated (1)" in either("review")
    whole = either("get", ids=[first[:6]])
    assert "[stale]" in whole and "One leaked." in whole and "+        return 20" in whole

    assert either("update", id=first, title="Access tokens expire after 20 minutes", confirm=True).startswith("Updated")
    assert "Code changed" not in either("review", base="main")
    second = either.save("Access tokens never expire", supersedes=[first])
    assert f"[superseded by {second}]" in either("get", ids=[first])
    assert first not in either("context")

    resource = either.portal.call(either.client.read_resource, f"mdmem://{second}")
    assert resource.contents[0].text.startswith("Access tokens never expire\n")
    with pytest.raises(MCPError, match="no memory"):
        either.portal.call(either.client.read_resource, "mdmem://zzzzzzzzzzzz")


def test_search_filters_modes_and_formats(agent, repo):
    repo.note("a", "Queue jobs.\n\n## Why\n\nRedis lost some.", title="Use SQS", type="decision", created="2026-03-01")
    repo.note("b", "Queue mail.", title="Mail is slow", tags="[mail]", created="2026-03-02")
    repo.note("c", "Queue by hand.", title="Old way", status="archived", created="2026-03-03")

    def titles(**arguments):
        return re.findall(r"(?m)^\d+\. (.*)", agent("search", **arguments))

    assert titles() == ["Mail is slow", "Use SQS"]
    assert titles(query="queue", type="decision", mode="keyword") == ["Use SQS"]
    assert titles(since="2026-03-02", all="true", sort="oldest", limit="1", offset="1") == ["Old way [archived]"]
    assert "Old way [archived]" in titles(query="queue", deep=True)
    assert "Why: Redis lost some." in agent("search", query="sqs", format="full")
    assert "Redis" not in agent("search", query="sqs")
    assert "left out by tag=nope. Values there: mail." in agent("search", query="queue", tag=["nope"])
    assert "the list ends at 2" in agent("search", offset=9)


def test_lists_and_numbers_sent_as_strings(agent, repo):
    saved = agent.save("Index the orders table", tags='["db","perf"]', pinned="true", body=404, domain=None)
    memory = repo.store.get(saved).memory
    assert (memory.tags, memory.pinned, memory.body.strip()) == (("db", "perf"), True, "404")


@pytest.mark.parametrize(
    ("tool", "arguments", "remedy"),
    [
        ("search", {"qurey": "x"}, "Did you mean `query`?"),
        ("search", {"limit": "many"}, "`limit` must be a whole number"),
        ("search", {"when": "soon"}, "last week"),
        ("search", {"type": ["decison"]}, "decision"),
        ("search", {"history": True}, "with deep=true"),
        ("search", {"query": "x" * 10_001}, "Shorten it"),
        ("get", {"ids": ["../../outside.md"]}, "no memory"),
        ("get", {"ids": []}, "needs an id"),
        ("save", {"titel": "x"}, "`title` is required"),
        ("save", {"title": "x", "supersedes": ["zzzzzz"]}, "no memory"),
        ("save", {"title": "x", "files": ["../outside.py"]}, "outside"),
        ("update", {"id": "zzzzzz"}, "nothing to change"),
        ("update", {"id": "zzzzzz", "body": ""}, "would erase"),
        ("context", {"budget": 3}, "at least"),
        ("timeline", {"anchor": "nowhere"}, "give it as the query"),
        ("timeline", {"summary": "today", "file": "a.py"}, "Leave out `file`"),
        ("review", {"base": "--output=x"}, "cannot find"),
    ],
)
def test_a_mistake_is_an_error_to_act_on_and_writes_nothing(agent, repo, tool, arguments, remedy):
    repo.commit()
    assert remedy in agent.error(tool, **arguments)
    assert repo.git("status", "--porcelain") == ""


def test_save_redacts_and_names_near_matches(agent, repo):
    first = agent.save("Always retry failed webhooks three times")
    reply = agent("save", title="Never retry failed webhooks three times", tags=[TOKEN])
    assert f"Similar to mdmem://{first}" in reply and f'supersedes=["{first}"]' in reply
    assert "Redacted before saving" in reply
    assert not any(TOKEN in file.read_text() for file in repo.root.glob("memories/*"))


def test_a_personal_preference_stays_out_of_the_work_tree(agent, repo):
    saved = agent.save("I prefer tabs", private=True)
    assert "I prefer tabs [private]" in agent("get", ids=[saved])
    assert repo.git("status", "--porcelain") == ""


def test_archiving_and_restoring_gives_the_same_file(agent, repo):
    file = repo.note("vat", "Invoices lack it.", title="Add VAT", type="task", status="proposed")
    original = file.read_text()
    agent("update", id="memories/vat.md", archive=True)
    assert "Add VAT" not in agent("context")
    agent("update", id="memories/vat.md", archive=False)
    assert file.read_text() == original
    agent("update", id="memories/vat.md", confidence="contradicted", add_tags="tax, billing", append="Done elsewhere.")
    assert re.search(r"(?s)\[contradicted\].*tags: tax, billing.*Done elsewhere", agent("get", ids="memories/vat.md"))


def test_an_edit_that_was_saved_says_so_when_its_confirmation_fails(agent, repo):
    repo.write("src/auth.py", AUTH)
    saved = agent.save("Tokens expire", files=[ISSUE])
    repo.write("src/auth.py", "x = 1\n")
    assert "the edit was saved, but cannot confirm" in agent.error("update", id=saved, append="More.", confirm=True)


def test_get_gives_what_it_finds_and_names_what_it_does_not(agent):
    ids = [agent.save(title) for title in ("Cents", "Queues")]
    reply = agent("get", ids=[ids[1], "zzzzzz", ids[0]])
    assert reply.index("Queues") < reply.index("Cents") < reply.index("warning: no memory has the id or path 'zzzzzz'")


def test_sessions_are_reached_through_the_same_tools(agent, repo, tmp_path):
    here = {"cwd": str(repo.root), "sessionId": "5f3a9c1e-0000"}
    long_reply = claude_says("The pool is too small. " * 900, **here)
    repo.store.sync_sessions(
        write_lines(tmp_path / "s.jsonl", claude("user", "Why is login slow?", **here), long_reply)
    )
    assert "add type=session" in agent("search", query="login")
    assert "Why is login slow?" in agent("search", query="login", type=["prompt"])
    assert re.search(r'Next: get ids=\["\w+"\] page=2', agent("get", ids=["5f3a9c1e"]))
    assert "[Page 2 of" in agent("get", ids=["5f3a9c1e"], page=2)
    assert re.search(r"> .* session .*\n.* prompt ", agent("timeline", anchor="5f3a9c1e"))
    assert "1 session, 1 prompt" in agent("timeline", summary="all time")


def test_a_read_only_server_has_no_writing_tools_and_takes_its_own_cap(repo, home):
    repo.note("long", "word " * 2000, title="Long")
    repo.commit()
    with connected(repo.root, home, "--read-only", "--max-tokens", "500") as agent:
        assert [tool.name for tool in agent.tools()] == ["search", "get", "context", "timeline", "review", "why"]
        assert "`save`" not in agent.client.instructions
        for tool, hint in (("save", "read-only"), ("serch", "Did you mean `search`")):
            with pytest.raises(MCPError, match=hint) as refusal:
                agent(tool, title="x")
            assert refusal.value.code == -32602
        for tool in ("search", "context", "timeline", "review"):
            agent(tool)
        assert 1000 < len(agent("get", ids=["memories/long.md"]).encode()) <= 2000
    assert repo.git("status", "--porcelain", "--ignored") == repo.git("fsck") == ""


def test_a_saved_text_is_whole_or_refused(modern, repo):
    body = "curl https://<redacted>.example.com/x fails\n\n## Fix\n\nRetry.\n"
    assert repo.store.get(modern.save("Curl fails", body=body)).memory.body == body
    assert "line 2" in modern.error("save", title="On call", body="Ring\n<private>Sam")
    assert repo.titles("ring") == []
