import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mdmem.files.atomic import locked
from tests.agents.server.client import HANDSHAKE, Process, tool_call
from tests.support import STRESS


def test_answers_follow_the_checkout(agent, repo, tmp_path):
    def found():
        reply = agent("search", query="queue")
        return {word for word in ("Redis", "SQS", "Kafka") if word in reply}

    repo.note("redis", "The queue is Redis.")
    assert found() == {"Redis"}
    repo.commit()
    repo.git("switch", "-qc", "sqs")
    agent.save("The queue is SQS")
    repo.commit()
    assert found() == {"Redis", "SQS"}
    repo.git("switch", "-q", "main")
    assert found() == {"Redis"}

    other = repo.clone(tmp_path / "other")
    other.note("redis", "The queue is Kafka.")
    other.commit()
    repo.git("pull", "-q", other.root, "main")
    assert found() == {"Kafka"}

    shutil.rmtree(repo.root / ".git/mdmem-index")
    assert found() == {"Kafka"}
    (repo.root / "memories/redis.md").unlink()
    repo.store.index(rebuild=True)
    assert found() == set()


def test_broken_settings_are_an_error_until_they_are_fixed(agent, repo):
    repo.write(".mdmem.toml", "[store")
    assert ".mdmem.toml" in agent.error("search")
    repo.write(".mdmem.toml", '[store]\npath = "notes"\n')
    assert " notes/" in agent("save", title="Moved")


def test_parallel_calls_on_two_servers_lose_nothing(repo, modern, legacy):
    shared = modern.save("Shared list")

    def work(agent, name):
        calls = []
        for number in range(6):
            calls += [
                ("save", {"title": f"Fact {name}{number}"}),
                ("update", {"id": shared, "add_tags": [f"{name}{number}"]}),
                ("search", {"query": "shared list"}),
            ]
        return agent.at_once(calls)

    with ThreadPoolExecutor() as pool:
        replies = [reply for each in pool.map(work, (modern, legacy), "ab") for reply in each]
    assert all(shared in reply for reply in replies[2::3])
    assert not any("warning" in reply for reply in replies)
    assert repo.store.list().total == 13
    assert len(repo.store.get(shared).memory.tags) == 12


def test_piped_requests_are_all_answered_and_garbage_is_survived(repo):
    repo.note("cents", "Money is in cents.")
    lines = HANDSHAKE + "garbage\n\n[]\n" + tool_call(1, "search", query="money") + tool_call(2, "context")
    replies = {reply["id"]: reply for reply in map(json.loads, repo.run("mcp", stdin=lines).stdout.splitlines())}
    assert all("in cents" in replies[number]["result"]["content"][0]["text"] for number in (1, 2))


# Without the cancellation, the server first waits out its grace period.
@pytest.mark.parametrize("cancelled", [True, False] if STRESS else [True])
def test_the_server_exits_though_a_call_is_stuck(repo, cancelled):
    with locked(repo.root / ".git/mdmem-staging/lock"), Process(repo) as server:
        server.send(tool_call(2, "save", title="Waits for the lock"))
        assert "No results" in server("search")
        if cancelled:
            server.send('{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 2}}\n')
        assert server.end_input() == 0


def test_a_client_that_vanishes_ends_the_server_quietly(repo, capfd):
    with Process(repo) as server:
        server.process.stdout.close()
        server.send(tool_call(1, "context"))
        assert server.end_input() == 0
    assert "Traceback" not in capfd.readouterr().err


def held_by(pid):
    """Open files, child processes and resident megabytes."""
    process = Path(f"/proc/{pid}")
    children = [child for task in process.glob("task/*/children") for child in task.read_text().split()]
    pages = int((process / "statm").read_text().split()[1])
    return len(os.listdir(process / "fd")), len(children), pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_nothing_leaks_and_the_server_exits_at_the_end_of_input(repo):
    repo.write("cart.py", "def total():\n    return 0\n")
    repo.commit()

    def ten_calls(server, number):
        saved = server("save", title=f"Cart rule {number}", files=["cart.py#total"]).split()[1]
        # A moved HEAD brings in GitPython, which keeps processes of its own.
        repo.commit()
        server("update", id=saved, append="More.")
        server("get", ids=[saved])
        for arguments in ({}, {"query": "cart"}, {"query": "cart", "deep": True}, {"at": "HEAD"}):
            server("search", **arguments)
        for tool in ("context", "timeline", "review"):
            server(tool)

    with Process(repo) as server:
        ten_calls(server, 0)
        before = held_by(server.process.pid)
        for number in range(200 if STRESS else 4):
            ten_calls(server, number + 1)
        files, children, megabytes = after = held_by(server.process.pid)
        print(before, after)
        assert files <= before[0] and children == 0 and megabytes < before[2] + 50
        assert server.end_input() == 0
