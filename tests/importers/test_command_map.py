"""Every command and tool call that the manual offers for another tool's works."""

import asyncio
import os
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from mdmem.cli.app import app
from tests.sessions.samples import claude, claude_edits, write_lines
from tests.support import MDMEM

PAGE = (Path(__file__).parents[2] / "docs/importing.md").read_text("utf-8")
TABLE = PAGE.partition("### Commands in other tools\n\n")[2].partition("\n\n")[0]
ROWS = re.findall(r"(?m)^\|[\w -]+\| `[\w ]+` \| `mdmem (.+?)` \| (?:`(.+?)`|none) \|$", TABLE)


@pytest.fixture
def words(repo, tmp_path):
    """Splits a line of the page, with real values for its placeholders."""
    records = claude("user", "Why is login slow?", sessionId="5e551011"), claude_edits("auth.py")
    repo.store.sync_sessions(write_lines(tmp_path / "session.jsonl", *records))
    note = repo.store.add("Login hashes once", tags=["gotcha"], domain="backend/auth", files=["auth.py"]).memory
    repo.store.add("Login hashed twice", type="bugfix")
    values = {"WORDS": "login", "ID": note.id, "SESSION": "5e551011", "PATH": "auth.py"}
    return lambda line: shlex.split(re.sub("[A-Z]{2,}", lambda found: values.get(found[0], found[0]), line))


def test_every_command_runs_and_finds_something(repo, words):
    assert len(ROWS) == len(TABLE.splitlines()) - 2
    for command, _ in ROWS:
        done = CliRunner().invoke(app, ["-C", str(repo.root), *words(command)])
        assert done.exit_code == 0 and done.output.strip() and "No results" not in done.output, (command, done.output)


def test_every_tool_call_runs_and_finds_something(repo, words):
    async def ask():
        server = StdioServerParameters(command=MDMEM[0], args=[*MDMEM[1:], "mcp"], cwd=repo.root, env=dict(os.environ))
        async with Client(server) as client:
            calls = [words(call) for _, call in ROWS if call]
            return [await client.call_tool(name, dict(pair.split("=") for pair in pairs)) for name, *pairs in calls]

    for reply in asyncio.run(ask()):
        assert not reply.is_error and "No results" not in reply.content[0].text, reply.content[0].text
