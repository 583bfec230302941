import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class MockEndpoint(ThreadingHTTPServer):
    """An OpenAI-compatible server on loopback. Its vectors count words, so texts that share words are near."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.connections = 0
        self.dimensions = 2048
        self.reply = None
        """A status and a body, to send in place of embeddings."""
        self.refusals = []
        """The same, each for one request."""
        self.retry_after = ""
        self.synonyms = {}
        self.stall_on = None
        self.stalled = threading.Event()
        self.closing = threading.Event()

    @property
    def texts(self):
        return [text for request in self.requests for text in request["input"]]

    def verify_request(self, *_):
        self.connections += 1
        return True

    def vector(self, text):
        vector = [0.0] * self.dimensions
        for word in text.lower().replace(".", " ").split():
            vector[zlib.crc32(self.synonyms.get(word, word).encode()) % self.dimensions] += 1
        return vector


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if server.stall_on and server.stall_on in " ".join(request["input"]):
            server.stalled.set()
            server.closing.wait()
            return
        server.requests.append({**request, "path": self.path, "authorization": self.headers["Authorization"]})
        rows = [{"index": index, "embedding": server.vector(text)} for index, text in enumerate(request["input"])]
        status, body = (server.refusals.pop(0) if server.refusals else server.reply) or (
            200,
            json.dumps({"data": rows[::-1]}),
        )
        self.send_response(status)
        self.send_header("Location", f"{server.url}/elsewhere")
        if server.retry_after:
            self.send_header("Retry-After", server.retry_after)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint():
    pytest.importorskip("numpy")
    with MockEndpoint() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def served(repo, endpoint, home):
    """A repository whose user has set the mock endpoint in their own settings."""
    settings = home / ".config" / "mdmem" / "config.toml"
    settings.parent.mkdir(parents=True)
    settings.write_text(f'[semantic]\nendpoint = "{endpoint.url}"\nmodel = "small"\napi_key = "a-key"\n')
    return repo


@pytest.fixture(scope="session")
def real_model(tmp_path_factory):
    """The folder of the default model, which is downloaded if this machine does not have it.

    A session's fixtures are made before HOME is replaced, and the hub's client locks each file that it fetches.
    """
    pytest.importorskip("tokenizers")
    from mdmem.semantic.hub import model_folder

    return model_folder("Xenova/all-MiniLM-L6-v2", tmp_path_factory.mktemp("pointer"), download=True)
