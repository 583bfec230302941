"""Two ways to talk to a real `mdmem mcp` process: the SDK's client, and bare lines of JSON."""

import contextlib
import json
import subprocess

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types

from tests.support import MDMEM

CLIENT_NAME = "test-agent"


class Agent:
    """The SDK's client, for tests that are not async."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def __call__(self, tool, **arguments):
        return self._text(self.portal.call(self.client.call_tool, tool, arguments), is_error=False)

    def error(self, tool, **arguments):
        return self._text(self.portal.call(self.client.call_tool, tool, arguments), is_error=True)

    def save(self, title, **arguments):
        """The new memory's id."""
        return self("save", title=title, **arguments).split()[1].removeprefix("mdmem://")

    def at_once(self, calls):
        started = [self.portal.start_task_soon(self.client.call_tool, *call) for call in calls]
        return [self._text(each.result(), is_error=False) for each in started]

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def _text(self, result, is_error):
        (content,) = result.content
        assert bool(result.is_error) == is_error, content.text
        assert result.structured_content is None
        return content.text


@contextlib.contextmanager
def connected(folder, home, *options, mode="auto"):
    command, *arguments = [*MDMEM, "-C", str(folder), "mcp", *options]
    environment = {"HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
    server = StdioServerParameters(command=command, args=arguments, env=environment, cwd=home)
    client = Client(server, mode=mode, client_info=types.Implementation(name=CLIENT_NAME, version="1"))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as opened:
        yield Agent(portal, opened)


def request(number, method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}) + "\n"


def tool_call(number, tool, **arguments):
    return request(number, "tools/call", name=tool, arguments=arguments)


HANDSHAKE = (
    request(0, "initialize", protocolVersion="2024-11-05", capabilities={}, clientInfo={"name": "raw", "version": "1"})
    + '{"jsonrpc": "2.0", "method": "notifications/initialized"}\n'
)


class Process:
    """For tests of the process itself, which the SDK's client hides and would kill."""

    def __init__(self, repo):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*MDMEM, "mcp"], cwd=repo.root, stdin=pipe, stdout=pipe, encoding="utf-8")

    def __enter__(self):
        self.send(HANDSHAKE)
        self.receive()
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.__exit__(*exception)

    def send(self, lines):
        self.process.stdin.write(lines)
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())["result"]

    def __call__(self, tool, **arguments):
        self.send(tool_call(1, tool, **arguments))
        result = self.receive()
        assert not result.get("isError"), result
        return result["content"][0]["text"]

    def end_input(self):
        self.process.stdin.close()
        return self.process.wait(120)
