"""An editor that declares no capability, spoken to in raw messages."""

import json
import subprocess
from contextlib import contextmanager

import pytest

from tests.support import MDMEM


class BareEditor:
    def __init__(self, process):
        self.process, self.heard = process, []

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method, params=None):
        self.send(id=method, method=method, params=params)
        while True:
            size = int(self.process.stdout.readline().split(b":")[1])
            while self.process.stdout.readline().strip():
                pass
            self.heard.append(json.loads(self.process.stdout.read(size)))
            if self.heard[-1].get("id") == method:
                return self.heard[-1]

    def initialize(self):
        self.ask("initialize", {"processId": None, "rootUri": None, "capabilities": {}})
        self.send(method="initialized", params={})

    def exit(self):
        """Return the exit status and the error output. The server's input stays open."""
        self.send(method="exit")
        return self.process.wait(60), self.process.stderr.read()


@contextmanager
def bare_editor(*options):
    pipe = subprocess.PIPE
    with subprocess.Popen([*MDMEM, "lsp", *options], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        try:
            yield BareEditor(process)
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("shuts_down", "option"), [(True, ["--clientProcessId=1"]), (False, ["--clientProcessId", "1"])]
)
def test_the_order_of_a_session(shuts_down, option):
    with bare_editor("--stdio", *option) as editor:
        assert editor.ask("workspace/symbol", {"query": ""})["error"]["code"] == -32002
        editor.initialize()
        if shuts_down:
            editor.ask("shutdown")
            assert editor.ask("workspace/symbol", {"query": ""})["error"]["code"] == -32600
        assert editor.exit() == (0 if shuts_down else 1, b"")


def test_it_gets_only_what_it_can_show(folder):
    file = folder.write("auth.py", "def lifetime():\n    return 900\n")
    folder.store.add("Tokens_ live for *900* seconds", files=["auth.py#lifetime"])
    document, top = {"uri": file.as_uri()}, {"line": 0, "character": 5}
    with bare_editor() as editor:
        editor.initialize()
        opened = document | {"languageId": "python", "version": 1, "text": file.read_text()}
        editor.send(method="textDocument/didOpen", params={"textDocument": opened})
        hover = editor.ask("textDocument/hover", {"textDocument": document, "position": top})["result"]["contents"]
        assert hover["kind"] == "plaintext"
        assert hover["value"].startswith("Tokens_ live for *900* seconds\n")
        assert "[open]" not in hover["value"]

        place = {"textDocument": document, "range": {"start": top, "end": top}, "context": {"diagnostics": []}}
        commands = editor.ask("textDocument/codeAction", place)["result"]
        assert {type(each["command"]) for each in commands} == {str}

        # This editor does not answer the request to show the memory, until the server has given up.
        assert "error" not in editor.ask("workspace/executeCommand", commands[0])
        by_method = {each.get("method"): each for each in editor.heard}
        assert by_method["window/showMessage"]["params"]["message"].startswith("Open ")
        editor.send(id=by_method["window/showDocument"]["id"], result={"success": True})
        editor.ask("shutdown")
        assert editor.exit() == (0, b"")
