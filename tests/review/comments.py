"""A stand-in on loopback for the comments of one pull request, as GitHub's REST API serves them."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

THREAD = "/repos/team/shop/issues/7/comments"


class _Handler(BaseHTTPRequestHandler):
    def _answer(self):
        thread, address = self.server.thread, urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, answer = 200, {}
        if self.headers["Authorization"] != "Bearer made-up" or (thread.is_fork and sent):
            status = 403
        elif (self.command, address.path) == ("GET", THREAD):
            query = {name: int(value) for name, value in parse_qsl(address.query)}
            answer = thread.comments[(query["page"] - 1) * query["per_page"] :][: query["per_page"]]
        elif (self.command, address.path) == ("POST", THREAD):
            thread.comments.append({"id": len(thread.comments), "user": {"login": "github-actions[bot]"}} | sent)
        else:
            by_path = {f"/repos/team/shop/issues/comments/{each['id']}": each for each in thread.comments}
            by_path[address.path].update(sent)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST = do_PATCH = _answer

    def log_message(self, *_):
        pass


@contextmanager
def pull_request():
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        environment = {"GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}", "GITHUB_REPOSITORY": "team/shop"}
        server.thread = SimpleNamespace(comments=[], is_fork=False, environment=environment | {"no_proxy": "*"})
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.thread
        finally:
            server.shutdown()
