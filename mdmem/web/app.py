"""The server's routes. Each request reads the files anew, through one `Store`."""

import mimetypes
import os
import posixpath
import secrets
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from mdmem.model.errors import InvalidInputError, MdmemError, NotFoundError
from mdmem.store import Store
from mdmem.web import pages, searching, tending
from mdmem.web.addresses import IMAGE_TYPES, Addresses, with_query
from mdmem.web.templating import Page, render
from mdmem.web.tending import Form, Receipt

_REASONS = 5
_LARGEST_FIELD = 16 * 1024 * 1024
# An SVG can hold a script, which would run if its address were opened.
_IMAGE_HEADERS = {"content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"}


class Viewer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._receipts: dict[str, Receipt] = {}

    def app(self) -> Starlette:
        reading: dict[str, Callable[[Store, Request], Page | Response]] = {
            "/": lambda store, _: pages.overview(store),
            "/search": _search,
            "/decisions": lambda store, request: pages.decisions(store, _asked(request, "status"), _page(request)),
            "/memory/{name:path}": self._memory,
            "/code": self._code,
            "/code/{name:path}": self._code,
            "/why/{name:path}": _why,
            "/image/{name:path}": self._image,
            "/triage": self._triage,
            "/new": lambda store, request: tending.new_form(store, request.query_params),
            "/edit/{name:path}": lambda store, request: tending.edit_form(store, _name(request)),
            "/{name:path}": _no_page,
        }
        writing = {"/triage": tending.settle, "/new": tending.add, "/edit": tending.save, "/preview": tending.preview}
        # Windows takes these from its registry, where programs leave `text/plain`. A browser then refuses the file.
        for suffix, kind in ((".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")):
            mimetypes.add_type(kind, suffix)
        routes = [
            Mount("/static", StaticFiles(packages=[("mdmem.web", "static")])),
            *(self._form_route(path, write) for path, write in writing.items()),
            *(self._page_route(path, read) for path, read in reading.items()),
        ]
        return Starlette(routes=routes)

    def _page_route(self, path: str, read: Callable[[Store, Request], Page | Response]) -> Route:
        def endpoint(request: Request) -> Response:
            receipt = self._receipts.pop(_asked(request, "done"), None)
            try:
                with self._store.reading() as store:
                    page = read(store, request)
            except MdmemError as error:
                page = _error_page(error)
            return self._html(page, _addresses(request), receipt) if isinstance(page, Page) else page

        return Route(path, endpoint)

    def _form_route(self, path: str, write: Callable[[Store, Addresses, Form], Page | Receipt]) -> Route:
        def answer(addresses: Addresses, form: Form) -> Response:
            try:
                result = write(self._store, addresses, form)
            except MdmemError as error:
                result = _error_page(error, typed=[form.get(name, "") for name in ("title", "body", "why", "text")])
            if isinstance(result, Page):
                return self._html(result, addresses)
            self._receipts[key := secrets.token_hex(4)] = result
            address, _, query = result.address.partition("?")
            return RedirectResponse(with_query(address, done=key) + (f"&{query}" if query else ""), 303)

        async def endpoint(request: Request) -> Response:
            async with request.form(max_files=0, max_part_size=_LARGEST_FIELD) as form:
                fields = {name: str(value) for name, value in form.items()}
                return await run_in_threadpool(answer, _addresses(request), fields)

        return Route(path, endpoint, methods=["POST"])

    def _html(self, page: Page, addresses: Addresses, receipt: Receipt | None = None) -> Response:
        project = self._store.root.name
        with suppress(MdmemError):
            project = self._store.project
        return HTMLResponse(render(page, addresses, project, receipt=receipt), page.status)

    def _memory(self, store: Store, request: Request) -> Page:
        try:
            return pages.memory(store, _addresses(request), _name(request), _page(request))
        except NotFoundError as error:
            namesakes = [
                hit for hit in store.deep(f"mdmem://{_name(request)[:200]}", literal=True) if hit.match_source == "id"
            ]
            return _error_page(error, namesakes=namesakes)

    def _triage(self, _: Store, request: Request) -> Page:
        # Unlike a held store, this one waits for git's history, so the queue is whole.
        return tending.triage(self._store, _asked(request, "severity") or "low", _page(request))

    def _code(self, store: Store, request: Request) -> Page:
        path = _name(request)
        show = pages.folder if os.path.isdir(store.root / path) else pages.file
        return show(store, _addresses(request), path, _page(request))

    def _image(self, store: Store, request: Request) -> Response:
        path = _name(request)
        if (kind := IMAGE_TYPES.get(posixpath.splitext(path)[1].lower())) is None:
            raise NotFoundError(f"{path!r} is not an image.")
        return Response(store.read_file(path), media_type=kind, headers=_IMAGE_HEADERS)


def _search(store: Store, request: Request) -> Page:
    return searching.search(store, _addresses(request), request.query_params, _page(request))


def _why(store: Store, request: Request) -> Page:
    line, limit = _number(request, "line"), _number(request, "limit") or _REASONS
    return pages.why(store, _addresses(request), _name(request), line, limit)


def _no_page(_: Store, request: Request) -> Page:
    raise NotFoundError(f"there is no page {request.url.path!r}.")


def _error_page(error: MdmemError, **values: object) -> Page:
    status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, InvalidInputError) else 503
    return Page(
        "error.html", {"error": error.message, "status": status, "namesakes": (), "typed": (), **values}, status
    )


def _addresses(request: Request) -> Addresses:
    return Addresses(request.scope["root_path"])


def _asked(request: Request, name: str) -> str:
    return request.query_params.get(name, "")


def _name(request: Request) -> str:
    """The rest of the address, read from its bytes, since a file's name need not be UTF-8."""
    path = request.scope["raw_path"].removeprefix(request.scope["root_path"].encode())
    return unquote(path[1:].partition(b"/")[2], errors="surrogateescape")


def _page(request: Request) -> int:
    return _number(request, "page") or 1


def _number(request: Request, name: str) -> int | None:
    number = _asked(request, name)
    if number and not (number.isascii() and number.isdecimal() and len(number) < 9 and int(number)):
        raise InvalidInputError(f"the {name} must be a number from 1, not {number!r}.")
    return int(number) if number else None
