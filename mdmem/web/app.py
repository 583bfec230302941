"""The server's routes. Each request reads the files anew, through one `Store`."""

import asyncio
import mimetypes
import os
import posixpath
from collections.abc import Callable
from urllib.parse import unquote, urlencode

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from mdmem.model.errors import InvalidInputError, MdmemError, NotFoundError
from mdmem.store import Store
from mdmem.web import code_pages, memory_page, overview_pages, search_page
from mdmem.web.addresses import IMAGE_TYPES, Addresses, with_query
from mdmem.web.forms import adding, audit, editing, repairs, triage
from mdmem.web.forms.submissions import TYPED_FIELDS, Form, Receipt, Submissions, Write, undo
from mdmem.web.notes.diagrams import Diagrams
from mdmem.web.templating import Page, render

_Read = Callable[[Store, Addresses, Request], Page | Response]

_REASONS = 5
_LARGEST_FIELD = 16 * 1024 * 1024
# An SVG can hold a script, which would run if its address were opened.
_IMAGE_HEADERS = {"content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"}


class Viewer:
    def __init__(self, store: Store, diagrams: Diagrams) -> None:
        self._store, self._diagrams, self._submissions = store, diagrams, Submissions(store)
        self._drawing = asyncio.Lock()

    def app(self) -> Starlette:
        queues: dict[str, _Read] = {
            "/triage": _triage,
            "/audit": lambda store, _, request: audit.queue_page(store, _asked(request, "path"), _page(request)),
            "/repairs": _repairs,
        }
        reading: dict[str, _Read] = {
            "/": lambda store, *_: overview_pages.overview(store),
            "/search": lambda store, to, request: search_page.search(store, to, request.query_params, _page(request)),
            "/decisions": lambda store, _, request: overview_pages.decisions(
                store, _asked(request, "status"), _page(request)
            ),
            "/memory/{name:path}": _memory,
            "/code": _code,
            "/code/{name:path}": _code,
            "/why/{name:path}": _why,
            "/image/{name:path}": _image,
            "/new": lambda store, _, request: adding.new_form(store, request.query_params),
            "/edit": _edit,
            "/edit/{name:path}": _edit,
            "/{name:path}": _no_page,
        }
        writing: dict[str, Write] = {
            "/triage": triage.settle,
            "/audit": audit.confirm,
            "/repairs": repairs.repair,
            "/new": adding.add,
            "/private": adding.make_private,
            "/edit": editing.save,
            "/undo": undo,
        }
        # Windows takes these from its registry, where programs leave `text/plain`. A browser then refuses the file.
        for suffix, kind in ((".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")):
            mimetypes.add_type(kind, suffix)
        routes = [
            Mount("/static", StaticFiles(packages=[("mdmem.web", "static")])),
            Route("/diagram/{key}.svg", self._diagram),
            self._post_route("/preview", self._preview),
            *(self._post_route(path, self._submitting(write)) for path, write in writing.items()),
            *(self._page_route(path, read, waits=True) for path, read in queues.items()),
            *(self._page_route(path, read) for path, read in reading.items()),
        ]
        return Starlette(routes=routes)

    def _page_route(self, path: str, read: _Read, *, waits: bool = False) -> Route:
        """A page that `waits` for git's history has every alert. Others say that some are pending."""

        def endpoint(request: Request) -> Response:
            receipt, addresses = self._submissions.receipt(_asked(request, "done")), self._addresses(request)
            try:
                with self._store.reading(thorough=waits) as store:
                    page = read(store, addresses, request)
                    return _html(page, store, addresses, receipt) if isinstance(page, Page) else page
            except MdmemError as error:
                return _html(_error_page(error), self._store, addresses, receipt)

        return Route(path, endpoint)

    def _post_route(self, path: str, answer: Callable[[Addresses, Form], Response]) -> Route:
        def guarded(addresses: Addresses, form: Form) -> Response:
            try:
                return answer(addresses, form)
            except MdmemError as error:
                typed = [form.get(name, "") for name in TYPED_FIELDS]
                return _html(_error_page(error, typed=typed), self._store, addresses)

        async def endpoint(request: Request) -> Response:
            async with request.form(max_files=0, max_part_size=_LARGEST_FIELD) as form:
                fields = {name: str(value) for name, value in form.items()}
                return await run_in_threadpool(guarded, self._addresses(request), fields)

        return Route(path, endpoint, methods=["POST"])

    def _submitting(self, write: Write) -> Callable[[Addresses, Form], Response]:
        def answer(addresses: Addresses, form: Form) -> Response:
            result = self._submissions.submit(write, addresses, form)
            if isinstance(result, Page):
                return _html(result, self._store, addresses)
            key, receipt = result
            address, _, query = receipt.address.partition("#")[0].partition("?")
            done = with_query(addresses.root + address, done=key)
            return RedirectResponse(done + (f"&{query}" if query else ""), 303)

        return answer

    def _preview(self, addresses: Addresses, form: Form) -> Response:
        with self._store.reading() as store:
            return _html(editing.preview(store, addresses, form), store, addresses)

    async def _diagram(self, request: Request) -> Response:
        async with self._drawing:
            # While somebody types, a preview asks for many diagrams that it no longer wants.
            is_wanted = not await request.is_disconnected()
            svg = await run_in_threadpool(self._diagrams.svg, request.path_params["key"]) if is_wanted else b""
        return Response(svg, 200 if svg else 404, _IMAGE_HEADERS, IMAGE_TYPES[".svg"])

    def _addresses(self, request: Request) -> Addresses:
        kept = [each for each in request.query_params.multi_items() if each[0] not in ("done", "token")]
        here = _raw_path(request).decode("latin-1") + (f"?{urlencode(kept, errors='replace')}" if kept else "")
        return Addresses(request.scope["root_path"], here, self._diagrams.key_of)


def _html(page: Page, store: Store, addresses: Addresses, receipt: Receipt | None = None) -> Response:
    return HTMLResponse(render(page, store, addresses, receipt=receipt), page.status)


def _memory(store: Store, addresses: Addresses, request: Request) -> Page:
    try:
        return memory_page.memory(store, addresses, _name(request) or _asked(request, "path"), _page(request))
    except NotFoundError as error:
        found = store.deep(f"mdmem://{_name(request)[:200]}", literal=True)
        return _error_page(error, namesakes=[hit for hit in found if hit.match_source == "id"])


def _triage(store: Store, _: Addresses, request: Request) -> Page:
    return triage.queue_page(store, _asked(request, "severity") or "low", _asked(request, "path"), _page(request))


def _repairs(store: Store, _: Addresses, request: Request) -> Page:
    return repairs.repairs_page(store, _asked(request, "path"), _asked(request, "back"), _page(request))


def _edit(store: Store, _: Addresses, request: Request) -> Page:
    return editing.edit_form(store, _name(request) or _asked(request, "path"), request.query_params)


def _code(store: Store, addresses: Addresses, request: Request) -> Page:
    path, view = _name(request), _asked(request, "view")
    if view in ("memories", "commits"):
        return code_pages.details(store, path, view, _page(request))
    if os.path.isdir(store.root / path):
        gaps = "gaps" if view == "gaps" else ""
        return code_pages.folder(store, addresses, path, _page(request), gaps, _asked(request, "sort"))
    return code_pages.file(store, addresses, path, _page(request))


def _why(store: Store, addresses: Addresses, request: Request) -> Page:
    line, limit = _number(request, "line"), _number(request, "limit") or _REASONS
    return code_pages.why(store, addresses, _name(request), line, limit, _asked(request, "version"))


def _image(store: Store, _: Addresses, request: Request) -> Response:
    path = _name(request)
    if (kind := IMAGE_TYPES.get(posixpath.splitext(path)[1].lower())) is None:
        raise NotFoundError(f"{path!r} is not an image.")
    return Response(store.read_file(path), media_type=kind, headers=_IMAGE_HEADERS)


def _no_page(_: Store, __: Addresses, request: Request) -> Page:
    raise NotFoundError(f"there is no page {_raw_path(request).decode('latin-1')!r}.")


def _error_page(error: MdmemError, **values: object) -> Page:
    status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, InvalidInputError) else 503
    return Page(
        "error.html", {"error": error.message, "status": status, "namesakes": (), "typed": (), **values}, status
    )


def _asked(request: Request, name: str) -> str:
    return request.query_params.get(name, "")


def _raw_path(request: Request) -> bytes:
    return bytes(request.scope["raw_path"].removeprefix(request.scope["root_path"].encode()))


def _name(request: Request) -> str:
    """The rest of the address, read from its bytes, since a file's name need not be UTF-8."""
    return unquote(_raw_path(request)[1:].partition(b"/")[2], errors="surrogateescape")


def _page(request: Request) -> int:
    return _number(request, "page") or 1


def _number(request: Request, name: str) -> int | None:
    number = _asked(request, name)
    if number and not (number.isascii() and number.isdecimal() and len(number) < 9 and int(number)):
        raise InvalidInputError(f"the {name} must be a number from 1, not {number!r}.")
    return int(number) if number else None
