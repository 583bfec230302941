"""Who may ask the server for anything: a browser on this machine that was given the token, on one of our own pages.

A browser sends a host's cookies to all of its ports. So its pages lie below a random root, the cookie is bound to that
path, and no other port is ever asked for it. The cookie opens nothing without the root.
"""

import secrets
from urllib.parse import parse_qsl

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mdmem.web.forms.submissions import TYPED_FIELDS

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    # With `no-referrer`, a browser would send our own forms with `Origin: null`.
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-cache, private",
}
_MOST_BYTES = 32 * 1024 * 1024
"""An edit holds up to three versions of a memory, each escaped."""


class AccessCheck:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self._origin = app, f"http://127.0.0.1:{port}"
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
        self._cookie, self._root = f"mdmem-{port}", f"/{secrets.token_hex(12)}"
        self._token, self._session = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._single_use: set[str] = set()

    @property
    def address(self) -> str:
        """It works for as long as the server runs. A program may also send its token as the cookie."""
        return f"{self._origin}/?token={self._token}"

    def single_use_address(self) -> str:
        """For starting a browser, whose command line other users of the machine can read."""
        self._single_use.add(token := secrets.token_urlsafe(24))
        return f"{self._origin}/?token={token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        token, cookie = request.query_params.get("token", ""), request.cookies.get(self._cookie, "")
        is_invited = token in self._single_use or _is_same(token, self._token)
        self._single_use.discard(token)
        is_below_root = scope["path"].startswith(f"{self._root}/")
        is_known = _is_same(cookie, self._token) or (is_below_root and _is_same(cookie, self._session))
        refusal = self._refusal(request, is_invited or is_known)
        if refusal and not (is_invited or is_known) and self._is_own_form(request):
            refusal = await _with_typed_text(Request(scope, receive))
        app = refusal or self._app
        if not refusal and scope["path"] == "/single-use" and _is_same(token, self._token):
            app = PlainTextResponse(self.single_use_address())

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_invited and not refusal:
                    attributes = f"Path={self._root}/; HttpOnly; SameSite=Strict"
                    headers.append("set-cookie", f"{self._cookie}={self._session}; {attributes}")
            await send(message)

        await app({**scope, "root_path": self._root if is_invited or is_below_root else ""}, receive, with_headers)

    def _is_own_form(self, request: Request) -> bool:
        host, length = request.headers.get("host", "").lower(), request.headers.get("content-length", "")
        is_own = host in self._hosts and request.headers.get("origin") == f"http://{host}"
        return request.method == "POST" and is_own and length.isdecimal() and int(length) <= _MOST_BYTES

    def _refusal(self, request: Request, is_admitted: bool) -> PlainTextResponse | None:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            return PlainTextResponse("This viewer answers only at the address that `mdmem serve` printed.\n", 403)
        if not is_admitted:
            return PlainTextResponse("Open the whole address that `mdmem serve` printed, with its token.\n", 403)
        if request.method in ("GET", "HEAD"):
            return None
        if request.headers.get("origin") != f"http://{host}":
            return PlainTextResponse("Not saved: the request did not come from a page of this viewer.\n", 403)
        if int(request.headers.get("content-length", 0)) > _MOST_BYTES:
            return PlainTextResponse("Not saved: it is larger than 1 MiB. Go back, and split it.\n", 413)
        return None


async def _with_typed_text(request: Request) -> PlainTextResponse:
    """Refuse a form from an earlier run of the server, and show what was typed so that it is not lost."""
    fields = dict(parse_qsl((await request.body()).decode("utf-8", "replace")))
    typed = "".join(f"\n{name}:\n{fields[name]}\n" for name in TYPED_FIELDS if name in fields)
    cause = "Not saved: the viewer was restarted. Open the whole address that `mdmem serve` printed, with its token.\n"
    return PlainTextResponse(cause + (f"\nThis is what you typed.\n{typed}" if typed else ""), 403)


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode())
