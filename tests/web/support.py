"""A small team's repository, and a running viewer to ask."""

import base64
import html
import http.client
import os
import re
import subprocess
import threading
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import uvicorn

from mdmem.web.access import AccessCheck
from mdmem.web.app import Viewer
from mdmem.web.notes.diagrams import Diagrams
from mdmem.web.server import _listen
from tests.support import MDMEM

FIREFOX_SCHEME = os.environ.get("MDMEM_FIREFOX", "")
"""Set to `light` or `dark` by `make test-firefox`."""
PNG = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==")
CART = """\
def load_cart(user):
    return fetch(user)


def total(items):
    cents = sum(item.cents for item in items)
    return round_half_even(cents)
"""
QUEUE_BODY = """\
Jobs go through Postgres. See [[Money is whole cents]] and mdmem://cartloading1.

| queue | workers |
|---|--:|
| mail | 4 |

```python
def enqueue(job): ...
```

```mermaid
graph LR; Web --> Worker
```

![The flow of jobs](../docs/flow.png)
"""
HOSTILE = """\
<script>document.title = "ran"</script> <img src=x onerror="document.title = 'ran'">

[one](javascript:document.title='ran') [two](JaVaScRiPt&#58;alert(1)) [three](data:text/html,ran) <javascript:alert(1)>

![remote](http://images.invalid/a.png) ![bare](//images.invalid/b.png) [[<b>wiki</b>|"><b>label</b>]]

```"><b>language</b>
</code><b>code</b>
```
"""


def fill(repo):
    """A reversal, a rejected decision, a tie, a private note, and a memory that names a function which is gone."""
    repo.write("src/cart.py", CART)
    repo.write("docs/flow.png", PNG)
    repo.commit("Round totals half to even\n\nThe bank reconciles that way.")
    decision = {"type": "decision", "tags": "[jobs]"}
    repo.note("redis", "It is quick.", id="redisqueue01", title="Queue jobs in Redis", created="2025-01-10", **decision)
    repo.note(
        "postgres",
        QUEUE_BODY,
        id="pgqueue00001",
        title="Queue jobs in Postgres",
        created="2025-06-01",
        supersedes="[redisqueue01]",
        **decision,
    )
    repo.note("kafka", "Too much to run.", id="kafkaqueue01", title="Use Kafka", status="rejected", **decision)
    cart = "Carts are cached. Always call `load_cart` first. Nothing else reads them."
    repo.note("cart", cart, id="cartloading1", title="Carts load lazily", type="pattern", tags="[cart]")
    store = repo.store
    store.add("Money is whole cents", "Floats lose pennies.", type="decision", files=["src/cart.py#total"])
    store.add("My quokka habit", "Only for me.", private=True)
    repo.commit("Record what we know")
    repo.replace("src/cart.py", "def load_cart(user):\n    return fetch(user)", "BASKETS = open_baskets()")
    repo.commit("Keep baskets open")


def add_hostile(repo):
    title = "'</title><b>title</b><script>document.title=1</script>'"
    repo.note("hostile", HOSTILE, id="hostile00001", title=title, type="decision", tags="['\"><b>tag</b>']")
    repo.commit("<b>commit</b>")


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    html: str

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.html)).split())


class _Forms(HTMLParser):
    """Each form's action, with the fields that a browser would send and the buttons by their labels."""

    def __init__(self, page):
        super().__init__()
        self.forms, self._open = [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((given["action"], {}, {}))
        elif tag == "input" and self.forms and (given.get("type") not in ("radio", "checkbox") or "checked" in given):
            self.forms[-1][1][given["name"]] = given.get("value", "")
        self._open = (tag, given) if tag in ("textarea", "button") else None

    def handle_data(self, data):
        tag, given = self._open or ("", {})
        if tag == "textarea":
            self.forms[-1][1][given["name"]] = data.removeprefix("\n")
        elif tag == "button":
            self.forms[-1][2][data] = {given["name"]: given["value"]} if "name" in given else {}
        self._open = None


class _Client:
    def submit(self, answer, button, **typed):
        """Press the first such button of a page, and follow where it leads."""
        action, fields, buttons = next(each for each in _Forms(answer.html).forms if button in each[2])
        sent = self.post(action, fields | buttons[button] | typed)
        return self.get(sent.headers["location"]) if sent.status == 303 else sent

    def follow(self, answer, words):
        """Open the first link of a page whose words, or label, start so."""
        for address, label, inner in re.findall(
            r'<a [^>]*?href="([^"]*)"(?: aria-label="([^"]*)")?[^>]*>(.*?)</a>', answer.html
        ):
            if (label or Answer(200, None, inner).text).startswith(words):
                return self.get(html.unescape(address))
        raise AssertionError(f"no link {words!r} in {answer.text}")

    def get(self, path, **headers):
        return self._ask("GET", path, None, headers)

    def post(self, path, form, **headers):
        usual = {"origin": self.origin, "content-type": "application/x-www-form-urlencoded"}
        return self._ask("POST", path, urlencode(form), usual | headers)

    def _ask(self, method, path, body, headers):
        """A header that is None is left out."""
        headers = {"cookie": f"mdmem-{self.port}={self.token}"} | headers
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, {name: value for name, value in headers.items() if value})
            response = connection.getresponse()
            assert response.status != 500, path
            return Answer(response.status, response.headers, response.read().decode("utf-8", "replace"))
        finally:
            connection.close()

    def _read_address(self, address):
        parts = urlsplit(address)
        self.address, self.port, self.origin = address, parts.port, f"http://{parts.netloc}"
        self.token = parts.query.removeprefix("token=")


class Server(_Client):
    """The viewer in a thread of this process, which starts far sooner than `mdmem serve`."""

    def __init__(self, repo, port=0):
        listener, self._diagrams = _listen(port), Diagrams()
        guard = AccessCheck(Viewer(repo.store, self._diagrams).app(), listener.getsockname()[1])
        self._read_address(guard.address)
        self._server = uvicorn.Server(uvicorn.Config(guard, log_level="error", lifespan="off", ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        self.get("/static/icon.svg")

    def stop(self):
        self._server.should_exit = True
        self._thread.join()
        self._diagrams.close()


class ServeCommand(_Client):
    def __init__(self, repo, *options):
        command, pipe = [*MDMEM, "serve", "--port", "0", *options], subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=repo.root, stdout=pipe, stderr=pipe, text=True)
        address = self.process.stdout.readline().strip()
        assert address, self.process.communicate()[1]
        self._read_address(address)

    def stop(self):
        self.process.terminate()
        errors = self.process.communicate()[1]
        assert "Traceback" not in errors, errors
