"""A stand-in for GitHub's GraphQL API on loopback. It executes each query against a schema, so both must fit it.

`GITHUB_SCHEMA=schema.graphql pytest tests/pulls` uses the whole published schema, from `@octokit/graphql-schema`.
"""

import json
import os
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from graphql import build_schema, graphql_sync

HOST = "github.localhost"
"""For this name `gh` speaks plain HTTP, and so the stand-in can be its proxy."""
_SCHEMA = Path(os.environ.get("GITHUB_SCHEMA") or Path(__file__).with_name("schema.graphql"))


@cache
def _schema():
    return build_schema(_SCHEMA.read_text("utf-8"), assume_valid=True)


def _author(login):
    return login and {"__typename": "Bot" if login.endswith("[bot]") else "User", "login": login.removesuffix("[bot]")}


def _connection(items):
    def page(_info, first, after=None, **_):
        assert first <= 100
        start = int(after or 0)
        nodes = items()[start : start + first]
        info = {"hasNextPage": start + first < len(items()), "endCursor": str(start + first) if nodes else None}
        return {"nodes": nodes, "pageInfo": info, "totalCount": len(items())}

    return page


def thread(path, line, code, *replies, outdated=False):
    """Each reply is a login and a text. `code` is the lines that lead up to the one commented on."""
    hunk = "@@ -1 +1 @@\n" + "\n".join(f"+{each}" for each in code)
    comments = [{"author": _author(by), "body": text, "diffHunk": hunk, "isMinimized": False} for by, text in replies]
    lines = {"line": None if outdated else line, "originalLine": line}
    return {"path": path, **lines, "comments": _connection(lambda: comments)}


class GitHub:
    """`faults` has an entry for each coming request of pull requests: None, or a status, headers and a body."""

    def __init__(self):
        self.pulls, self.templates, self.faults, self.requests = {}, [], [], []
        self.remaining, self._clock = 5000, 0
        self._server = HTTPServer(("127.0.0.1", 0), self._handler())
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def environment(self):
        """All that `gh` sends, to whichever host, comes to this server."""
        proxy = f"http://127.0.0.1:{self._server.server_port}"
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), proxy)
        quiet = {"NO_PROXY": "", "no_proxy": "", "GH_TELEMETRY": "false", "DO_NOT_TRACK": "1"}
        return proxies | quiet | {"GH_HOST": HOST, "GH_TOKEN": "made-up"}

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def merge(self, number, title, body="", *, by="dev", commit=None, commits=(), threads=()):
        """Add a pull request, or change one. It becomes the one that was updated last."""
        self._clock += 1
        self.pulls[number] = {
            "number": number,
            "title": title,
            "body": body,
            "author": _author(by),
            "mergedAt": "2026-01-05T10:00:00Z",
            "updatedAt": f"2026-02-01T10:{self._clock // 60:02}:{self._clock % 60:02}Z",
            "mergeCommit": commit and {"oid": commit},
            "commits": _connection(lambda: [{"commit": {"oid": each}} for each in commits]),
            "reviewThreads": _connection(lambda: list(threads)),
        }

    def _answer(self, request, token):
        if token != "token made-up":
            return 401, {}, {"message": "Bad credentials"}
        if "pullRequest" in request["query"]:
            self.requests.append(request["variables"])
            self.remaining -= 1
            if self.faults and (fault := self.faults.pop(0)):
                return fault
        repository = {
            "url": f"https://{HOST}/acme/shop",
            "pullRequestTemplates": [{"body": each} for each in self.templates],
            "pullRequest": lambda _, number: self.pulls[number],
            "pullRequests": _connection(lambda: sorted(self.pulls.values(), key=lambda it: it["updatedAt"])[::-1]),
        }
        result = graphql_sync(_schema(), request["query"], {"repository": repository}, None, request["variables"])
        return 200, {}, result.formatted

    def _handler(self):
        github = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, headers, body = github._answer(request, self.headers["Authorization"])
                content = (body if isinstance(body, str) else json.dumps(body)).encode()
                limits = {"X-RateLimit-Remaining": github.remaining, "X-RateLimit-Reset": 2_000_000_000}
                kind = "text/html" if isinstance(body, str) else "application/json; charset=utf-8"
                self.send_response(status)
                for name, value in (limits | headers | {"Content-Type": kind, "Content-Length": len(content)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        return Handler
