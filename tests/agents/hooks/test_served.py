"""Hooks beside a running MCP server."""

import json
import os
import signal
import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.settling import settle
from tests.support import MDMEM

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets")
PROMPT = json.dumps({"prompt": "why do access tokens expire after fifteen minutes?"})


@pytest.fixture
def noted(repo):
    repo.store.add("Access tokens expire after fifteen minutes", "A leaked token stayed usable.")
    return repo


@contextmanager
def server(repo, command=MDMEM, **variables):
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, "mcp"], cwd=repo.root, stdin=pipe, stdout=pipe, env=os.environ | variables) as mcp:
        try:
            mcp.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
            mcp.stdin.flush()
            assert mcp.stdout.readline()
            yield mcp
        finally:
            mcp.send_signal(signal.SIGCONT)


def ask(repo, event="prompt", payload=PROMPT, folder="."):
    """The answer, and the modules that the hook's process loaded."""
    command = [sys.executable, "-X", "importtime", "-m", "mdmem", "hook", event]
    done = subprocess.run(command, cwd=repo.root / folder, input=payload, capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def sockets(repo):
    return list(repo.root.glob(".git/mdmem-sockets-*/*"))


def test_the_server_gives_the_hooks_own_answer_and_follows_the_files(noted):
    alone = [ask(noted)[0], ask(noted, "session-start", "{}")[0]]
    with server(noted):
        (answer, loaded), (briefing, _) = ask(noted, folder="memories"), ask(noted, "session-start", "{}")
        assert [answer, briefing] == alone and "fifteen minutes" in answer
        assert not loaded & {"click", "whoosh", "json", "mdmem.store"}
        noted.store.archive(noted.store.list().hits[0].memory.id)
        assert ask(noted)[0] == ""
        assert stat.S_IMODE(sockets(noted)[0].parent.stat().st_mode) == 0o700
    assert sockets(noted) == []


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_beside_a_dead_or_hung_server_the_hook_does_the_work(noted, fate):
    alone = ask(noted)[0]
    with server(noted) as process:
        process.send_signal(fate)
        answer, loaded = ask(noted)
    assert (answer, "click" in loaded) == (alone, True)
    with server(noted):
        assert (len(sockets(noted)), "click" in ask(noted)[1]) == (1, False)


def test_a_server_of_another_version_or_with_other_settings_is_passed_over(noted):
    alone = ask(noted)[0]
    older = "import mdmem.model.version as v; v.__version__ = '0.9'; from mdmem.cli import main; main()"
    with server(noted, [sys.executable, "-c", older]), server(noted, TZ="Asia/Tokyo"):
        answer, loaded = ask(noted)
    assert (answer, "click" in loaded) == (alone, True)


def test_a_folder_that_others_can_enter_is_not_used(noted):
    with server(noted):
        sockets(noted)[0].parent.chmod(0o755)
        answer, loaded = ask(noted)
    assert "fifteen minutes" in answer and "click" in loaded


def test_alone_a_briefing_needs_no_whoosh(noted):
    settle(noted)
    briefing, loaded = ask(noted, "session-start", "{}")
    assert "fifteen minutes" in briefing and "whoosh" not in loaded
